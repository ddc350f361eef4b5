"""Long work in pieces."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def batched_by_size(sizes: Mapping[T, int], most: int, most_items: int | None = None) -> Iterator[list[T]]:
    """The items in order, in batches whose sizes add up to at `most`. A larger item comes alone."""
    batch: list[T] = []
    total = 0
    for item, size in sizes.items():
        if batch and (len(batch) == most_items or total + size > most):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
    if batch:
        yield batch
