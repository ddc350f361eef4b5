"""How the method has long work done in pieces, without knowing by which processes."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, Protocol, TypeVar

from raf.arrays import blocks
from raf.meter import Meter, unmetered

T = TypeVar("T")
R = TypeVar("R")


class Spread(Protocol):
    """Like `map`. Items and results may be copied between processes, and the function must change nothing."""

    def __call__(self, function: Callable[[T], R], items: Iterable[T], /) -> Iterator[R]: ...


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def in_this_process(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    return map(function, items)


class Work(NamedTuple):
    meter: Meter = unmetered
    spread: Spread = in_this_process

    def in_blocks(self, function: Callable[[slice], R], length: int, step: str) -> list[R]:
        """The result for each of the `blocks`. The first is done here, so that workers start with what it cached."""
        first, *rest = blocks(length)
        self.meter(step, 0, length)
        results = [function(first)]
        for block, result in zip(rest, self.spread(function, rest), strict=True):
            self.meter(step, block.start, length)
            results.append(result)
        self.meter(step, length, length)
        return results


ALONE = Work()
"""In this process, and telling nobody."""
