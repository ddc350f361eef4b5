"""Links pages that no identifier links, where their titles agree strongly and no other title comes close."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

import numpy as np
from scipy.sparse import csr_array

from raf.arrays import Indexes, Mask, mask, numbered, pair_products
from raf.discover.identified import IdentifiedPage
from raf.discover.similarity import TitleVectors
from raf.offers.titles.codes import is_code
from raf.resolve.conflicts import SHORTEST_PART, TEXT, Judge
from raf.resolve.groups import Products
from raf.resolve.variants import editions
from raf.values.tokens import has_digit

STRONG = 0.5
CONTAINED = 0.6
"""The least cosine, and the least share of the shorter title that the longer must repeat."""

STRONG_WITH_CODE = 0.3
"""The least cosine for titles that share a code, or its stem."""

SHORT_TITLE = 3

MARGIN = 0.1
"""How far the next product must lag behind, seen from either page."""

SAME_TITLE = 0.8
"""Titles with this cosine differ in wording only."""

RARE_WORD = 100
"""Candidates must share a word that no more titles have. That keeps the search linear."""

CANDIDATES = 12
"""Pages that a page is compared with."""

WEIGHT = 0.75
"""The confidence in a link between equal titles."""

_BLOCK = 2000
_STEPS = 100_000
"""Scores are compared in so many steps, so that rounding errors decide nothing."""


def link_by_text(items: Sequence[IdentifiedPage], products: Products, judge: Judge) -> None:
    is_usable = np.array([_says_enough(item) for item in items], bool)
    sites, roots = numbered([item.site for item in items]), np.array(products.roots)
    is_on_several_sites = mask(roots[sites != sites[roots]], len(items))[roots]
    alone = np.flatnonzero(is_usable & ~is_on_several_sites).tolist()
    search = _Search(judge.titles, sites, is_usable)
    proposals = {}
    for page, candidates in search.nearest(alone):
        if choice := _only_choice(items, products, judge, page, candidates):
            proposals[page] = choice
    answers = dict(search.nearest(sorted({other for _, other in proposals.values()})))
    for page, (cosine, other) in sorted(proposals.items(), key=lambda entry: (-entry[1][0], entry[0])):
        rivals = [(c, rival) for c, rival in answers.get(other, ()) if items[rival].site == items[page].site]
        answer = _only_choice(items, products, judge, other, rivals)
        is_mutual = answer is not None and products.roots[answer[1]] == products.roots[page]
        if is_mutual and not judge.conflict(page, other, TEXT):
            words = " ".join(judge.titles.shared(page, other)).lower()
            products.join("text", page, other, words, round(WEIGHT * cosine**0.25, 3))


def _only_choice(
    items: Sequence[IdentifiedPage], products: Products, judge: Judge, page: int, candidates: list[tuple[float, int]]
) -> tuple[float, int] | None:
    """The nearest page that could be the same product, unless a page of another product is nearly as near."""
    rest = iter(candidates)
    near = takewhile(lambda candidate: candidate[0] >= STRONG_WITH_CODE, rest)
    best = next((candidate for candidate in near if not judge.conflict(page, candidate[1], TEXT)), None)
    if best is None or not _is_strong(judge.titles, page, best[1], best[0]):
        return None
    if items[page].model_name and items[page].model_name == items[best[1]].model_name:
        return None  # The name has been heard already, and stands on several products.
    for cosine, other in rest:
        if best[0] - cosine >= MARGIN:
            break
        is_other_product = products.roots[other] != products.roots[best[1]]
        if is_other_product and not judge.conflict(page, other, TEXT) and _are_rivals(items, judge, best[1], other):
            return None
    return best


def _are_rivals(items: Sequence[IdentifiedPage], judge: Judge, first: int, second: int) -> bool:
    """Two unlinked pages of different sites with nearly one title may both be right."""
    is_same = items[first].site != items[second].site and judge.titles.cosine(first, second) >= SAME_TITLE
    return not is_same or judge.conflict(first, second, TEXT) is not None


def _is_strong(titles: TitleVectors, page: int, other: int, cosine: float) -> bool:
    """The titles share a code. Or else one nearly repeats the other, and has no rival to its numbers or its name."""
    shared = titles.shared(page, other)
    if any(len(word) >= SHORTEST_PART for word in filter(is_code, shared)):
        return cosine >= STRONG_WITH_CODE
    if cosine < STRONG or titles.containment(page, other) < CONTAINED:
        return False
    own, others = titles.own(page, other), titles.own(other, page)
    if editions(own + others) or (any(map(has_digit, own)) and any(map(has_digit, others))):
        return False
    rarest = titles.rarest(shared)
    own_names = sum(titles.rarest(filter(str.isalpha, words)) > rarest for words in (own, others))
    # One more word in otherwise equal titles is how makers name a sibling: Dune, and Dune Messiah.
    return own_names == 0 or (own_names == 1 and len(own + others) > 1)


def _says_enough(item: IdentifiedPage) -> bool:
    """A short title on a page that nothing shows to be a product's is more often `Shopping cart`."""
    words = item.reading.words
    is_evident = item.is_record or item.is_numbered or item.page.marked_as == "product"
    return item.is_product and (is_evident or len(words) > SHORT_TITLE or any(map(has_digit, words)))


class _Search:
    def __init__(self, titles: TitleVectors, sites: Indexes, is_usable: Mask) -> None:
        self._matrix, self._sites, self._is_usable = titles.matrix, sites, is_usable
        self._rare = titles.matrix[:, (titles.pages_with_word > 1) & (titles.pages_with_word <= RARE_WORD)]
        self._by_word = csr_array(self._rare.T)

    def nearest(self, pages: list[int]) -> Iterator[tuple[int, list[tuple[float, int]]]]:
        """For each page that has a near one on another site, the nearest with their cosines, the nearest first."""
        for start in range(0, len(pages), _BLOCK):
            first, second = self._candidates(np.array(pages[start : start + _BLOCK], np.int64))
            cosines = pair_products(self._matrix, first, second).round(5)
            has_near = np.isin(first, first[cosines >= STRONG_WITH_CODE])
            order = np.lexsort((second, -cosines, first))
            order = order[has_near[order]]
            owners, counts = np.unique(first[order], return_counts=True)
            pairs = zip(cosines[order].tolist(), second[order].tolist(), strict=True)
            for page, count in zip(owners.tolist(), counts.tolist(), strict=True):
                yield page, list(islice(pairs, count))

    def _candidates(self, pages: Indexes) -> tuple[Indexes, Indexes]:
        """Pairs each page with those of other sites that share most of its rare words."""
        scores = (self._rare[pages] @ self._by_word).tocoo()
        is_usable = (self._sites[pages][scores.row] != self._sites[scores.col]) & self._is_usable[scores.col]
        distances = _STEPS - np.rint(scores.data[is_usable] * _STEPS).astype(np.int64)
        # One number for a pair's row, distance and column sorts ten times as fast as the three do.
        shape = len(pages), _STEPS + 1, len(self._sites)
        keys = np.ravel_multi_index((scores.row[is_usable], distances, scores.col[is_usable]), shape, mode="clip")
        keys.sort()
        rows = keys // (shape[1] * shape[2])
        is_near = np.ones(len(keys), bool)
        is_near[CANDIDATES:] = rows[CANDIDATES:] != rows[:-CANDIDATES]
        return pages[rows[is_near]], keys[is_near] % shape[2]
