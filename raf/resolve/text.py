"""Links pages that no identifier links, where their titles agree strongly and no other title comes close."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from raf.discover.codes import is_code
from raf.discover.similarity import Indexes, Mask, TitleVectors, row_products
from raf.page.tokens import has_digit
from raf.resolve.conflicts import SHORTEST_PART, Judge, Strength
from raf.resolve.groups import Products
from raf.resolve.items import Item
from raf.resolve.variants import editions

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

CANDIDATES = 6
WEIGHT = 0.75
"""The confidence in a link between equal titles."""

_BLOCK = 2000


def link_by_text(items: Sequence[Item], products: Products, judge: Judge) -> None:
    is_usable = np.array([_says_enough(item) for item in items], bool)
    alone = [item.number for item in items if is_usable[item.number] and len(products.profile(item.number).sites) == 1]
    sites = np.unique([item.site for item in items], return_inverse=True)[1]
    search = _Search(judge.titles, sites, is_usable)
    proposals = {}
    for page, candidates in search.nearest(alone):
        if choice := _only_choice(items, products, judge, page, candidates):
            proposals[page] = choice
    answers = dict(search.nearest(sorted({other for _, other in proposals.values()})))
    for page, (cosine, other) in sorted(proposals.items(), key=lambda entry: (-entry[1][0], entry[0])):
        rivals = [(c, rival) for c, rival in answers.get(other, ()) if items[rival].site == items[page].site]
        answer = _only_choice(items, products, judge, other, rivals)
        is_mutual = answer is not None and products.find(answer[1]) == products.find(page)
        if is_mutual and not judge.conflict(page, other, Strength.TEXT):
            words = " ".join(judge.titles.shared(page, other)).lower()
            products.join("text", page, other, words, round(WEIGHT * cosine**0.25, 3))


def _only_choice(
    items: Sequence[Item], products: Products, judge: Judge, page: int, candidates: list[tuple[float, int]]
) -> tuple[float, int] | None:
    """The nearest page that could be the same product, unless a page of another product is nearly as near."""
    if not candidates or candidates[0][0] < STRONG_WITH_CODE:
        return None
    possible = ((cosine, other) for cosine, other in candidates if not judge.conflict(page, other, Strength.TEXT))
    best = next(possible, None)
    if best is None or not _is_strong(judge.titles, page, best[1], best[0]):
        return None
    if items[page].name and items[page].name == items[best[1]].name:
        return None  # The name has been heard already, and stands on several products.
    for cosine, other in possible:
        if best[0] - cosine >= MARGIN:
            break
        if products.find(other) != products.find(best[1]) and _are_rivals(items, judge, best[1], other):
            return None
    return best


def _are_rivals(items: Sequence[Item], judge: Judge, first: int, second: int) -> bool:
    """Two unlinked pages of different sites with nearly one title may both be right."""
    is_same = items[first].site != items[second].site and judge.titles.cosine(first, second) >= SAME_TITLE
    return not is_same or judge.conflict(first, second, Strength.TEXT) is not None


def _is_strong(titles: TitleVectors, page: int, other: int, cosine: float) -> bool:
    """The titles share a code. Or else one nearly repeats the other, and has no rival to its numbers or its name."""
    shared = titles.shared(page, other)
    if any(is_code(word) and len(word) >= SHORTEST_PART for word in shared):
        return cosine >= STRONG_WITH_CODE
    own = titles.own(page, other), titles.own(other, page)
    is_edition = editions(own[0] + own[1])
    has_own_numbers = all(any(map(has_digit, words)) for words in own)
    has_own_name = [titles.rarest(filter(str.isalpha, words)) > titles.rarest(shared) for words in own]
    # One more word in otherwise equal titles is how makers name a sibling: Dune, and Dune Messiah.
    is_sibling = all(has_own_name) or (any(has_own_name) and len(own[0] + own[1]) == 1)
    is_close = cosine >= STRONG and titles.containment(page, other) >= CONTAINED
    return is_close and not (is_edition or has_own_numbers or is_sibling)


def _says_enough(item: Item) -> bool:
    """A short title on a page that nothing shows to be a product's is more often `Shopping cart`."""
    words = item.reading.words
    is_evident = item.is_record or bool(item.identifiers) or item.page.marked_as == "product"
    return item.is_product and (is_evident or len(words) > SHORT_TITLE or any(map(has_digit, words)))


class _Search:
    def __init__(self, titles: TitleVectors, sites: Indexes, is_usable: Mask) -> None:
        self._matrix, self._sites, self._is_usable = titles.matrix, sites, is_usable
        self._rare = titles.matrix[:, (titles.pages_with_word > 1) & (titles.pages_with_word <= RARE_WORD)]
        self._by_word = csr_array(self._rare.T)

    def nearest(self, pages: list[int]) -> Iterator[tuple[int, list[tuple[float, int]]]]:
        """For each page, the nearest pages of other sites with their cosines, the nearest first."""
        for start in range(0, len(pages), _BLOCK):
            block = np.array(pages[start : start + _BLOCK], np.int64)
            scores = (self._rare[block] @ self._by_word).tocoo()
            first, second = block[scores.row], scores.col.astype(np.int64)
            usable = np.flatnonzero((self._sites[first] != self._sites[second]) & self._is_usable[second])
            order = usable[np.lexsort((second[usable], -scores.data[usable].round(5), first[usable]))]
            first, second = first[order], second[order]
            is_near = np.arange(len(first)) - np.searchsorted(first, first) < 2 * CANDIDATES
            first, second = first[is_near], second[is_near]
            cosines = row_products(self._matrix, first, second).round(5)
            found: dict[int, list[tuple[float, int]]] = {}
            for page, cosine, other in zip(first.tolist(), cosines.tolist(), second.tolist(), strict=True):
                found.setdefault(page, []).append((cosine, other))
            for page, candidates in found.items():
                yield page, sorted(candidates, key=lambda pair: (-pair[0], pair[1]))
