"""What the steps of the method hand to each other."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar, cast

import pyarrow

from raf import engine

T = TypeVar("T")


class State:
    """Values by name, in this process's memory. A job keeps them in its store instead: see `raf.pipeline.state`."""

    def __init__(self, spill_folder: Path | None = None) -> None:
        self._values: dict[str, object] = {}
        self._spill_folder = spill_folder

    def put(self, name: str, value: object) -> None:
        self._values[name] = value

    def get(self, name: str, kind: type[T]) -> T:
        return cast(T, self._values[name])

    def has(self, name: str) -> bool:
        return name in self._values

    def table(self, name: str) -> pyarrow.Table:
        return self.get(name, pyarrow.Table)

    def ordered(self, tables: Iterable[pyarrow.Table], *columns: str) -> Iterator[pyarrow.Table]:
        return engine.ordered(tables, columns, self._spill_folder)

    def summed(self, tables: Iterable[pyarrow.Table]) -> Iterator[pyarrow.Table]:
        return engine.summed(tables, self._spill_folder)
