"""What shows which pages belong in one partition: the terms that they share, and ties such as a GTIN."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import inf

import numpy as np
import pyarrow

from raf.discover.identified import IdentifiedPage
from raf.keys import keys_of
from raf.match.words import codes_of, latin, words_of
from raf.offers.model import Offer
from raf.page.model import PageRef
from raf.resolve.result import Corrections

DECIDED, SAME_GOODS, SAME_CODE = inf, 2.0, 0.6
"""The strengths of ties. That of two titles is their cosine."""

DecidedTies = dict[PageRef, dict[str, float]]


def terms_of(page: IdentifiedPage, offers: Sequence[Offer]) -> list[str]:
    """Two words in a row are a term too: in a large collection they are still rare where each alone is not."""
    if not page.is_product:
        return []
    title = latin(offers[0].title)
    words = words_of(title)
    found = (identifier.value.lower() for identifier in page.identifiers)
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words)), *codes_of(title), *found]))


def ties_of(page: IdentifiedPage, offers: Sequence[Offer]) -> dict[str, float]:
    """With their strengths. Unlike a term, a tie holds however many pages have it."""
    ties = {found.value: SAME_GOODS if found.kind == "gtin" else SAME_CODE for found in page.identifiers}
    if page.identifiers and page.reading.name:
        ties[f"{page.reading.brand} {page.reading.name}"] = SAME_CODE
    if page.page.variant_group:
        ties[f"variants {page.site} {page.page.variant_group}"] = SAME_GOODS
    return ties | {offer.variant: SAME_GOODS for offer in offers[1:]}


def decided_ties(corrections: Corrections) -> DecidedTies:
    """Two pages that a reviewer has judged are compared, whatever the verdict: it teaches the matcher."""
    ties: DecidedTies = {}
    for number, pair in enumerate((*corrections.same, *corrections.kept, *corrections.different)):
        for ref in pair:
            ties.setdefault(ref, {})[f"decision {number}"] = DECIDED
    return ties


def tie_table(by_page: Sequence[Mapping[str, float]], first_page: int) -> pyarrow.Table:
    def each() -> Iterator[tuple[str, float]]:
        return (tie for own in by_page for tie in own.items())

    return pyarrow.table(
        {
            "key": keys_of(name for name, _ in each()),
            "page": np.repeat(np.arange(len(by_page), dtype=np.int32) + first_page, list(map(len, by_page))),
            "strength": np.fromiter((strength for _, strength in each()), np.float32),
        }
    )
