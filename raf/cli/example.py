"""`raf example`: write a crawl of invented shops, with its truth."""

import argparse
import shlex
from pathlib import Path

from raf.cli.options import Commands, add_workers_option
from raf.errors import RafError

_SCALE_OPTIONS = {
    "sources": "the number of sources (default: one for 266 pages, and at least 20)",
    "largest": "pages in the largest source",
    "repeats": "pages of the largest source that list one and the same product",
    "padding": "bytes of menus and scripts to add to each page, which has about 2,500",
}


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "example",
        help="write a crawl of invented shops, with its truth",
        description="Write DIR/crawl and DIR/truth.csv: sixteen invented shops, with a second day in DIR/day2 and a "
        "catalogue of your own in DIR/master.csv. With --pages, one crawl of any size.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--seed", type=_count, default=0, metavar="N", help="another number gives another crawl")
    parser.add_argument("--pages", type=_count, metavar="N", help="write this many pages, as WARC files")
    for name, explanation in _SCALE_OPTIONS.items():
        parser.add_argument(f"--{name}", type=_count, metavar="N", help=f"with --pages: {explanation}")
    add_workers_option(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.example import write_example, write_large_example

    scale = {name: value for name in _SCALE_OPTIONS if (value := getattr(options, name)) is not None}
    if options.pages is not None:
        crawl = write_large_example(options.folder, options.pages, seed=options.seed, workers=options.workers, **scale)
    elif scale:
        raise RafError(f"--{next(iter(scale))} needs --pages.")
    else:
        crawl = write_example(options.folder, options.seed)
    out, truth = (shlex.quote(str(options.folder / name)) for name in ("out", "truth.csv"))
    print(f"The example crawl is in {crawl}. To link it and score the result:")
    print(f"  raf link {shlex.quote(str(crawl))} --out {out}")
    print(f"  raf evaluate {truth} --out {out}")
    if options.pages is None:
        day2, master = (shlex.quote(str(options.folder / name)) for name in ("day2", "master.csv"))
        print("To add its second day, and match the offers to a catalogue of your own:")
        print(f"  raf link {day2} --master {master} --out {out}")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)
