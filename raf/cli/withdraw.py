"""`raf withdraw`: take crawls out of a collection."""

import argparse

from raf.cli.options import Commands, add_job_options
from raf.cli.progress import print_summary, showing_progress


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "withdraw",
        help="take a crawl out again",
        description="Take crawls out of the collection and link again. The captures that they replaced come back. "
        "The crawls' own files are left alone.",
    )
    parser.add_argument("crawls", nargs="+", metavar="CRAWL", help="as `raf crawls` lists it; it need not exist now")
    add_job_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.api import withdraw

    with showing_progress(options.quiet) as shown:
        summary = withdraw(
            options.crawls,
            options.out,
            db=options.db,
            collection=options.collection,
            workers=options.workers,
            progress=shown.progress,
            meter=shown.meter,
        )
    print_summary(summary)
