"""Pages of different sites whose titles single each other out.

The paper starts from identifiers alone. Titles are a second start: what two such pages both print is a seed, and they
show which places of their sites hold the same identifiers (`raf.discover.confirmation`).
"""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array, csr_matrix, diags_array
from sparse_dot_topn import sp_matmul_topn

from raf.arrays import Indexes, Mask, blocks, mask, pair_products, places_among
from raf.discover.survey import SurveyedSource

MATCHING = 0.7
MARGIN = 0.1
"""Titles match from this cosine on, if no other title of either site comes within the margin."""

RARE_WORD = 100
"""Titles are looked up by the words that no more titles have, which keeps the cost linear."""

SHARED_RARE_WORDS = 0.5
NEIGHBOURS = 20
"""A title is compared with so many others at most, whose rare words have at least this cosine with its own."""

PAGES_A_SOURCE = 500
"""Matches are sought for so many pages of a source. They only have to show which of its places agree."""


class TitleMatches(Struct, frozen=True):
    """Pairs of page numbers, ascending."""

    first: Indexes
    second: Indexes

    def include(self, first: Indexes, second: Indexes) -> Mask:
        return places_among(_pair_keys(self.first, self.second), _pair_keys(first, second)) >= 0


NO_MATCHES = TitleMatches(np.zeros(0, np.int64), np.zeros(0, np.int64))


def asking_pages(sources: Sequence[SurveyedSource]) -> Mask:
    """Only pages with a cell can teach anything, so only they ask."""
    asking = [np.zeros(0, bool)]
    for source in sources:
        columns = (column.pages for column in source.columns if column.place.kind not in ("title", "url"))
        pages = sorted(set[int]().union(*columns))
        asking.append(mask(pages[:: len(pages) // PAGES_A_SOURCE + 1], len(source.pages)))
    return np.concatenate(asking)


def match_titles(titles: csr_array, sites: Indexes, asking_by_batch: Iterable[Mask]) -> TitleMatches:
    """`titles` has a row of unit length for each page."""
    if not len(asking := np.flatnonzero(np.concatenate(list(asking_by_batch)))):
        return NO_MATCHES
    neighbours = _Neighbours(titles, sites)
    first, second = neighbours.clear_best(asking)
    others, their_best = neighbours.clear_best(np.setdiff1d(second, asking))
    answers = np.concatenate([first, others]) * len(sites) + np.concatenate([second, their_best])
    is_mutual = np.isin(second * len(sites) + first, answers)
    pairs = np.unique(_pair_keys(first[is_mutual], second[is_mutual]))
    return TitleMatches(pairs >> 32, pairs & 0xFFFFFFFF)


class _Neighbours:
    def __init__(self, titles: csr_array, sites: Indexes) -> None:
        self._titles, self._sites = titles, sites
        rare = titles[:, np.bincount(titles.indices, minlength=titles.shape[1]) <= RARE_WORD]
        lengths = np.sqrt(rare.multiply(rare).sum(axis=1))
        self._rare = csr_matrix(diags_array(1 / np.where(lengths > 0, lengths, 1)) @ rare)
        self._by_word = csr_matrix(self._rare.T)

    def clear_best(self, pages: Indexes) -> tuple[Indexes, Indexes]:
        """Each page with its nearest on every other site, where that is near enough and has no rival."""
        first, second = zip(*(self._clear_best(pages[block]) for block in blocks(len(pages))), strict=True)
        return np.concatenate(first), np.concatenate(second)

    def _clear_best(self, pages: Indexes) -> tuple[Indexes, Indexes]:
        if not (len(pages) and self._rare.nnz):
            return pages, pages
        rows, second = sp_matmul_topn(self._rare[pages], self._by_word, NEIGHBOURS, SHARED_RARE_WORDS).nonzero()
        is_across = self._sites[pages[rows]] != self._sites[second]
        first, second = pages[rows[is_across]], second[is_across].astype(np.int64)
        cosines = pair_products(self._titles, first, second)
        groups = first << 32 | self._sites[second]
        order = np.lexsort((-cosines, groups))
        groups, cosines = groups[order], cosines[order]
        is_best, has_rival = np.ones(len(order), bool), np.zeros(len(order), bool)
        is_best[1:] = groups[1:] != groups[:-1]
        has_rival[:-1] = ~is_best[1:] & (cosines[1:] > cosines[:-1] - MARGIN)
        chosen = order[is_best & ~has_rival & (cosines >= MATCHING)]
        return first[chosen], second[chosen]


def _pair_keys(first: Indexes, second: Indexes) -> Indexes:
    """One number for each pair, whichever way round it is given."""
    return np.asarray(np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second), np.int64)
