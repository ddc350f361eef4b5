"""Arrow tables, in which steps hand on what has a row for each page."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar

import msgspec
import numpy as np
import pyarrow
from numpy.typing import NDArray

T = TypeVar("T")


def texts(values: Iterable[str]) -> pyarrow.Array:
    return pyarrow.array(values, pyarrow.string())


def encoded(values: Iterable[object]) -> pyarrow.Array:
    """Nested records as a column of msgpack. They are only moved about, and Arrow is slow to make objects of them."""
    return pyarrow.array(map(msgspec.msgpack.encode, values), pyarrow.binary())


def decoded(column: pyarrow.ChunkedArray, kind: type[T]) -> list[T]:
    return list(map(msgspec.msgpack.Decoder(kind).decode, column.to_numpy()))


def joined_columns(tables: Iterable[pyarrow.Table], *names: str) -> list[NDArray[Any]]:
    """Of at least one table."""
    parts = ([table[name].to_numpy().copy() for name in names] for table in tables)
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def split_by(tables: Iterable[pyarrow.Table], name: str) -> Iterator[tuple[int, pyarrow.Table]]:
    """A table for each value of a column of numbers, by which the rows are ordered."""

    def runs(table: pyarrow.Table) -> Iterator[tuple[int, pyarrow.Table]]:
        values, starts, sizes = np.unique(table[name].to_numpy(), return_index=True, return_counts=True)
        return zip(values.tolist(), map(table.slice, starts, sizes), strict=True)

    for value, same in groupby((run for table in tables for run in runs(table)), itemgetter(0)):
        yield value, pyarrow.concat_tables([table for _, table in same])


def rows(table: pyarrow.Table, numbers: Sequence[int] | NDArray[Any]) -> pyarrow.Table:
    return table.take(np.asarray(numbers, np.int64))
