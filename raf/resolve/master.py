"""The rows of the user's own catalogue in resolution.

They are matched as the offers of one more site, and leave the linkage before it is saved.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from raf.arrays import Mask
from raf.catalog.master import SuspectedDuplicate
from raf.page.model import MASTER_SITE
from raf.resolve.evidence import DECIMALS, LEAST_CANDIDATE
from raf.resolve.grouping import Constraints, Pair
from raf.resolve.matched import Matched
from raf.resolve.result import Candidate, PageLink

MASTER_CANDIDATES = 3
"""An offer that matches no row keeps so many rows as candidates, however many likelier partners the shops have."""


class Duplicate(NamedTuple):
    """Two rows that seem to be one product, by the numbers of their offers. The first is the earlier by id."""

    first: int
    second: int
    probability: float
    reason: str
    is_repeat: bool
    """Nothing could tell which of the two an offer is."""


def keeping_rows_apart(constraints: Constraints, matched: Matched) -> Constraints:
    """The user has said that each row is a product of its own."""
    rows = dict.fromkeys(np.flatnonzero(_is_row(matched)).tolist(), frozenset([MASTER_SITE]))
    joined = (
        list(_joining_no_rows(constraints.joined, set(rows))) if rows and constraints.joined else constraints.joined
    )
    return constraints._replace(exclusive={**constraints.exclusive, **rows}, joined=joined)


def _joining_no_rows(joined: Sequence[Pair], rows: set[int]) -> Iterator[Pair]:
    """Of a chain of decisions that would join two rows, one gives way."""
    from scipy.cluster.hierarchy import DisjointSet  # Slow to import, and few jobs need it.

    groups, with_row = DisjointSet([offer for pair in joined for offer in pair]), set(rows)
    for pair in joined:
        if len(held := {groups[offer] for offer in pair} & with_row) < 2:
            groups.merge(*pair)
            with_row.update([groups[pair[0]]] if held else [])
            yield pair


def find_duplicates(matched: Matched, min_confidence: float) -> list[Duplicate]:
    """Rows with a conflict are none, such as a bottle and its six-pack under one GTIN."""
    pairs, is_row = matched.pairs, _is_row(matched)
    places = np.flatnonzero(is_row[pairs.first] & is_row[pairs.second] & (pairs.ceiling < 0))
    found = []
    for *offers, probability in zip(
        *(own[places].tolist() for own in (pairs.first, pairs.second, pairs.product)), strict=True
    ):
        is_likely, shared = probability >= min_confidence, _shared(matched, *offers)
        if is_likely or shared:
            first, second = sorted(offers, key=lambda offer: matched.pages[matched.offers[offer].page].ref)
            reason = f"the same {shared}" if shared else "like descriptions"
            found.append(Duplicate(first, second, round(probability, DECIMALS), reason, is_likely and bool(shared)))
    return sorted(found)


def named_duplicates(matched: Matched, duplicates: Sequence[Duplicate]) -> list[SuspectedDuplicate]:
    def named(found: Duplicate) -> SuspectedDuplicate:
        one, other = (matched.pages[matched.offers[offer].page].page for offer in (found.first, found.second))
        return SuspectedDuplicate(one.name, other.name, found.probability, found.reason, one.title, other.title)

    return list(map(named, duplicates))


def with_rows_as_candidates(links: list[PageLink], matched: Matched) -> list[PageLink]:
    """For the shops' pages that match no row."""
    taken, likeliest = {link.product for link in links if link.ref.site == MASTER_SITE}, _likeliest_rows(matched)
    return [
        link if link.product in taken or link.offer not in likeliest else _with_candidates(link, likeliest[link.offer])
        for link in links
    ]


def _is_row(matched: Matched) -> Mask:
    return np.array([matched.pages[offer.page].site == MASTER_SITE for offer in matched.offers], bool)


def _shared(matched: Matched, one: int, other: int) -> str:
    offers = matched.offers[one], matched.offers[other]
    if offers[0].gtins and offers[1].gtins:
        return "" if set(offers[0].gtins).isdisjoint(offers[1].gtins) else "GTIN"
    title, other_title = (matched.pages[offer.page].page.title.casefold().split() for offer in offers)
    return "title" if title and title == other_title else ""


def _likeliest_rows(matched: Matched) -> dict[int | None, list[Candidate]]:
    """By the number of a shop's offer."""
    found: dict[int | None, list[Candidate]] = defaultdict(list)
    for offer, row, probability in _pairs_with_rows(matched):
        if len(found[offer]) < MASTER_CANDIDATES:
            page = matched.pages[matched.offers[row].page]
            found[offer].append(Candidate(page.ref, page.page.name, round(probability, DECIMALS), is_linked=False))
    return dict(found)


def _pairs_with_rows(matched: Matched) -> Iterator[tuple[int, int, float]]:
    """The likeliest first."""
    pairs, is_row = matched.pairs, _is_row(matched)
    places = np.flatnonzero((is_row[pairs.first] != is_row[pairs.second]) & (pairs.product >= LEAST_CANDIDATE))
    places = places[np.argsort(-pairs.product[places], kind="stable")]
    first, second = pairs.first[places], pairs.second[places]
    offers, rows = np.where(is_row[first], (second, first), (first, second)).tolist()
    return zip(offers, rows, pairs.product[places].tolist(), strict=True)


def _with_candidates(link: PageLink, rows: list[Candidate]) -> PageLink:
    candidates = dict.fromkeys((*link.candidates, *rows))
    return replace(link, candidates=tuple(sorted(candidates, key=attrgetter("probability"), reverse=True)))
