"""The rows of a CSV file whose encoding and separator nobody has stated."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from raf.tabular.cells import read_cell
from raf.tabular.streams import MEBIBYTE, open_text

MAX_ROW_BYTES = 16 * MEBIBYTE
MAX_ROW_CELLS = 500_000
"""A row may hold a whole page, so it has a page's limits."""
TOP_ROWS = 50
"""The header is looked for among this many rows that are not empty."""
MAX_EMPTY_ROWS = 1 << 20
"""In a run. A spreadsheet may save all the rows that it has room for, but no more."""


class Line(NamedTuple):
    """A row that is not empty. Its cells are trimmed and unescaped."""

    number: int
    """Of the line in the file on which it starts."""
    cells: list[str]
    fault: str = ""
    """Why it has no cells."""
    is_ragged: bool = False
    """It may be longer than the header: in a workbook no separator can have split a cell."""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def too_long(self) -> bool:
        return self.fault == _TOO_LONG

    def problem_under(self, header: "Line") -> str:
        if not self.is_ragged and any(self.cells[len(header.cells) :]):
            return f"{len(self.cells)} cells under {len(header.cells)} columns: quote a cell that holds the separator"
        return self.fault


_SELDOM_QUOTED = ("\t", "|")
"""Programs that write these separators mostly leave a quote in a cell as it is."""
_CODE_FENCE = "```"
_TOO_LONG = f"the row has more than {MAX_ROW_BYTES // MEBIBYTE} MiB or {MAX_ROW_CELLS:,} cells"


class CsvSheet:
    """A CSV stream. Its top can be tried with each separator, and then all of it is read once."""

    separators: tuple[str, ...] = (",", ";", "\t", "|")

    def __init__(self, stream: IO[bytes]) -> None:
        self._rest = _text_lines(open_text(stream))
        self._top: list[str] = []
        self._tops: dict[str, list[Line]] = {}
        size = 0
        for line in self._rest:
            self._top.append(line)
            size += len(line)
            if size > MEBIBYTE // 4 and len(self._top) > 2:
                break

    def top(self, separator: str) -> list[Line]:
        if separator not in self._tops:
            self._tops[separator] = list(islice(_parse(self._top, separator), TOP_ROWS))
        return self._tops[separator]

    def lines(self, separator: str) -> Iterator[Line]:
        return _parse(chain(self._top, self._rest), separator)


def too_many_empty_rows(number: int) -> Line:
    return Line(number, [], f"more than {MAX_EMPTY_ROWS:,} empty rows start here, so the rest was not read")


def _text_lines(text: IO[str]) -> Iterator[str]:
    """Of a line past the limit, only the start."""
    while line := text.readline(MAX_ROW_BYTES + 1):
        yield line.removeprefix("\ufeff")
        while line and not line.endswith(("\n", "\r")):
            line = text.readline(MEBIBYTE)


class _RowTooLong(Exception):
    pass


class _Feeder:
    """Hands lines to `csv.reader`, and stops a row that outgrows the limit, over however many lines."""

    def __init__(self, lines: Iterable[str], separator: str) -> None:
        self._lines = iter(lines)
        self._separator = separator
        self._again: deque[str] = deque()
        self.count = self._row_size = 0
        self.row: list[str] = []
        """The lines of the row in hand."""

    def start_row(self) -> None:
        self.row, self._row_size = [], 0

    def keep_to_first_line(self) -> None:
        """The row's other lines are handed out again."""
        self._again.extendleft(reversed(self.row[1:]))
        self.count -= len(self.row) - 1

    def __iter__(self) -> "_Feeder":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else next(self._lines)
        self.count += 1
        self.row.append(line)
        self._row_size += len(line)
        if self._row_size > MAX_ROW_BYTES or line.count(self._separator) > MAX_ROW_CELLS:
            raise _RowTooLong
        return line


def _parse(lines: Iterable[str], separator: str) -> Iterator[Line]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    feeder = _Feeder(lines, separator)
    reader = csv.reader(feeder, delimiter=separator, skipinitialspace=True, strict=True)
    last_filled = width = 0
    while feeder.count - last_filled <= MAX_EMPTY_ROWS:
        number = feeder.count + 1
        feeder.start_row()
        try:
            cells = list(map(read_cell, next(reader)))
        except StopIteration:
            return
        except _RowTooLong:
            yield Line(number, [], _TOO_LONG)
        except csv.Error:
            yield _with_stray_quote(feeder, number, separator, width)
        else:
            if not any(cells) or cells[0].startswith(_CODE_FENCE):
                continue
            width = len(cells)
            yield Line(number, cells)
        last_filled = feeder.count
    yield too_many_empty_rows(last_filled + 1)


def _with_stray_quote(feeder: _Feeder, number: int, separator: str, width: int) -> Line:
    """Where its lines are as wide as the row before, the quote must not swallow those after the first."""
    if width > 1 and all(line.count(separator) == width - 1 for line in feeder.row[:2]):
        feeder.keep_to_first_line()
        if separator in _SELDOM_QUOTED:
            return Line(number, list(map(read_cell, feeder.row[0].split(separator))))
    reach = f" (it runs on to line {feeder.count})" if feeder.count > number else ""
    return Line(number, [], f'a quoted cell is not closed, or has a " inside that is not doubled{reach}')
