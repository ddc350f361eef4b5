"""Communities of sources that sell the same kind of product (section 6)."""

import random

import igraph
import numpy as np
from scipy.sparse import csr_array, triu, vstack
from scipy.sparse.csgraph import connected_components

from raf.arrays import Floats, Indexes, blocks, incidence, pair_products

NEIGHBOURS = 20
"""The paper's graph is complete. Ours joins each source to the ones that share most identifiers with it."""

OVERLAPS_KEPT = 200
"""G-beta is exact for sources that overlap with at most this many others. Further overlaps count as 0."""

MOST_SOURCES = 2000
"""An identifier in more sources than this tells no communities apart, and would cost their number squared."""

BORDER_SHARE = 0.1
"""Louvain splits even a crawl of one category. Two communities are one market if this share of the smaller one's
shared identifiers is in both."""

_BLOCK = 500
"""Sources whose overlaps with all others are in memory at once, and pairs of them whose kept overlaps are."""


class Communities:
    def __init__(self, sources_by_identifiers: csr_array) -> None:
        self.edges = source_graph(sources_by_identifiers)
        self.of_source = louvain(sources_by_identifiers.shape[0], *self.edges)
        self._market_of_community = _join_into_markets(sources_by_identifiers, np.array(self.of_source, np.int64))

    def markets(self) -> Indexes:
        """For each source, a number for its community together with those that sell the same things.

        It is 0 for a source that is alone, of which nothing is known.
        """
        markets = self._market_of_community[self.of_source]
        return np.where(np.bincount(markets)[markets] > 1, markets + 1, 0)


def g_beta(matrix: csr_array, overlaps: csr_array, first: Indexes, second: Indexes) -> Floats:
    """G-beta of section 6.1 for pairs of sources, with no pair of identifiers ever listed.

    With M the 0/1 `matrix` of sources by identifiers, O = M·Mᵀ the `overlaps`, and D the diagonal of each
    identifier's number of sources, G = (O·O − M·D·Mᵀ) / (|S|·|sᵢ|·|sⱼ|).
    """
    sizes = matrix.sum(axis=1).astype(float)
    weighted = csr_array(matrix.multiply(matrix.sum(axis=0)).T)
    together = pair_products(overlaps, first, second, at_once=_BLOCK)
    for start in range(0, matrix.shape[0], _BLOCK):
        if len(pairs := np.flatnonzero((start <= first) & (first < start + _BLOCK))):
            product = matrix[start : start + _BLOCK] @ weighted
            product.sort_indices()
            together[pairs] -= product[first[pairs] - start, second[pairs]]
    similarity: Floats = np.maximum(together, 0) / (matrix.shape[0] * sizes[first] * sizes[second])
    return similarity


def source_graph(matrix: csr_array) -> tuple[Indexes, Indexes, Floats]:
    """The edges between sources that share identifiers, each with its G-beta."""
    matrix = csr_array(matrix[:, matrix.sum(axis=0) <= MOST_SOURCES], dtype=float)
    transposed = csr_array(matrix.T)
    parts = (matrix[block] @ transposed for block in blocks(matrix.shape[0], _BLOCK))
    overlaps = csr_array(vstack([_largest_in_rows(part, OVERLAPS_KEPT + 1) for part in parts]))
    nearest = _largest_in_rows(overlaps, NEIGHBOURS + 1)
    first, second = (np.asarray(side, np.int64) for side in triu(nearest + nearest.T, k=1, format="csr").nonzero())
    weights = g_beta(matrix, overlaps, first, second)
    is_edge = weights > 1e-15
    return first[is_edge], second[is_edge], weights[is_edge]


def louvain(size: int, first: Indexes, second: Indexes, weights: Floats) -> list[int]:
    """The community of each source. igraph draws from a generator, which is seeded so that runs agree."""
    graph = igraph.Graph(size, np.column_stack([first, second]).tolist())
    igraph.set_random_number_generator(random.Random(0))
    try:
        return list(graph.community_multilevel(weights=weights.tolist() or None).membership)
    finally:
        igraph.set_random_number_generator(random)


def _largest_in_rows(matrix: csr_array, count: int) -> csr_array:
    matrix = csr_array(matrix, copy=True)
    matrix.sort_indices()
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argsort(-values, kind="stable")[count:]] = 0
    matrix.eliminate_zeros()
    return matrix


def _join_into_markets(matrix: csr_array, communities: Indexes) -> Indexes:
    """The market of each community. Thousands may all sell one product, so their pairs are never listed together."""
    shared = matrix[:, matrix.sum(axis=0) > 1]
    members = csr_array(
        (np.ones(len(communities)), (communities, np.arange(len(communities)))), shape=(len(communities),) * 2
    )
    sold = csr_array((members @ shared) > 0, dtype=np.int32)
    sold = sold[:, sold.sum(axis=0) <= MOST_SOURCES]
    sizes, sellers, markets = sold.sum(axis=1), csr_array(sold.T), np.arange(len(communities))
    for block in blocks(len(markets), _BLOCK):
        common = (sold[block] @ sellers).tocoo()
        first, second = common.row + block.start, common.col
        is_near = common.data >= BORDER_SHARE * np.minimum(sizes[first], sizes[second])
        borders = incidence(markets[first[is_near]], markets[second[is_near]], (len(markets), len(markets)))
        markets = connected_components(borders, directed=False)[1][markets]
    return markets
