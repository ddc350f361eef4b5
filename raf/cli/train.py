"""`raf train`: learn attributes from labelled pages."""

import argparse
import sys

from raf.cli.options import Commands
from raf.text import printable

SHOWN_PROBLEMS = 20


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "train",
        help="learn to extract the attributes that you label on a few pages",
        description="Find the labelled values on their pages, and write a model for `raf extract`. "
        "Three labelled pages teach a site; two labelled sites teach RAF to guess on the others.",
    )
    parser.add_argument("crawl", metavar="CRAWL", help="a crawl with the labelled pages, or an output of `raf link`")
    parser.add_argument("--labels", metavar="FILE", required=True, help="a CSV file: page,attribute,value")
    parser.add_argument("--model", metavar="FILE", required=True, help="the model to write, as JSON")
    parser.add_argument("--verbose", action="store_true", help=f"list all problems, not the first {SHOWN_PROBLEMS}")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.pipeline.train import train

    training = train(options.crawl, options.labels, options.model)
    shown = training.problems if options.verbose else training.problems[:SHOWN_PROBLEMS]
    for problem in shown:
        print(printable(problem, 400), file=sys.stderr)
    if more := len(training.problems) - len(shown):
        print(f"... and {more:,} more: --verbose lists them", file=sys.stderr)
    sites = ", ".join(f"{site} ({pages:,})" for site, pages in training.pages.items())
    print(printable(f"Labelled pages  {sites}"))
    print(printable(f"Attributes      {', '.join(training.attributes)}"))
    if training.problems:
        print(f"Labels unused   {len(training.problems):,}")
    print(printable(f"Model           {options.model}"))
