"""How alike two titles are: the cosine of their words, weighted by rarity."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from math import log

import numpy as np
from scipy.sparse import csr_array

from raf.arrays import Indexes, extremes, numbering


class TitleVectors:
    """Titles by their number. A title's words must be distinct."""

    def __init__(self, titles: Sequence[tuple[str, ...]]) -> None:
        numbers = numbering()
        lengths = np.fromiter(map(len, titles), np.int64, len(titles))
        columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(titles)), np.int32, lengths.sum())
        rows = np.repeat(np.arange(len(titles), dtype=np.int32), lengths)
        self._pages_with_word = np.bincount(columns)
        weigh = cache(lambda count: log(1 + len(titles) / count) ** 2)
        weights = np.fromiter(map(weigh, self._pages_with_word.tolist()), np.float32, len(numbers))[columns]
        norms = np.bincount(rows, weights, len(titles))
        values = np.sqrt(weights / norms[rows], dtype=np.float32)
        self.matrix = csr_array((values, (rows, columns)), shape=(len(titles), len(numbers)))

    def keywords(self, sites: Indexes) -> Indexes:
        """For each title, a number for its rarest word that another site uses too, or 0."""
        rows, words = self.matrix.nonzero()
        lowest, highest = extremes(words, sites[rows], self.matrix.shape[1])
        rarity = np.argsort(np.argsort(-self._pages_with_word, kind="stable")) + 1
        keywords = np.zeros(len(sites), np.int64)
        np.maximum.at(keywords, rows, np.where(lowest < highest, rarity, 0)[words])
        return keywords
