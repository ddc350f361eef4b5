"""The words, or other terms, of a batch of pages, in the form in which batches are counted together."""

from array import array
from collections.abc import Collection, Iterable

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from raf.arrays import Indexes, incidence, numbering, renumbered
from raf.keys import keys_of


class Terms(Struct, frozen=True):
    keys: Indexes
    matrix: csr_array
    """Pages by `keys`, with a 1 where the page has the term."""

    @staticmethod
    def of(pages: Iterable[Collection[str]]) -> "Terms":
        numbers, sizes, columns = numbering(), array("i"), array("i")
        for terms in pages:
            sizes.append(len(terms))
            columns.extend(map(numbers.__getitem__, terms))
        rows = np.repeat(np.arange(len(sizes)), sizes)
        return Terms(keys_of(numbers), incidence(rows, columns, (len(sizes), len(numbers))))

    def holders(self) -> Indexes:
        """For each term, how many pages have it."""
        return np.bincount(self.matrix.indices, minlength=len(self.keys))

    def among(self, vocabulary: Indexes) -> csr_array:
        """Pages by these ascending keys. Other terms are left out."""
        return renumbered(self.matrix, self.keys, vocabulary)
