"""Groups of pages that only grow, each with what its pages say about the product, and the evidence that made it."""

from collections import defaultdict
from collections.abc import Sequence
from sys import intern

from msgspec import Struct

from raf.resolve.items import Item
from raf.resolve.result import Evidence, EvidenceKind, Level

MOST_CONFLICTS = 3
"""Reasons against other links that are recorded for a page."""

NOTHING: frozenset[str] = frozenset()


class Profile(Struct, gc=False):
    """What the pages of a group say, together."""

    size: int
    brands: frozenset[str]
    names: frozenset[str]
    gtins: frozenset[str]
    parts: frozenset[str]
    colours: frozenset[str]
    sites: frozenset[str]
    variant_groups: frozenset[str]
    communities: frozenset[int]
    apart: frozenset[int] = frozenset()
    """Pages that a reviewer set apart from one of these."""
    watched: frozenset[int] = frozenset()
    """Those of these pages that a reviewer set apart from another."""

    def absorb(self, other: "Profile") -> None:
        self.size += other.size
        for field in self.__struct_fields__[1:]:
            own, added = getattr(self, field), getattr(other, field)
            if not added <= own:
                setattr(self, field, own | added if own else added)


class Ledger:
    """The evidence of each page."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._conflicts = bytearray(len(items))
        self.entries: dict[int, list[Evidence]] = defaultdict(list)

    def join(self, level: Level, kind: EvidenceKind, page: int, other: int, value: str, weight: float) -> None:
        """The other page gets the entry too if it has none yet, so that no page of a group is without a reason."""
        self.entries[page].append(Evidence(level, True, kind, self._items[other].ref, value, weight))
        if not any(entry.joins and entry.level == level for entry in self.entries[other]):
            self.entries[other].append(Evidence(level, True, kind, self._items[page].ref, value, weight))

    def part(self, level: Level, kind: EvidenceKind, page: int, other: int, reason: str) -> None:
        if self._conflicts[page] < MOST_CONFLICTS:
            entry = Evidence(level, False, kind, self._items[other].ref, reason, 0.0)
            if entry not in self.entries[page]:
                self.entries[page].append(entry)
                self._conflicts[page] += 1


class Partition:
    """Union-find over page numbers."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))

    def find(self, page: int) -> int:
        parents = self._parents
        while parents[page] != page:
            parents[page] = parents[parents[page]]
            page = parents[page]
        return page

    def labels(self) -> list[str]:
        """For each page, a name of its part."""
        return [intern(str(self.find(page))) for page in range(len(self._parents))]

    def attach(self, root: int, to: int) -> None:
        self._parents[root] = to


class Products(Partition):
    def __init__(self, profiles: list[Profile], ledger: Ledger) -> None:
        super().__init__(len(profiles))
        self._profiles, self.ledger = profiles, ledger

    def profile(self, page: int) -> Profile:
        return self._profiles[self.find(page)]

    def join(self, kind: EvidenceKind, page: int, other: int, value: str, weight: float) -> None:
        small, large = sorted((self.find(page), self.find(other)), key=lambda root: self._profiles[root].size)
        if small != large:
            self._profiles[large].absorb(self._profiles[small])
            self._profiles[small] = self._profiles[large]
            self.attach(small, large)
            self.ledger.join("product", kind, page, other, value, weight)
