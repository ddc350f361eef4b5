"""Groups of pages that only grow."""

from array import array
from copy import copy

from raf.resolve.ledger import Ledger
from raf.resolve.profiles import Profile, Profiler
from raf.resolve.result import EvidenceKind


class Partition:
    """Each part is known by one of its pages, its root. Roots are asked for far more often than parts are merged."""

    def __init__(self, size: int) -> None:
        self.roots = array("i", range(size))
        """For each page."""
        self._sizes = array("i", [1]) * size
        self._next = copy(self.roots)
        """The pages of a part form a ring."""

    def copy(self) -> "Partition":
        twin = Partition(0)
        twin.roots, twin._sizes, twin._next = copy(self.roots), copy(self._sizes), copy(self._next)
        return twin

    def size(self, page: int) -> int:
        return self._sizes[self.roots[page]]

    def labels(self) -> list[str]:
        """For each page, a name of its part."""
        names = {root: str(root) for root in set(self.roots)}
        return list(map(names.__getitem__, self.roots))

    def merge(self, page: int, other: int) -> bool:
        """Whether the pages were in two parts. The smaller one takes the other's root, so pages seldom change it."""
        roots, sizes, following = self.roots, self._sizes, self._next
        small, large = roots[page], roots[other]
        if small == large:
            return False
        if sizes[small] > sizes[large]:
            small, large = large, small
        member = small
        while roots[member] != large:
            roots[member] = large
            member = following[member]
        following[small], following[large] = following[large], following[small]
        sizes[large] += sizes[small]
        return True


class Products(Partition):
    """Each with its profile, and with the evidence that made it."""

    def __init__(self, size: int, profiler: Profiler, ledger: Ledger) -> None:
        super().__init__(size)
        self._profiler, self.ledger = profiler, ledger
        self._profiles: list[Profile | None] = [None] * size
        """By root. A page gets its own only when it is compared, which is mostly just before it joins a group."""

    def profile(self, page: int) -> Profile:
        root = self.roots[page]
        if (profile := self._profiles[root]) is None:
            profile = self._profiles[root] = self._profiler.profile(root)
        return profile

    def join(self, kind: EvidenceKind, page: int, other: int, value: str, weight: float) -> None:
        first, second = self.roots[page], self.roots[other]
        one, two = self.profile(page), self.profile(other)
        if self.merge(page, other):
            if self.roots[page] == first:
                one.absorb(two)
                self._profiles[second] = None
            else:
                two.absorb(one)
                self._profiles[first] = None
            self.ledger.join("product", kind, page, other, value, weight)
