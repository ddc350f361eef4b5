"""`raf evaluate`: score a result against a truth file, and list its errors."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from raf import DEFAULT_OUT
from raf.cli.options import Commands
from raf.errors import RafError
from raf.text import printable

if TYPE_CHECKING:
    from raf.evaluation.scoring import Fault, Score
    from raf.evaluation.truth import Comparison

SHOWN_FAULTS = 10
"""Of each kind, so that the report fits a screen."""


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "evaluate",
        help="score a result against a truth file, and list its errors",
        description="Score the links in DIR over the pairs of the truth file's pages that are on different sites.",
    )
    parser.add_argument("truth", type=Path, metavar="TRUTH", help="a CSV file: page, product or model, and maybe site")
    parser.add_argument("--out", default=DEFAULT_OUT, metavar="DIR", help="the output folder (default: %(default)s)")
    parser.add_argument("--level", choices=("product", "model"), help="default: product, if TRUTH has that column")
    parser.add_argument("--errors", type=Path, metavar="FILE", help="write the pages of every faulty group as CSV")
    parser.add_argument("--json", action="store_true", help="print only the figures, as one JSON object")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.evaluation.scoring import missed_links, score, wrong_links
    from raf.evaluation.truth import compare
    from raf.tabular.write import write_csv

    links = Path(options.out).expanduser() / "links.csv"
    if not links.is_file():
        raise RafError(f"There is no {links}. Run `raf link` first, or name its output folder with --out.")
    if options.errors and options.errors.resolve() in (links.resolve(), options.truth.resolve()):
        raise RafError(f"--errors would write over {options.errors}. Name another file.")
    comparison = compare(links, options.truth, options.level)
    result, wrong, missed = score(comparison.pages), wrong_links(comparison.pages), missed_links(comparison.pages)
    if options.errors:
        rows = ((fault.kind, fault.group, fault.pairs, *page) for fault in wrong + missed for page in fault.pages)
        write_csv(options.errors, ("error", "group", "pairs", "page", "site", "true", "found"), rows)
    if options.json:
        print(json.dumps(_figures(comparison, result)))
        return
    _print_score(comparison, result)
    _print_faults("Wrong links", wrong)
    _print_faults("Missed links", missed)


def _figures(comparison: "Comparison", result: "Score") -> dict[str, object]:
    return {
        "level": comparison.level,
        **{name: round(getattr(result, name), 4) for name in ("precision", "recall", "f1")},
        **{f"{name}_pairs": getattr(result, name) for name in ("right", "found", "true")},
        "pages": len(comparison.pages),
        "absent_pages": len(comparison.absent),
        "largest_group": comparison.largest_group,
    }


def _print_score(comparison: "Comparison", result: "Score") -> None:
    print(f"{comparison.level.capitalize()} level, over pairs of {len(comparison.pages):,} pages on different sites")
    print(f"  Precision  {result.precision:.4f}  {result.right:,} of {result.found:,} linked pairs are right")
    print(f"  Recall     {result.recall:.4f}  {result.right:,} of {result.true:,} true pairs are linked")
    print(f"  F1         {result.f1:.4f}")
    print(f"Pages in the result's largest group: {comparison.largest_group:,}")
    if absent := comparison.absent:
        print(f"Pages that the result lacks, counted as unlinked: {len(absent):,}, such as {printable(absent[0])}")
    if not result.true:
        print("The truth file puts no two pages of different sites in one group, so it cannot measure recall.")


def _print_faults(heading: str, faults: "list[Fault]") -> None:
    if not faults:
        return
    print(f"\n{heading}, by group, with one pair of each")
    for fault in faults[:SHOWN_FAULTS]:
        print(f"  {printable(fault.group)}: {fault.pairs:,} {'pair' if fault.pairs == 1 else 'pairs'}")
        for page in fault.example:
            label = f"truly {page.true or 'alone'}" if fault.kind == "wrong" else f"found {page.found or 'alone'}"
            print(f"    {printable(page.page)}  ({printable(label)})")
    if len(faults) > SHOWN_FAULTS:
        print(f"  and {len(faults) - SHOWN_FAULTS:,} more, which --errors FILE lists")
