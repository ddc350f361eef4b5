"""`raf export`: the last result in other formats."""

import argparse

from raf.cli.options import Commands, add_store_options, open_collection
from raf.text import printable

FORMATS = ("parquet", "extractors", "graphml")


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "export",
        help="write Parquet, the learnt extractors and the source graph",
        description="Write the last result as Parquet, its extractors as CSV, and its source graph as GraphML.",
    )
    parser.add_argument("--format", action="append", choices=FORMATS, help="only this; may be repeated (default: all)")
    parser.add_argument("--to", metavar="DIR", help="where to write (default: the output folder)")
    add_store_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.pipeline.export import EXPORTS
    from raf.pipeline.folder import folder_of
    from raf.pipeline.job import Job

    job = Job.last_finished(open_collection(options))
    folder = folder_of(job.collection, options.to or options.out)
    for name in dict.fromkeys(options.format or FORMATS):
        for file in EXPORTS[name](job, folder):
            print(printable(str(file)))
