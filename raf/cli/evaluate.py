"""`raf evaluate`: score a result against a truth file, and list its errors."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from raf import DEFAULT_OUT
from raf.cli.options import Commands
from raf.errors import RafError
from raf.text import printable

if TYPE_CHECKING:
    from raf.evaluation.cut_offs import CutOff, NearMisses
    from raf.evaluation.pairs import LabelledPair
    from raf.evaluation.scoring import Fault, Score

SHOWN_FAULTS = 10
"""Of each kind, so that the report fits a screen."""


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "evaluate",
        help="score a result against a truth file, and list its errors",
        description="Score the links in DIR against true groups of pages, or against labelled pairs.",
    )
    parser.add_argument(
        "truth", type=Path, metavar="TRUTH", help="a table: page and product or model, or page, other_page and same"
    )
    parser.add_argument("--out", default=DEFAULT_OUT, metavar="DIR", help="the output folder (default: %(default)s)")
    parser.add_argument("--level", choices=("product", "model"), help="default: product, if TRUTH has that column")
    parser.add_argument("--errors", type=Path, metavar="FILE", help="write the pages of every faulty group as CSV")
    parser.add_argument("--json", action="store_true", help="print only the figures, as one JSON object")
    parser.set_defaults(run=run)


class _Report(NamedTuple):
    level: str
    basis: str
    """What was counted."""
    score: "Score"
    cut_offs: "list[CutOff]"
    pages: int
    absent: list[str]
    largest_group: int


def run(options: argparse.Namespace) -> None:
    from raf.evaluation.pairs import holds_pairs

    links = Path(options.out).expanduser() / "links.csv"
    if not links.is_file():
        raise RafError(f"There is no {links}. Run `raf link` first, or name its output folder with --out.")
    if options.errors and options.errors.resolve() in (links.resolve(), options.truth.resolve()):
        raise RafError(f"--errors would write over {options.errors}. Name another file.")
    (_evaluate_pairs if holds_pairs(options.truth) else _evaluate_groups)(links, options)


def _evaluate_groups(links: Path, options: argparse.Namespace) -> None:
    from raf.evaluation.cut_offs import group_cut_offs
    from raf.evaluation.scoring import missed_links, score, wrong_links
    from raf.evaluation.truth import compare
    from raf.tabular.write import write_csv

    found = compare(links, options.truth, options.level)
    wrong, missed = wrong_links(found.pages), missed_links(found.pages)
    if options.errors:
        rows = ((fault.kind, fault.group, fault.pairs, *page) for fault in wrong + missed for page in fault.pages)
        write_csv(options.errors, ("error", "group", "pairs", "page", "site", "true", "found"), rows)
    cut_offs = group_cut_offs(found, _near_misses(links)) if found.level == "product" else []
    basis = f"pairs of {len(found.pages):,} pages on different sites"
    report = _Report(
        found.level, basis, score(found.pages), cut_offs, len(found.pages), found.absent, found.largest_group
    )
    if options.json:
        print(json.dumps(_figures(report)))
        return
    _print_report(report)
    _print_faults("Wrong links", wrong)
    _print_faults("Missed links", missed)


def _evaluate_pairs(links: Path, options: argparse.Namespace) -> None:
    from raf.evaluation.cut_offs import pair_cut_offs
    from raf.evaluation.pairs import compare_pairs, score_pairs
    from raf.tabular.write import write_csv

    level = options.level or "product"
    pairs, absent, largest_group = compare_pairs(links, options.truth, level)
    errors = {
        "wrong": [pair for pair in pairs if pair.is_linked and not pair.is_same],
        "missed": [pair for pair in pairs if pair.is_same and not pair.is_linked],
    }
    if options.errors:
        rows = ((kind, *pair.page[:2], *pair.other[:2]) for kind, own in errors.items() for pair in own)
        write_csv(options.errors, ("error", "page", "site", "other_page", "other_site"), rows)
    cut_offs = pair_cut_offs(pairs, _near_misses(links)) if level == "product" else []
    pages = len({page for pair in pairs for page in (pair.page, pair.other)})
    report = _Report(
        level, f"{len(pairs):,} labelled pairs", score_pairs(pairs), cut_offs, pages, absent, largest_group
    )
    if options.json:
        print(json.dumps(_figures(report)))
        return
    _print_report(report)
    for kind, own in errors.items():
        _print_pairs(f"{kind.capitalize()} links", own)


def _near_misses(links: Path) -> "NearMisses":
    from raf.evaluation.cut_offs import read_near_misses

    return read_near_misses(candidates) if (candidates := links.with_name("candidates.csv")).is_file() else {}


def _figures(report: _Report) -> dict[str, object]:
    def shares(score: "Score") -> dict[str, float]:
        return {name: round(getattr(score, name), 4) for name in ("precision", "recall", "f1")}

    return {
        "level": report.level,
        **shares(report.score),
        **{f"{name}_pairs": getattr(report.score, name) for name in ("right", "found", "true")},
        "pages": report.pages,
        "absent_pages": len(report.absent),
        "largest_group": report.largest_group,
        "cut_offs": [{"cut_off": cut_off, **shares(score)} for cut_off, score in report.cut_offs if cut_off],
    }


def _print_report(report: _Report) -> None:
    result = report.score
    print(f"{report.level.capitalize()} level, over {report.basis}")
    print(f"  Precision  {result.precision:.4f}  {result.right:,} of {result.found:,} linked pairs are right")
    print(f"  Recall     {result.recall:.4f}  {result.right:,} of {result.true:,} true pairs are linked")
    print(f"  F1         {result.f1:.4f}")
    print(f"Pages in the result's largest group: {report.largest_group:,}")
    if absent := report.absent:
        print(f"Pages that the result lacks, counted as unlinked: {len(absent):,}, such as {printable(absent[0])}")
    if not result.true:
        print("The truth file has no pair that matches, so it cannot measure recall.")
    if report.cut_offs:
        print(f"\nBy cut-off, estimated\n{'':<11}{'Precision':>10}{'Recall':>8}{'F1':>8}")
    for cut_off, score in report.cut_offs:
        if score.found:
            print(f"  {cut_off or 'as linked':<9}{score.precision:>10.4f}{score.recall:>8.4f}{score.f1:>8.4f}")


def _print_pairs(heading: str, pairs: "list[LabelledPair]") -> None:
    if pairs:
        print(f"\n{heading}")
    for pair in pairs[:SHOWN_FAULTS]:
        print(f"  {printable(pair.page.page)}  {printable(pair.other.page)}")
    if len(pairs) > SHOWN_FAULTS:
        print(f"  and {len(pairs) - SHOWN_FAULTS:,} more, which --errors FILE lists")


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
