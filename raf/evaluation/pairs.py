"""Labelled pairs of pages, set beside the rows of `links.csv`."""

from pathlib import Path
from typing import NamedTuple

from raf.errors import RafError
from raf.evaluation.links import Linked, LinksFile
from raf.evaluation.scoring import Score
from raf.review.labels import KEPT, NOT_IDENTIFIER, label_of, read_labelled, says_same
from raf.tabular.read import read_table

_SIDES = ("", "other_")


class LabelledPair(NamedTuple):
    page: Linked
    other: Linked
    is_same: bool

    @property
    def is_linked(self) -> bool:
        return bool(self.page.group) and self.page.group == self.other.group


class PairComparison(NamedTuple):
    pairs: list[LabelledPair]
    absent: list[str]
    """Pages that the result lacks. They count as linked to nothing."""
    largest_group: int


def holds_pairs(truth: Path) -> bool:
    return any("other_page" in row for row in read_table(truth, ["page"], ["other_page"]))


def compare_pairs(links: Path, truth: Path, level: str) -> PairComparison:
    """An export of decisions will do. A pair that is given twice counts once."""
    rows = read_labelled(truth, [side + column for side in _SIDES for column in ("page", "site")])
    rows = [row for row in rows if label_of(row) not in (KEPT, *NOT_IDENTIFIER)]
    if not rows:
        raise RafError(f"{truth} labels no pair of pages.")
    known = LinksFile(links, level, (row[f"{side}page"] for row in rows for side in _SIDES))
    pairs: dict[frozenset[Linked], LabelledPair] = {}
    absent: dict[Linked, str] = {}
    for row in rows:
        pages = []
        for side in _SIDES:
            if (page := known.find(row, side)) is None:
                page = Linked(row[f"{side}page"], row.get(f"{side}site", ""), "", None)
                absent[page] = page.page
            pages.append(page)
        pair = LabelledPair(pages[0], pages[1], says_same(row))
        if pairs.setdefault(frozenset(pages), pair).is_same != pair.is_same:
            raise RafError(f"{row.where}: {pair.page.page} and {pair.other.page} have the other label earlier.")
    if all(page in absent for pair in pairs for page in pair):
        raise RafError(
            f"No page of {truth}, such as {rows[0]['page']}, is in {links}. Name the pages as that file does."
        )
    return PairComparison(list(pairs.values()), list(absent.values()), known.largest_group)


def score_pairs(pairs: list[LabelledPair]) -> Score:
    found, true = sum(pair.is_linked for pair in pairs), sum(pair.is_same for pair in pairs)
    return Score(sum(pair.is_linked and pair.is_same for pair in pairs), found, true)
