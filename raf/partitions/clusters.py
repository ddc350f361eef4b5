"""Pages to clusters of a bounded size, along their strongest edges.

In each round every cluster joins the one that its strongest edge leads to, unless the two would be too large
(Borůvka's algorithm with a limit). So a giant component is cut, and a page's best partners stay with it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from raf.arrays import Floats, Indexes, Mask, blocks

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

    def where(self, is_kept: Mask | slice) -> "Edges":
        return Edges(self.first[is_kept], self.second[is_kept], self.strength[is_kept])

    def in_blocks(self) -> Iterator["Edges"]:
        return map(self.where, blocks(len(self.first)))


class Clusters:
    """The first pages are `placed` in partitions already, which are clusters under their own numbers and never join.

    So many `new` pages follow them. They form clusters of at `most` so many, or fill a partition to `fullest`.
    """

    def __init__(self, placed: Indexes, new: int, most: int, fullest: int) -> None:
        loads = np.bincount(placed)
        self.of_page = np.concatenate([placed, np.arange(len(loads), len(loads) + new)]).astype(np.int32)
        self._sizes = np.concatenate([loads + _PLACED, np.ones(new, np.int64)])
        self._most, self._room = most, fullest - most

    def grow(self, edges: Iterable[Edges]) -> bool:
        """One round. Says whether any two have joined."""
        if not len((strongest := self._strongest(edges)).first):
            return False
        self.of_page = self._join(strongest)[self.of_page]
        return True

    def _may_join(self, one: Indexes, other: Indexes, strength: Floats) -> Mask:
        """For the sizes of two clusters."""
        partitions, pages = divmod(one + other, _PLACED)
        fits = (pages <= self._most + self._room * partitions) | (strength == np.inf)
        may_join: Mask = fits & (partitions < 2)
        return may_join

    def _strongest(self, all_edges: Iterable[Edges]) -> Edges:
        """Of each cluster, the strongest that it may follow."""
        best = np.zeros(len(self._sizes), np.int64)
        for edges in all_edges:
            between = Edges(self.of_page[edges.first], self.of_page[edges.second], edges.strength.astype(np.float32))
            one, two, strength = between.where(between.first != between.second)
            # One integer holds the strength and then the other end. The bits of positive floats sort as the floats do.
            ranks = strength.view(np.int32).astype(np.int64) << 32
            ranks *= self._may_join(self._sizes[one], self._sizes[two], strength)
            for own, other in ((one, two), (two, one)):
                np.maximum.at(best, own, np.where(ranks > 0, ranks | other, 0))
        own = np.flatnonzero(best)
        own = own[np.argsort(-(best[own] >> 32), kind="stable")]
        return Edges(own, best[own] & 0xFFFFFFFF, (best[own] >> 32).astype(np.int32).view(np.float32))

    def _join(self, edges: Edges) -> Indexes:
        """Along these edges in turn. Gives the new number of each cluster."""
        roots = np.arange(len(self._sizes), dtype=np.int32)
        parents, size = roots.data, self._sizes.data

        def root(node: int) -> int:
            while parents[node] != node:
                parents[node] = parents[parents[node]]
                node = parents[node]
            return node

        for one, other, strength in zip(edges.first.data, edges.second.data, edges.strength.data, strict=True):
            one, other = root(one), root(other)
            if one != other and self._may_join(size[one], size[other], strength):  # type: ignore[arg-type]
                kept, gone = (one, other) if size[one] >= size[other] else (other, one)
                parents[gone], size[kept] = kept, size[kept] + size[gone]
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        return roots
