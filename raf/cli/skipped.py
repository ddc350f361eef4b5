"""`raf skipped`: list what gave no page."""

import argparse

from raf.cli.options import Commands, add_store_options, open_collection
from raf.text import printable


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "skipped",
        help="list what gave no page, and why",
        description="List what the last job skipped, even if it failed: reason, place and detail, between tabs.",
    )
    parser.add_argument("--reason", default="", metavar="TEXT", help="only reasons that contain this")
    add_store_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.store.jobs import JobRecord
    from raf.store.shards import read_skips

    job = JobRecord.last_started(open_collection(options))
    for _, skip in read_skips(job) if job else ():
        if options.reason.casefold() in skip.reason.casefold():
            print(*map(printable, (skip.reason, skip.where, skip.detail)), sep="\t")
