"""How alike two titles are: the cosine of their words, weighted by rarity."""

from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import chain, filterfalse
from math import log, sqrt

import numpy as np
from scipy.sparse import csr_array

from raf.arrays import Indexes, extremes, numbering


class TitleVectors:
    """Titles by their number. A title's words must be distinct."""

    def __init__(self, titles: Sequence[tuple[str, ...]]) -> None:
        self._titles = titles
        numbers = numbering()
        lengths = np.fromiter(map(len, titles), np.int64, len(titles))
        columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(titles)), np.int32, lengths.sum())
        rows = np.repeat(np.arange(len(titles), dtype=np.int32), lengths)
        self.pages_with_word = np.bincount(columns)
        weigh = cache(lambda count: log(1 + len(titles) / count) ** 2)
        self._weights = dict(zip(numbers, map(weigh, self.pages_with_word.tolist()), strict=True))
        weights = np.fromiter(self._weights.values(), np.float32, len(numbers))[columns]
        self._norms = np.bincount(rows, weights, len(titles))
        values = np.sqrt(weights / self._norms[rows], dtype=np.float32)
        self.matrix = csr_array((values, (rows, columns)), shape=(len(titles), len(numbers)))

    @property
    def vocabulary(self) -> Iterable[str]:
        return self._weights.keys()

    def keywords(self, sites: Indexes) -> Indexes:
        """For each title, a number for its rarest word that another site uses too, or 0."""
        rows, words = self.matrix.nonzero()
        lowest, highest = extremes(words, sites[rows], self.matrix.shape[1])
        rarity = np.argsort(np.argsort(-self.pages_with_word, kind="stable")) + 1
        keywords = np.zeros(len(sites), np.int64)
        np.maximum.at(keywords, rows, np.where(lowest < highest, rarity, 0)[words])
        return keywords

    def shared(self, first: int, second: int) -> list[str]:
        return list(filter(set(self._titles[second]).__contains__, self._titles[first]))

    def own(self, first: int, second: int) -> tuple[str, ...]:
        return tuple(filterfalse(set(self._titles[second]).__contains__, self._titles[first]))

    def containment(self, first: int, second: int) -> float:
        """How much of the shorter title the longer one repeats."""
        shared = sum(map(self._weights.__getitem__, self.shared(first, second)))
        return shared / min(self._norms.item(first), self._norms.item(second)) if shared else 0.0

    def cosine(self, first: int, second: int, without: Container[str] = ()) -> float:
        other, shared = set(self._titles[second]), 0.0
        for word in self._titles[first]:
            if word in other and word not in without:
                shared += self._weights[word]
        return shared / sqrt(self._norms.item(first) * self._norms.item(second)) if shared else 0.0

    def rarest(self, words: Iterable[str]) -> float:
        return max(map(self._weights.__getitem__, words), default=0.0)
