"""A signal is one finding of a comparison. Each is kept in a byte, in which 0 stands for missing."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from raf.arrays import Floats, Indexes, Mask

MISSING = 0
STEPS = 31
"""The highest value of a signal."""

Bytes = NDArray[np.uint8]

Measurements = Mapping[str, Bytes]
"""By the name of a signal, its value for each pair."""


class Scale(NamedTuple):
    """A number. Beyond its range it counts as the nearer end."""

    name: str
    low: float = 0
    high: float = 1
    direction: Literal[-1, 0, 1] = 0
    """1 if more can only speak for a match, and -1 if only against. That keeps a data set's quirks out."""

    def encode(self, values: Floats) -> Bytes:
        inside = np.minimum(np.maximum(values, self.low), self.high)
        return _as_bytes(np.rint((inside - self.low) * ((STEPS - 1) / (self.high - self.low))))

    def decode(self, step: int) -> float:
        return self.low + (step - 1) * (self.high - self.low) / (STEPS - 1)


class Outcomes(NamedTuple):
    """One of a few outcomes, by its index."""

    name: str
    labels: tuple[str, ...]
    conflicts: tuple[str, ...] = ()
    """Those of the labels that may rule a match out, whatever else speaks for it."""
    is_of_variants: bool = False
    """Whether they rule out only one product, and not one model."""

    def encode(self, values: Floats) -> Bytes:
        return _as_bytes(values)

    def is_any(self, measured: Measurements, *labels: str) -> Mask:
        is_wanted = np.zeros(STEPS + 1, bool)
        is_wanted[[self.labels.index(label) + 1 for label in labels]] = True
        return is_wanted[measured[self.name]]


Signal = Scale | Outcomes


def _as_bytes(steps: Floats) -> Bytes:
    """They count from 0. `fmax` passes over NaN, which so becomes missing."""
    return np.asarray(np.fmax(steps + 1, MISSING), np.uint8)


def rows_of(measured: Measurements, rows: Mask | Indexes | slice) -> Measurements:
    return {name: values[rows] for name, values in measured.items()}


def joined(parts: Sequence[Measurements]) -> Measurements:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
