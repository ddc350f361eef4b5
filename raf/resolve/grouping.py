"""Scored pairs to groups, by average linkage under constraints.

Connected components would let one wrong pair fuse two groups. Here two groups join only if the pairs between them
are likely on average, the likeliest groups first.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from raf.arrays import Floats, Indexes, Mask

PARTNERS_EXPECTED = 5
"""Each offer of a group should have been compared with so many of a larger one. Any fewer count as no match."""

LEAST_REPEATS = 0.1
"""Any site may list a product twice, so none that two groups share lowers their odds by more than this factor."""

Pair = tuple[int, int]


class Constraints(NamedTuple):
    """Offers are known by their number."""

    must: Sequence[Pair] = ()
    cannot: Sequence[Pair] = ()
    exclusive: Mapping[int, frozenset[str]] = {}
    """No two offers of a group may have one of these in common: two variants of one page, two rows of a master."""
    barcodes: Mapping[int, frozenset[str]] = {}
    """Two groups that both have some must share one."""
    joined: Sequence[Pair] = ()
    """Like `must`, but their groups form first and then merge whole, so that neither loses an offer to the merger."""
    kept: Sequence[Pair] = ()
    """Links that stay whatever their probability and barcodes. The later ones yield to `cannot` and `exclusive`."""
    sites: Sequence[tuple[str, float]] = ()
    """Of each offer, with the share of its offers that the site lists twice. See `_Groups.doubt`."""
    ties: Mask | None = None
    """For each scored pair, whether it is unlikely only because another offer of a shop fits as well."""


class Grouping(NamedTuple):
    labels: Indexes
    """For each offer, the number of one offer of its group."""
    joins: list[int]
    """For each time that two groups joined, the likeliest of the pairs between them, by its place."""
    kept: list[Pair]
    """Those of the links to keep that did not yield."""


class _Between(Struct, gc=False):
    """The scored pairs between two groups."""

    total: float
    count: int
    best: tuple[float, int]
    tied_total: float
    tied_count: int

    def add(self, other: "_Between") -> None:
        self.total, self.count, self.best = (
            self.total + other.total,
            self.count + other.count,
            max(self.best, other.best),
        )
        self.tied_total, self.tied_count = self.tied_total + other.tied_total, self.tied_count + other.tied_count


def group(
    size: int, first: Indexes, second: Indexes, probabilities: Floats, least: float, constraints: Constraints
) -> Grouping:
    groups = _Groups(size, constraints)
    kept = [pair for pair in constraints.kept if groups.keep(*pair)]
    ties = np.zeros(len(first), bool) if constraints.ties is None else constraints.ties
    joins = _link(groups, first, second, probabilities, ties, least)
    if constraints.joined:
        # The groups are built again around the joined pairs. Only a link that `cannot` or `exclusive` forbids is lost.
        groups = _Groups(size, constraints._replace(must=[*constraints.must, *constraints.joined]))
        kept = [pair for pair in kept if groups.keep(*pair)]
        joins = [place for place in joins if groups.keep(int(first[place]), int(second[place]))]
    return Grouping(groups.labels(), joins, kept)


def doubted(probability: float, doubt: float) -> float:
    """With its odds multiplied by `doubt`."""
    lowered = probability * doubt
    return probability if lowered == probability else lowered / (lowered + 1 - probability)


def _link(
    groups: "_Groups", first: Indexes, second: Indexes, probabilities: Floats, ties: Mask, least: float
) -> list[int]:
    roots, size = groups.labels(), len(groups.sizes)
    first, second = roots[first], roots[second]
    is_likely = probabilities >= least
    graph = csr_array((np.ones(is_likely.sum(), bool), (first[is_likely], second[is_likely])), (size, size))
    components = connected_components(graph, directed=False)[1]
    places = np.flatnonzero((components[first] == components[second]) & (first != second))
    places = places[np.argsort(components[first[places]], kind="stable")]
    joins = []
    for own in np.split(places, np.flatnonzero(np.diff(components[first[places]])) + 1):
        edges = zip(
            *(column[own].tolist() for column in (first, second, probabilities, ties)), own.tolist(), strict=True
        )
        joins += _link_component(groups, edges, least)
    return joins


def _link_component(groups: "_Groups", edges: Iterable[tuple[int, int, float, bool, int]], least: float) -> list[int]:
    between: dict[int, dict[int, _Between]] = defaultdict(dict)

    def add(one: int, other: int, new: _Between) -> None:
        if known := between[one].get(other):
            known.add(new)
        else:
            between[one][other] = between[other][one] = new

    def strength(one: int, other: int) -> float:
        """A few pairs do not speak for two large groups."""
        pairs = between[one][other]
        smaller, larger = sorted((groups.sizes[one], groups.sizes[other]))
        total, count = pairs.total, max(pairs.count, smaller * min(larger, PARTNERS_EXPECTED))
        if 0 < pairs.tied_count < count and groups.share_barcode(one, other):  # It settles the ties.
            total, count = total - pairs.tied_total, count - pairs.tied_count
        mean = total / count
        if mean < least or larger == 1:  # The probability of a single pair has weighed its sites already.
            return mean
        return doubted(mean, groups.doubt(one, other))

    for one, other, probability, is_tie, place in edges:
        add(one, other, _Between(probability, 1, (probability, -place), probability * is_tie, is_tie))
    heap = [(-value, a, b) for a in between for b in between[a] if a < b and (value := strength(a, b)) >= least]
    heapify(heap)
    joins = []
    while heap and len(between) > 1:
        negated, one, other = heappop(heap)
        if other not in between.get(one, ()) or (value := strength(one, other)) < least:
            continue
        if value < -negated:  # One of the groups has grown since.
            heappush(heap, (-value, one, other))
        elif groups.may_join(one, other):
            joins.append(-between[one][other].best[1])
            had = {own: groups.barcode_count(own) for own in (one, other)}
            kept = groups.merge(one, other)
            moved, has_new_barcode = between.pop(gone := one + other - kept), groups.barcode_count(kept) > had[kept]
            for neighbour, pairs in moved.items():
                del between[neighbour][gone]
                if neighbour != kept:
                    add(kept, neighbour, pairs)
            # A new barcode may lift the doubt about any neighbour. Else only those with new pairs can gain.
            for neighbour in between[kept] if has_new_barcode else moved:
                if neighbour != kept and (value := strength(kept, neighbour)) >= least:
                    heappush(heap, (-value, kept, neighbour))
    return joins


class _Groups:
    """Disjoint sets of offers, each known by its root, with what the constraints say of each."""

    def __init__(self, size: int, constraints: Constraints) -> None:
        self._parents, self.sizes = list(range(size)), [1] * size
        self._barcodes = {offer: set(own) for offer, own in constraints.barcodes.items()}
        self._sites = [{site: max(repeats, LEAST_REPEATS)} for site, repeats in constraints.sites]
        self._exclusive: dict[int, set[object]] = defaultdict(set)
        for offer, marks in constraints.exclusive.items():
            self._exclusive[offer].update(marks)
        for pair in constraints.cannot:
            for offer in pair:
                self._exclusive[offer].add(pair)
        for one, other in constraints.must:
            self.merge(self.root(one), self.root(other))

    def root(self, offer: int) -> int:
        while self._parents[offer] != offer:
            offer = self._parents[offer]
        return offer

    def labels(self) -> Indexes:
        return np.fromiter(map(self.root, range(len(self.sizes))), np.int64, len(self.sizes))

    def barcode_count(self, root: int) -> int:
        return len(self._barcodes.get(root, ()))

    def share_barcode(self, one: int, other: int) -> bool:
        return not self._barcodes.get(one, set()).isdisjoint(self._barcodes.get(other, ()))

    def may_join(self, one: int, other: int) -> bool:
        barcodes, others = self._barcodes.get(one), self._barcodes.get(other)
        if barcodes and others and barcodes.isdisjoint(others):
            return False
        return not self._exclude_each_other(one, other)

    def doubt(self, one: int, other: int) -> float:
        """A factor for the odds of one product: each site that has offers in both groups would list it twice."""
        if not self._sites or self.share_barcode(one, other):
            return 1.0
        fewer, more = sorted((self._sites[one], self._sites[other]), key=len)
        return prod(repeats for site, repeats in fewer.items() if site in more)

    def keep(self, offer: int, partner: int) -> bool:
        """Put two offers in one group, even against their barcodes, and say whether that was allowed."""
        one, other = self.root(offer), self.root(partner)
        if one != other and self._exclude_each_other(one, other):
            return False
        self.merge(one, other)
        return True

    def _exclude_each_other(self, one: int, other: int) -> bool:
        return one in self._exclusive and not self._exclusive[one].isdisjoint(self._exclusive.get(other, ()))

    def merge(self, one: int, other: int) -> int:
        """Gives the root that remains."""
        kept, gone = (one, other) if self.sizes[one] >= self.sizes[other] else (other, one)
        if kept != gone:
            self._parents[gone] = kept
            self.sizes[kept] += self.sizes[gone]
            if self._sites:
                self._sites[kept].update(self._sites[gone])
            if gone in self._barcodes:
                self._barcodes.setdefault(kept, set()).update(self._barcodes.pop(gone))
            if gone in self._exclusive:
                self._exclusive[kept].update(self._exclusive.pop(gone))
        return kept
