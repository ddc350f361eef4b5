"""What to expect of an extractor before other sites have judged its values."""

from collections.abc import Sequence

import numpy as np

from raf.arrays import Floats, Mask, numbered
from raf.discover.chance import FEW_VALUES, Chance
from raf.discover.extractors import Extractor
from raf.discover.reinforcement import BELIEVED

VOUCHING_COVERAGE = 0.3
"""The share of its source's pages on which an extractor must work, to vouch for others."""

SILENT_VOTE = 0.5
"""How much an extractor counts against its label if no other site prints its values."""


class Prior:
    """What to expect of an extractor that few other sites can judge: what its label stands for on other sources."""

    def __init__(self, extractors: Sequence[Extractor], vouching: Floats, is_compared: Mask) -> None:
        self._label_names = [extractor.place.label for extractor in extractors]
        self._labels = numbered(self._label_names)
        size = np.array([min(1, extractor.size / FEW_VALUES) for extractor in extractors])
        # Values that no other site prints speak against their label, though less than values that clash.
        self._votes = vouching * size * (self._labels > 0) * np.where(is_compared, 1, SILENT_VOTE)
        self._yes = self._votes * is_compared
        self._is_valid = np.array([not extractor.flaw for extractor in extractors], bool)
        # Titles were judged when they were read.
        self._is_evident = np.array([e.place.kind == "title" or e.chance == Chance.GTIN for e in extractors], bool)

    def expect(self, beliefs: Floats) -> Floats:
        by_label = self._label_beliefs(beliefs, leave_out=1)
        expected: Floats = np.where(self._is_evident, 1, by_label) * self._is_valid
        return expected

    def trusted_labels(self, beliefs: Floats) -> frozenset[str]:
        trusted = np.flatnonzero(self._label_beliefs(beliefs, leave_out=0) > BELIEVED)
        return frozenset(self._label_names[number] for number in trusted)

    def _label_beliefs(self, beliefs: Floats, leave_out: int) -> Floats:
        def total(values: Floats) -> Floats:
            return np.bincount(self._labels, values)[self._labels] - leave_out * values

        return total(self._yes * beliefs) / (total(self._votes) + SILENT_VOTE)


def can_vouch(extractor: Extractor) -> float:
    """1 for a valid extractor that works on much of its source, or else 0. Rare oddities of copied feeds agree too."""
    return float(not extractor.flaw and (extractor.place.kind == "title" or extractor.coverage >= VOUCHING_COVERAGE))
