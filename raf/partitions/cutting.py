"""Pages to partitions of a bounded size, along their strongest edges.

In each round every cluster joins the one that its strongest edge leads to, unless the two would be too large for a
partition (Borůvka's algorithm with a limit). So a giant component is cut, and a page's best partners stay with it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heapify, heappush, heapreplace
from typing import NamedTuple

import numpy as np

from raf.arrays import Floats, Indexes, Mask, blocks

PARTITION_PAGES = 40_000
"""A partition is matched in one process, in about 1 GB."""

GROWTH = 1.5
"""Until the next refit, new pages may fill a partition to so many times that."""

_PLACED = 1 << 40
"""Is added to the size of a cluster that is a partition already, so that one sum tells what two clusters are."""


class Edges(NamedTuple):
    first: Indexes
    second: Indexes
    strength: Floats
    """Positive. An infinite one joins even clusters that are too large."""

    @staticmethod
    def none() -> "Edges":
        return Edges(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))

    def in_blocks(self) -> Iterator["Edges"]:
        return (Edges(self.first[at], self.second[at], self.strength[at]) for at in blocks(len(self.first)))


def cut(edges: Callable[[], Iterable[Edges]], placed: Indexes, new: int) -> Indexes:
    """The partition of each page. The first pages are `placed` already, and so many `new` ones follow them."""
    loads = np.bincount(placed)
    # The nodes of the graph are the partitions that there are, and then the new pages.
    clusters = np.concatenate([placed, np.arange(len(loads), len(loads) + new)]).astype(np.int32)
    sizes = np.concatenate([loads + _PLACED, np.ones(new, np.int64)])
    while (joined := _join(*_strongest(edges(), clusters, sizes), sizes)) is not None:
        clusters = joined[clusters]
    counts = np.bincount(clusters, minlength=len(sizes))
    partitions = np.arange(len(counts), dtype=np.int32)
    free = len(loads) + np.flatnonzero(counts[len(loads) :])
    partitions[free] = _pack(counts[free], counts[: len(loads)].tolist())
    return partitions[clusters]


def _may_join(one: Indexes, other: Indexes, strength: Floats) -> Mask:
    """For the sizes of two clusters. Two partitions never join."""
    partitions, pages = divmod(one + other, _PLACED)
    fits = (pages <= PARTITION_PAGES * (1 + (GROWTH - 1) * partitions)) | (strength == np.inf)
    may_join: Mask = fits & (partitions < 2)
    return may_join


def _strongest(all_edges: Iterable[Edges], clusters: Indexes, sizes: Indexes) -> Edges:
    """Of each cluster, the strongest that it may follow."""
    best = np.zeros(len(sizes), np.int64)
    for edges in all_edges:
        one, two = clusters[edges.first], clusters[edges.second]
        is_open = one != two
        one, two, strength = one[is_open], two[is_open], edges.strength[is_open].astype(np.float32)
        # One integer holds the strength and then the other end. The bits of positive floats sort as the floats do.
        ranks = (strength.view(np.int32).astype(np.int64) << 32) * _may_join(sizes[one], sizes[two], strength)
        for own, other in ((one, two), (two, one)):
            np.maximum.at(best, own, np.where(ranks > 0, ranks | other, 0))
    own = np.flatnonzero(best)
    own = own[np.argsort(-(best[own] >> 32), kind="stable")]
    return Edges(own, best[own] & 0xFFFFFFFF, (best[own] >> 32).astype(np.int32).view(np.float32))


def _join(first: Indexes, second: Indexes, strengths: Floats, sizes: Indexes) -> Indexes | None:
    """Along these edges in turn. Gives the new number of each cluster, and keeps `sizes` up to date."""
    if not len(first):
        return None
    roots = np.arange(len(sizes), dtype=np.int32)
    parents, size = roots.data, sizes.data

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for one, other, strength in zip(first.data, second.data, strengths.data, strict=True):
        one, other = root(one), root(other)
        if one != other and _may_join(size[one], size[other], strength):  # type: ignore[arg-type]
            kept, gone = (one, other) if size[one] >= size[other] else (other, one)
            parents[gone], size[kept] = kept, size[kept] + size[gone]
    while not np.array_equal(higher := roots[roots], roots):
        roots = higher
    return roots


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
