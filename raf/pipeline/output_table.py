"""A table of a job's result, whatever its file format."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from raf.tabular.write import Row


class OutputTable(NamedTuple):
    columns: Mapping[str, type]
    rows: Iterable[Row]
    """They are read as they are asked for, once."""


def columns_of(names: str, **types: type) -> dict[str, type]:
    """Text, unless `types` says otherwise."""
    return {name: types.get(name, str) for name in names.split()}


def rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 3)
