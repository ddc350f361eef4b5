"""The pairs of offers that are worth comparing: those with like titles, and those that share an identifier."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, csr_matrix, hstack
from sparse_dot_topn import sp_matmul_topn

from raf.arrays import Indexes, blocks, distinct, ranks
from raf.match.lots import lots
from raf.match.sets import Sets, within
from raf.match.table import OfferTable

SHARDS, HITS = 4, 40
"""Sites are dealt into shards, and a search gives so many hits, from all shards alike. So a marketplace's listings
cannot crowd out the other shops, nor an offer's own site."""

NEAREST, SAME_SITE = 16, 0.75
"""So many hits are kept, the offer itself among them. Each counts for that share of the one before it on its site."""

SEARCH_BUDGET = 4000
"""A search takes an offer's rarest terms, until they have this many occurrences. That keeps it linear."""

SHARES = 0.45, 0.4, 0.15
"""Of words, n-grams and codes in the similarity that is searched by."""

LEAST_SIMILARITY = 0.05
"""Below this two titles share no more than a few letters."""

PARTNERS = 2
"""Of the offers with one identifier, each is paired with this many, so that a common one costs no quadratic time."""

WALKS = 2
WALK_LENGTH = 4
"""Random walks from each offer, along its likely pairs."""


class Candidates(NamedTuple):
    """Distinct pairs in ascending order, with the lower offer first."""

    first: Indexes
    second: Indexes

    @staticmethod
    def of(*pairs: tuple[Indexes, Indexes]) -> "Candidates":
        first, second = (np.concatenate(side) for side in zip(*pairs, strict=True))
        keys = distinct(Candidates(np.minimum(first, second), np.maximum(first, second)).keys[first != second])
        return Candidates((keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32))

    @staticmethod
    def listed(pairs: Sequence[tuple[int, int]]) -> "Candidates":
        first, second = np.array(pairs, np.int32).reshape(-1, 2).T
        return Candidates.of((first, second))

    @property
    def keys(self) -> Indexes:
        return (self.first.astype(np.int64) << 32) | self.second

    def without(self, known: "Candidates") -> "Candidates":
        is_new = ~np.isin(self.keys, known.keys)
        return Candidates(self.first[is_new], self.second[is_new])


def by_text(table: OfferTable) -> Candidates:
    """Each offer with its nearest by words, codes and character n-grams."""
    vectors, shards = search_vectors(table), _deal(table.site_hashes)
    holders = np.bincount(vectors.indices, minlength=vectors.shape[1])
    members = [np.flatnonzero(shards == shard) for shard in range(int(shards.max(initial=0)) + 1)]
    indexes = [csr_matrix(vectors[own].T) for own in members]

    def nearest(block: slice) -> Candidates:
        queries, count = csr_matrix(rarest_terms(vectors[block], holders)), HITS // len(members)
        found = [sp_matmul_topn(queries, index, count, LEAST_SIMILARITY).tocoo() for index in indexes]
        first = np.concatenate([hits.row for hits in found]) + block.start
        second = np.concatenate([own[hits.col] for hits, own in zip(found, members, strict=True)])
        similarities = np.concatenate([hits.data for hits in found])
        appeal = similarities * SAME_SITE ** ranks(within(first, table.sites[second]), -similarities)
        is_kept = ranks(first, -appeal) < NEAREST
        return Candidates.of((first[is_kept], second[is_kept]))

    return Candidates.of(*map(nearest, blocks(len(table))))


def by_identifier(table: OfferTable, identifiers: Sets) -> Candidates:
    order = np.lexsort((lots(table.keys[identifiers.offers], identifiers.hashes), identifiers.columns))
    offers, values = identifiers.offers[order], identifiers.columns[order]
    places = [(gap, np.flatnonzero(values[:-gap] == values[gap:])) for gap in range(1, PARTNERS + 1)]
    return Candidates.of(*((offers[at], offers[at + gap]) for gap, at in places))


def by_walking(table: OfferTable, likely: Candidates) -> Candidates:
    """Each offer with those that a chain of likely pairs leads to, which would otherwise share its group unseen."""
    ends = np.concatenate(likely), np.concatenate(likely[::-1])
    graph = csr_array((np.ones(len(ends[0]), bool), ends), (len(table), len(table)))
    degrees, found = np.diff(graph.indptr), []
    for walk in range(WALKS):
        start = here = np.flatnonzero(degrees)
        for step in range(WALK_LENGTH):
            turns = (lots(table.keys[start], walk, step) * degrees[here]).astype(np.int64)
            found.append((start, here := graph.indices[graph.indptr[here] + turns]))
    return Candidates.of(*found)


def search_vectors(table: OfferTable) -> csr_array:
    def weighted(sets: Sets, share: float) -> csr_array:
        weights = np.log1p(len(table) / np.bincount(sets.columns)).astype(np.float32)
        vectors = sets.unit_vectors(weights[sets.columns])
        vectors.data *= share**0.5
        return vectors

    parts = zip((table.words, table.ngrams, table.codes), SHARES, strict=True)
    return csr_array(hstack([weighted(*part) for part in parts], "csr", np.float32))


def rarest_terms(vectors: csr_array, holders_of_terms: Indexes, budget: int = SEARCH_BUDGET) -> csr_array:
    holders = holders_of_terms[vectors.indices]
    rows = np.repeat(np.arange(vectors.shape[0], dtype=np.int64), np.diff(vectors.indptr))
    order = np.argsort((rows << 32) | holders, kind="stable")
    spent = np.concatenate([[0], holders[order].cumsum()])
    queries = vectors.copy()
    queries.data[order[spent[1:] - spent[vectors.indptr[rows]] > budget]] = 0
    queries.eliminate_zeros()
    return queries


def _deal(site_hashes: Indexes) -> Indexes:
    """Each offer's shard. A site stays whole, and a large one alone.

    The others fill the remaining shards in order of hash, so that a few new offers move hardly any site.
    """
    _, numbers, sizes = np.unique(site_hashes, return_inverse=True, return_counts=True)
    shards, rest, alone = np.zeros(len(sizes), np.int64), sizes.copy(), 0
    while rest.any() and (rest.max() * (SHARDS - alone) >= rest.sum()):
        shards[largest := rest.argmax()], rest[largest], alone = alone, 0, alone + 1
    middles = (rest.cumsum() - rest / 2)[rest > 0] / max(rest.sum(), 1)
    shards[rest > 0] = alone + (middles * (SHARDS - alone)).astype(np.int64)
    return shards[numbers]
