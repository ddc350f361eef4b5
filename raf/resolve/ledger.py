"""The evidence that joined each page to others, or kept it from them."""

from collections.abc import Sequence

from raf.discover.identified import IdentifiedPage
from raf.resolve.result import Evidence, EvidenceKind, Level

MOST_CONFLICTS = 3
"""Reasons against other links that are recorded for a page."""


class Ledger:
    def __init__(self, items: Sequence[IdentifiedPage]) -> None:
        self._items = items
        self._conflicts = bytearray(len(items))
        self._has_reason = {"product": bytearray(len(items)), "model": bytearray(len(items))}
        self.entries: list[tuple[Evidence, ...]] = [()] * len(items)

    def join(self, level: Level, kind: EvidenceKind, page: int, other: int, value: str, weight: float) -> None:
        """The other page gets the entry too if it has none yet, so that no page of a group is without a reason."""
        has_reason = self._has_reason[level]
        self.entries[page] += (Evidence(level, True, kind, self._items[other].ref, value, weight),)
        if not has_reason[other]:
            self.entries[other] += (Evidence(level, True, kind, self._items[page].ref, value, weight),)
        has_reason[page] = has_reason[other] = True

    def part(self, level: Level, kind: EvidenceKind, page: int, other: int, reason: str) -> None:
        if self._conflicts[page] < MOST_CONFLICTS:
            entry = Evidence(level, False, kind, self._items[other].ref, reason, 0.0)
            if entry not in self.entries[page]:
                self.entries[page] += (entry,)
                self._conflicts[page] += 1
