"""`raf match`: look offers up in the last result, and change nothing."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from raf.cli.options import Commands, add_store_options, open_collection
from raf.errors import RafError
from raf.text import printable

if TYPE_CHECKING:
    from raf.resolve.answers import Match

COLUMNS = ("page", "product", "model", "probability", "master_id", "site", "variant", "problem")


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "match",
        help="say which known product each of some offers is, and change nothing",
        description="Look offers up in the last finished result, and print a row of CSV for each.",
    )
    parser.add_argument("offers", metavar="OFFERS", help="a feed, an HTML page, or any other crawl")
    parser.add_argument("--json", action="store_true", help="print JSON Lines, with the runners-up and the reasons")
    add_store_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from itertools import chain

    import msgspec

    from raf.pipeline.lookup import Lookup
    from raf.pipeline.notices import by_reason
    from raf.tabular.write import CsvText

    problems: Counter[str] = Counter()
    matches = _counting(
        Lookup(open_collection(options).result()).match(options.offers, explained=options.json), problems
    )
    if (first := next(matches, None)) is None:
        raise RafError(f"{options.offers} holds no offers. RAF reads feeds, HTML files and WARC files")
    matches = chain([first], matches)
    if options.json:
        lines: Iterable[str] = (msgspec.json.encode(match).decode() + "\n" for match in matches)
    else:
        lines = CsvText().lines(chain([COLUMNS], ([getattr(match, name) for name in COLUMNS] for match in matches)))
    sys.stdout.flush()
    sys.stdout.buffer.writelines(line.encode() for line in lines)  # UTF-8, as all result files are.
    if problems:
        print(f"WARNING  Not looked up: {printable(by_reason(problems))}. Their `problem` says why.", file=sys.stderr)


def _counting(matches: Iterable["Match"], problems: Counter[str]) -> Iterator["Match"]:
    for match in matches:
        if match.problem:
            problems[match.problem.partition(":")[0]] += 1
        yield match
