"""Pages come site by site, and are fused product by product. In between they wait in a temporary file."""

import os
from array import array
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec
import numpy as np
from msgspec.structs import replace

from raf.catalog.features import stable_hash
from raf.catalog.fields import LinkedPage
from raf.catalog.sampling import Member
from raf.resolve.result import Level

_decode = msgspec.msgpack.Decoder(LinkedPage).decode


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._ends = array("q", [0])
        self._sites: list[str] = []
        self._statements = array("q")
        self._numbers: dict[Level, dict[str, int]] = {"product": {}, "model": {}}
        self._groups: dict[Level, array[int]] = {"product": array("q"), "model": array("q")}

    def add_site(self, site: str, pages: Iterable[LinkedPage]) -> Iterator[LinkedPage]:
        """Keeps the pages as they pass through."""
        for link, page in pages:
            self._ends.append(
                self._ends[-1] + self._file.write(msgspec.msgpack.encode((replace(link, evidence=()), page)))
            )
            self._sites.append(site)
            self._statements.append(len(page.specifications))
            for level, numbers in self._numbers.items():
                self._groups[level].append(numbers.setdefault(getattr(link, level), len(numbers)))
            yield link, page
        self._file.flush()

    def read(self, positions: Iterable[int]) -> list[LinkedPage]:
        ends, file = self._ends, self._file.fileno()
        return [_decode(os.pread(file, ends[position + 1] - ends[position], ends[position])) for position in positions]

    def groups(self, level: Level) -> Iterator[list[int]]:
        """The positions of each product or model, in the order of their first pages."""
        return self._positions(level, range(len(self._numbers[level])))

    def shuffled_groups(self, level: Level) -> Iterator[list[Member]]:
        order = sorted(range(len(self._numbers[level])), key=lambda number: stable_hash(str(number)))
        for positions in self._positions(level, order):
            yield [Member(position, self._sites[position], self._statements[position]) for position in positions]

    def _positions(self, level: Level, numbers: Iterable[int]) -> Iterator[list[int]]:
        groups = np.array(self._groups[level], np.int64)
        by_group, starts = np.argsort(groups, kind="stable"), np.cumsum([0, *np.bincount(groups)])
        return (by_group[starts[number] : starts[number + 1]].tolist() for number in numbers)
