"""An index of a whole collection, in which a page finds its nearest neighbours."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
import pyarrow
from msgspec import Struct
from scipy.sparse import csr_array, csr_matrix, hstack, vstack
from sparse_dot_topn import sp_matmul_topn

from raf.arrays import Floats, Indexes, distinct, places_among, ranges, unit_rows
from raf.arrow import joined_columns
from raf.keys import keys_of
from raf.match.candidates import rarest_terms
from raf.partitions.clusters import Edges
from raf.terms import Terms

BUDGET = 2000
"""A search takes a page's rarest terms, until they have this many occurrences. So a common word costs nothing."""

NEAREST = 12


class TermIndex(Struct, frozen=True, dict=True):
    keys: Indexes
    """Of the terms, ascending."""
    holders: Indexes
    postings: csr_array
    """Terms by pages, without the terms that no search can afford. With them, a page's vector has length 1."""

    def plus(self, batches: Iterable[Terms], totals: Iterable[pyarrow.Table], pages: int) -> "TermIndex":
        """With so many further pages. `totals` are the sums of each batch's `count_terms`."""
        new_keys, new_holders = joined_columns(totals, "key", "pages")
        keys = distinct(np.concatenate([self.keys, new_keys]))
        places, holders, sizes = np.searchsorted(keys, self.keys), *np.zeros((2, len(keys)), np.int32)
        holders[np.searchsorted(keys, new_keys)] = new_holders
        holders[places] += self.holders
        sizes[places] = np.diff(self.postings.indptr)
        weights, vectors = _weights(holders, self.size + pages), []
        for terms in batches:
            vectors.append(own := unit_rows(terms.among(keys), weights))
            own.data *= holders[own.indices] <= BUDGET
            own.eliminate_zeros()
        postings = csr_array(vstack(vectors).T)
        if self.size:
            starts = np.concatenate([[0], sizes.cumsum()]).astype(self.postings.indptr.dtype)
            old = csr_array((self.postings.data, self.postings.indices, starts), (len(keys), self.size))
            postings = csr_array(hstack([old, postings], "csr"))
        return TermIndex(keys, holders, postings)

    @property
    def size(self) -> int:
        return int(self.postings.shape[1])

    def nearest(self, terms: Terms, first_page: int) -> Edges:
        """From each of some pages, which are numbered in turn."""
        vectors = unit_rows(terms.among(self.keys), self._term_weights)
        if not vectors.nnz:
            return Edges.none()
        queries = csr_matrix(rarest_terms(vectors, self.holders, BUDGET))
        hits = sp_matmul_topn(queries, self._matrix, NEAREST + 1).tocoo()
        return Edges(hits.row.astype(np.int32) + first_page, hits.col.astype(np.int32), hits.data)

    def nearest_one(self, terms: Sequence[str]) -> tuple[int, float] | None:
        """A page and its cosine. `nearest` has a fixed cost that grows with the index, and this has none."""
        found = places_among(self.keys, keys_of(terms))
        found = found[found >= 0][np.argsort(self.holders[found[found >= 0]], kind="stable")]
        weights, starts = _weights(self.holders[found], self.size), self.postings.indptr
        is_read = self.holders[found].cumsum() <= BUDGET
        if not is_read.any():
            return None
        counts = starts[found[is_read] + 1] - starts[found[is_read]]
        entries = ranges(starts[found[is_read]], counts)
        pages, places = np.unique(self.postings.indices[entries], return_inverse=True)
        sums = np.bincount(places, self.postings.data[entries] * np.repeat(weights[is_read], counts))
        return int(pages[sums.argmax()]), float(sums.max() / np.linalg.norm(weights))

    @cached_property
    def _term_weights(self) -> Floats:
        return _weights(self.holders, self.size)

    @cached_property
    def _matrix(self) -> csr_matrix:
        return csr_matrix(self.postings)


class TieIndex(Struct, frozen=True):
    keys: Indexes
    """Ascending."""
    pages: Indexes
    """The first that has each tie."""

    def strongest(self, ties: Mapping[str, float]) -> tuple[int, float] | None:
        """A page and the strength of the tie to it."""
        places = places_among(self.keys, keys_of(ties)).tolist()
        found = ((int(self.pages[at]), strength) for at, strength in zip(places, ties.values(), strict=True) if at >= 0)
        return max(found, key=lambda tie: tie[1], default=None)

    def joined_by(self, ordered: Iterable[pyarrow.Table]) -> tuple["TieIndex", Edges]:
        """With further ties, which come in order of key and page. The edges join each to the first page that has it."""
        keys, pages, strengths = joined_columns(ordered, "key", "page", "strength")
        all_keys, firsts = np.unique(np.concatenate([self.keys, keys]), return_index=True)
        index = TieIndex(all_keys, np.concatenate([self.pages, pages])[firsts])
        return index, Edges(pages, index.pages[np.searchsorted(all_keys, keys)], strengths)


class Directory(Struct, frozen=True):
    """Tells the partition in which a new page has its likeliest partners."""

    terms: TermIndex
    ties: TieIndex
    partitions: Indexes
    """Of each page of the indexes."""

    def partition_of(self, terms: Sequence[str], ties: Mapping[str, float]) -> int:
        found = filter(None, (self.ties.strongest(ties), self.terms.nearest_one(terms)))
        return int(self.partitions[max(found, key=lambda neighbour: neighbour[1], default=(0, 0))[0]])


_NONE = np.zeros(0, np.int32)
NO_DIRECTORY = Directory(TermIndex(_NONE, _NONE, csr_array((0, 0))), TieIndex(_NONE, _NONE), _NONE)


def count_terms(terms: Terms) -> pyarrow.Table:
    return pyarrow.table({"key": terms.keys, "pages": terms.holders()})


def _weights(holders: Indexes, pages: int) -> Floats:
    return np.asarray(np.log1p(pages / holders), np.float32)
