"""`raf link`: add crawls to a collection, and link its pages."""

import argparse

from raf.cli.options import Commands, add_job_options
from raf.cli.progress import print_summary, showing_progress


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "link",
        help="say which pages of the crawls show the same product",
        description="Read the crawls and link their pages. The same output folder again continues its state: "
        "only new and changed pages are parsed, and ids stay as they were.",
    )
    parser.add_argument(
        "crawls",
        nargs="*",
        metavar="CRAWL",
        help="a folder, archive, WARC file, feed or URL; with none, link the stored pages again",
    )
    parser.add_argument("--seeds", metavar="FILE", help="identifiers to start from, one on each line")
    parser.add_argument(
        "--columns",
        metavar="FILE",
        help="a table with the header column,role that says what columns of feeds hold, where RAF gets it wrong",
    )
    parser.add_argument(
        "--master",
        metavar="FILE",
        help="your own products, as a feed, to match the offers to; it holds for later jobs, and `none` ends it",
    )
    parser.add_argument(
        "--min-confidence",
        metavar="P",
        type=float,
        help="the probability that a link needs; it holds for later jobs (default: 0.5)",
    )
    parser.add_argument(
        "--refit",
        action="store_true",
        help="learn everything anew and link all pages, even if few have changed since the last refit",
    )
    add_job_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.api import link

    with showing_progress(options.quiet) as shown:
        summary = link(
            options.crawls,
            options.out,
            db=options.db,
            collection=options.collection,
            seeds=options.seeds,
            columns=options.columns,
            master=options.master,
            min_confidence=options.min_confidence,
            refit=options.refit,
            workers=options.workers,
            progress=shown.progress,
            meter=shown.meter,
        )
    print_summary(summary)
