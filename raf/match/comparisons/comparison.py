"""What a comparison is."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from raf.arrays import Floats
from raf.match.signals import Measurements, Signal

T = TypeVar("T")


class Comparison(NamedTuple, Generic[T]):
    """One named way to compare two offers. It knows no category, and has no say in what its findings are worth."""

    name: str
    signals: tuple[Signal, ...]
    measure: Callable[[T], Sequence[Floats]]
    """The values of each signal, for many pairs at once."""


def signals_of(comparisons: Iterable[Comparison[T]]) -> tuple[Signal, ...]:
    return tuple(signal for comparison in comparisons for signal in comparison.signals)


def measure(comparisons: Iterable[Comparison[T]], pairs: T) -> Measurements:
    return {
        signal.name: signal.encode(values)
        for comparison in comparisons
        for signal, values in zip(comparison.signals, comparison.measure(pairs), strict=True)
    }
