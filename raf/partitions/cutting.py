"""Pages to partitions of a bounded size.

A partition learns from its own pages. So a market stays whole where it fits, and it has the same company in the next
refit: else a few new pages would change what is learnt everywhere.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heapify, heappush, heapreplace

import numpy as np

from raf.arrays import Indexes, incidence, ranks
from raf.match.lots import lots
from raf.partitions.clusters import Clusters, Edges
from raf.resolve.communities import Communities

PARTITION_PAGES = 40_000
"""A partition is matched in one process, in about 1 GB."""

LEAST_SHARE, GROWTH = 0.25, 1.5
"""A refit leaves at most one partition below that share of it. Until the next, new pages may fill one to the second."""

ACROSS_MARKETS = 0.8
"""After the first two rounds, only edges of this strength join clusters of different markets."""

AllEdges = Callable[[], Iterable[Edges]]


def cut(edges: AllEdges, sources: Indexes) -> Indexes:
    """The partition of each page. `sources` has the key of each one's source."""
    clusters = Clusters(np.zeros(0, np.int32), len(sources), PARTITION_PAGES, PARTITION_PAGES)
    clusters.grow(edges())
    markets = _markets(sources, clusters.of_page)
    clusters.grow(edges())
    markets = _commonest(clusters.of_page, markets)[clusters.of_page]

    def allowed(own: Edges) -> Edges:
        return own.where((markets[own.first] == markets[own.second]) | (own.strength >= ACROSS_MARKETS))

    while clusters.grow(map(allowed, edges())):
        pass
    _, of_page, sizes = np.unique(clusters.of_page, return_inverse=True, return_counts=True)
    partitions, count = np.zeros(len(sizes), np.int32), 0
    for together in _neighbourhoods(np.arange(len(sizes)), sizes, _commonest(of_page, markets)):
        partitions[together] = count + _pack(sizes[together], [])
        count = int(partitions[together].max()) + 1
    return _pooled(np.bincount(partitions[of_page]))[partitions[of_page]]


def extend(edges: AllEdges, placed: Indexes, new: int) -> Indexes:
    """The same where the first pages are `placed` already, and so many `new` ones follow them."""
    clusters, count = Clusters(placed, new, PARTITION_PAGES, int(PARTITION_PAGES * GROWTH)), placed.max() + 1
    while clusters.grow(edges()):
        pass
    sizes = np.bincount(clusters.of_page)
    partitions, free = np.arange(len(sizes), dtype=np.int32), count + np.flatnonzero(sizes[count:])
    partitions[free] = _pack(sizes[free], sizes[:count].tolist())
    return partitions[clusters.of_page]


def _markets(sources: Indexes, goods: Indexes) -> Indexes:
    """For each page, a number of 31 bits. It is drawn from the market's sources, so it outlasts changes to a few."""
    keys, numbers, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    markets = Communities(incidence(numbers, goods, (len(keys), len(goods)))).markets()
    is_drawn = ranks(markets, -np.log1p(-lots(keys)) / sizes) == 0
    names = np.zeros(markets.max() + 1, np.int32)
    names[markets[is_drawn]] = keys[is_drawn] % 2**31
    return names[markets][numbers]


def _commonest(clusters: Indexes, markets: Indexes) -> Indexes:
    """For each cluster, the market that most of its pages have."""
    pairs, counts = np.unique(clusters.astype(np.int64) << 32 | markets, return_counts=True)
    pairs, commonest = pairs[ranks(pairs >> 32, -counts) == 0], np.zeros(clusters.max() + 1, np.int32)
    commonest[pairs >> 32] = pairs & 0xFFFFFFFF
    return commonest


def _neighbourhoods(clusters: Indexes, sizes: Indexes, markets: Indexes, bit: int = 0) -> Iterator[Indexes]:
    """The clusters, halved by the bits of their markets until they fit a partition or are of one market."""
    if sizes[clusters].sum() <= PARTITION_PAGES or np.ptp(markets[clusters]) == 0:
        yield from [clusters] if len(clusters) else []
        return
    for half in (0, 1):
        yield from _neighbourhoods(clusters[markets[clusters] >> bit & 1 == half], sizes, markets, bit + 1)


def _pooled(loads: Indexes) -> Indexes:
    """The new number of each partition. Those too small to learn much join, until they are large enough."""
    numbers, least, pool, pooled = np.arange(len(loads)), LEAST_SHARE * PARTITION_PAGES, 0, 0
    for partition in np.flatnonzero(loads < least).tolist():
        if not 0 < pooled < least:
            pool, pooled = partition, 0
        numbers[partition], pooled = pool, pooled + loads[partition]
    return np.unique(numbers, return_inverse=True)[1].astype(np.int32)


def _pack(sizes: Indexes, loads: Sequence[int]) -> Indexes:
    """The partition of each cluster. The largest goes first, and each to the partition that is smallest so far."""
    needed = -(-(int(sizes.sum()) + sum(loads)) // PARTITION_PAGES)
    heap = [(load, partition) for partition, load in enumerate(loads or [0] * needed)]
    heapify(heap)
    partitions = np.zeros(len(sizes), np.int32)
    for cluster in np.argsort(-sizes, kind="stable").tolist():
        (load, partition), size = heap[0], int(sizes[cluster])
        if load and load + size > PARTITION_PAGES * (GROWTH if loads else 1):
            heappush(heap, (size, partition := len(heap)))
        else:
            heapreplace(heap, (load + size, partition))
        partitions[cluster] = partition
    return partitions
