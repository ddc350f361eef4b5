"""How alike two titles are: the cosine of their words, weighted by rarity."""

from collections.abc import Iterable

import numpy as np
import pyarrow
from scipy.sparse import csr_array

from raf.arrays import Indexes, incidence, unit_rows
from raf.arrow import joined_columns
from raf.terms import Terms


def count_words(titles: Terms, sites: Indexes) -> pyarrow.Table:
    """Of a batch, whose pages are on these sites: the pages and the sites that have each word."""
    by_site = incidence(sites, np.arange(len(sites)), (sites.max(initial=0) + 1, len(sites))) @ titles.matrix
    counts = titles.holders(), np.bincount(by_site.indices, minlength=len(titles.keys))
    return pyarrow.table([titles.keys, *counts], ["key", "pages", "sites"])


class Vocabulary:
    """The words of all titles, from the sums of `count_words`."""

    def __init__(self, totals: Iterable[pyarrow.Table], titles: int) -> None:
        self.keys, pages, sites = joined_columns(totals, "key", "pages", "sites")
        self._weights = np.log1p(titles / pages).astype(np.float32)
        self._rarity = np.where(sites > 1, np.argsort(np.argsort(-pages, kind="stable")) + 1, 0)

    def vectors(self, titles: Terms) -> csr_array:
        return unit_rows(titles.among(self.keys), self._weights)

    def keywords(self, vectors: csr_array) -> Indexes:
        """For each title, a number for its rarest word that another site uses too, or 0."""
        rows, words = vectors.nonzero()
        keywords = np.zeros(vectors.shape[0], np.int64)
        np.maximum.at(keywords, rows, self._rarity[words])
        return keywords
