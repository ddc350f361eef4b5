"""Texts as numbers, and pairs of numbers as matrices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import heapreplace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Indexes = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]

_BLOCK = 20_000
_SEARCHED = 1_000_000

DENSE_CELLS = 100_000
"""Up to so many cells, as in a look-up, a plain array is quicker: a sparse one has high fixed costs."""


def numbering() -> dict[str, int]:
    """Gives each text that is looked up the next free number, from 0."""
    return defaultdict(count().__next__)


def numbered(texts: Iterable[str]) -> Indexes:
    """A number for each text, and 0 for the empty one."""
    numbers = defaultdict(count(1).__next__, {"": 0})
    return np.fromiter(map(numbers.__getitem__, texts), np.int64)


def incidence(rows: Sequence[int] | Indexes, columns: Sequence[int] | Indexes, shape: tuple[int, int]) -> csr_array:
    """The 0/1 matrix with a 1 at each pair, however often it is given."""
    pairs = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.ones(len(rows), bool), pairs), shape=shape).astype(np.int32)


def mask(numbers: Iterable[int], size: int) -> Mask:
    marked = np.zeros(size, bool)
    marked[np.fromiter(numbers, np.int64)] = True
    return marked


def distinct(numbers: Indexes) -> Indexes:
    """Ascending. Several times as quick as `np.unique`, which hashes first."""
    ordered = np.sort(numbers)
    return np.asarray(ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0])


def places_among(ascending: Indexes, keys: Indexes) -> Indexes:
    """The place of each key, or -1."""
    places = np.full(len(keys), -1, np.int32)
    for block in blocks(len(keys), _SEARCHED) if len(ascending) else ():
        order = np.argsort(keys[block])  # In a large array, searching in order is many times as quick.
        found = np.searchsorted(ascending, keys[block][order]) % len(ascending)
        places[block][order] = np.where(ascending[found] == keys[block][order], found, -1)
    return places


def renumbered(matrix: csr_array, keys: Indexes, wanted: Indexes) -> csr_array:
    """The 0/1 matrix whose columns have these `keys`, with the ascending `wanted` ones as its columns instead."""
    entries = matrix.tocoo()
    columns = places_among(wanted, keys)[entries.col]
    return incidence(entries.row[columns >= 0], columns[columns >= 0], (matrix.shape[0], len(wanted)))


def unit_rows(matrix: csr_array, weights: Floats) -> csr_array:
    """A 0/1 matrix with these weights for its columns, and rows of length 1."""
    rows, values = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr)), weights[matrix.indices]
    values = values / np.sqrt(np.bincount(rows, values**2))[rows]
    return csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def dealt(sizes: Indexes, count: int) -> Indexes:
    """For each size, one of so many piles. The largest goes first, and each to the pile that is smallest so far.

    >>> dealt(np.array([2, 5, 3, 1]), 2).tolist()
    [1, 0, 1, 0]
    """
    piles, loads = np.zeros(len(sizes), np.int64), [(0, pile) for pile in range(count)]
    for at in np.argsort(-sizes, kind="stable"):
        load, piles[at] = loads[0]
        heapreplace(loads, (load + int(sizes[at]), int(piles[at])))
    return piles


def ranges(starts: Indexes, counts: Indexes) -> Indexes:
    """
    >>> ranges(np.array([7, 2]), np.array([2, 3])).tolist()
    [7, 8, 2, 3, 4]
    """
    return np.asarray(np.repeat(starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum()))


def ranks(groups: Indexes, *values: Floats | Indexes) -> Indexes:
    """The place of each value among those of its group, the lowest first. Further values break ties.

    >>> ranks(np.array([7, 2, 7]), np.array([0.5, 0.9, 0.1])).tolist()
    [1, 0, 0]
    """
    order, places = np.lexsort((*reversed(values), groups)), np.zeros(len(groups), np.int64)
    places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return places


def extremes(groups: Indexes, numbers: Indexes, size: int) -> tuple[Indexes, Indexes]:
    """The lowest and the highest of each group's numbers. Those of an empty group lie beyond any number."""
    lowest, highest = np.full(size, np.iinfo(np.int64).max), np.full(size, -1)
    np.minimum.at(lowest, groups, numbers)
    np.maximum.at(highest, groups, numbers)
    return lowest, highest


def blocks(length: int, size: int = _BLOCK) -> Iterator[slice]:
    """Cuts work on many pairs into pieces that bound its memory. There is always one piece."""
    return (slice(start, start + size) for start in range(0, max(length, 1), size))


def pair_products(matrix: csr_array, first: Indexes, second: Indexes, at_once: int = _BLOCK) -> Floats:
    """The dot product of each pair of rows."""
    if max(len(first), matrix.shape[0]) * matrix.shape[1] <= DENSE_CELLS:
        rows = matrix.toarray()
        return np.asarray((rows[first] * rows[second]).sum(axis=1), float)
    sums = [matrix[first[part]].multiply(matrix[second[part]]).sum(axis=1) for part in blocks(len(first), at_once)]
    return np.concatenate(sums, dtype=float)
