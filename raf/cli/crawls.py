"""`raf crawls`: list a collection's crawls."""

import argparse
import sys

from raf.cli.options import Commands, add_store_options, open_collection
from raf.text import printable


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser("crawls", help="list the crawls of a collection, in order of arrival")
    add_store_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.crawl.dates import crawl_date
    from raf.store.shards import list_crawls

    crawls = list_crawls(open_collection(options))
    print(f"{'STATE':<11}{'DATE':<11}{'CAPTURES':>10}{'SKIPPED':>10}  CRAWL")
    for crawl in crawls:
        date = f"{moment:%Y-%m-%d}" if (moment := crawl_date(crawl.location)) else "-"
        print(f"{crawl.state:<11}{date:<11}{crawl.entries:>10,}{crawl.skipped:>10,}  {printable(crawl.location)}")
    for crawl in (crawl for crawl in crawls if crawl.damaged):
        advice = "`raf skipped` lists the damage. Repair it, and link the crawl again"
        print(f"WARNING  {printable(crawl.location)} could not be read whole: {advice}", file=sys.stderr)
