"""Finding the separator and the header of a table, for every kind of file that RAF reads."""

from collections.abc import Callable, Iterator
from statistics import median_low
from typing import NamedTuple, Protocol

from raf.tabular.rows import Line

HEADER_WITHIN = 5
"""The header is among the first rows that are as full as the others. Further down, a known name is a value."""


class Sheet(Protocol):
    """A CSV file, or a sheet of a workbook."""

    separators: tuple[str, ...]

    def top(self, separator: str) -> list[Line]:
        """The first rows. It can be asked for with each separator."""

    def lines(self, separator: str) -> Iterator[Line]:
        """All rows, once."""


class Table(NamedTuple):
    sheet: Sheet
    separator: str
    header: Line | None
    """None if no row names a known column."""

    @property
    def top(self) -> list[Line]:
        return self.sheet.top(self.separator)

    @property
    def first_full_row(self) -> Line | None:
        """What stands above it is a title."""
        return next(iter(_full_rows(self.top)), None)

    def lines(self) -> Iterator[Line]:
        return self.sheet.lines(self.separator)

    def below(self, header: Line) -> Iterator[Line]:
        """Files that were joined end to end repeat their header."""
        return (line for line in self.lines() if line.number > header.number and line.cells != header.cells)


def find_table(sheet: Sheet, is_known: Callable[[str], bool]) -> Table:
    """The separator and the row that give most known column names, and then the most rows of one width."""

    def known(line: Line | None) -> int:
        return sum(map(is_known, set(line.cells))) if line else 0

    def with_best_header(separator: str) -> Table:
        top = sheet.top(separator)
        last = _full_rows(top)[HEADER_WITHIN - 1 : HEADER_WITHIN]
        candidates = [line for line in top if known(line) and not (last and line.number > last[0].number)]
        return Table(sheet, separator, max(candidates, key=known, default=None))

    def fit(table: Table) -> tuple[int, ...]:
        widths = [len(line.cells) for line in table.top if len(line.cells) > 1]
        width = max(widths, key=widths.count, default=0)
        if table.header is None:
            return 0, widths.count(width), width
        return known(table.header), len(table.header.cells), -table.header.number

    return max(map(with_best_header, sheet.separators), key=fit)


def _full_rows(lines: list[Line]) -> list[Line]:
    usual = max(2, median_low([line.filled for line in lines] or [0]))
    return [line for line in lines if line.filled >= usual]
