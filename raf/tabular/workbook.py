"""The sheets of an XLSX workbook, with each cell as the text that was meant."""

import warnings
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from datetime import date, time
from itertools import chain, islice
from typing import IO, Any

from raf.tabular.cells import read_cell
from raf.tabular.rows import MAX_EMPTY_ROWS, TOP_ROWS, Line, too_many_empty_rows
from raf.tabular.streams import MEBIBYTE

ZIP_MAGIC = b"PK\x03\x04"

MAX_SHEET_BYTES = 1024 * MEBIBYTE
"""Of all sheets, unpacked. That is about a million rows of twenty cells, which take minutes to read."""
MAX_SHARED_BYTES = 256 * MEBIBYTE
"""Of all other parts, unpacked. The texts of a workbook are one such part, and are held in memory."""

SHOWN_DIGITS = 15
"""A spreadsheet shows so many digits. More are the noise of a float, as in 19.989999999999998."""

# openpyxl has no error of its own for a part that is missing or malformed.
_MALFORMED = (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, LookupError, ValueError, TypeError, RuntimeError)


class BadWorkbook(Exception):
    """The message says why it cannot be read."""


class WorkbookTooLarge(BadWorkbook):
    pass


class WorkbookSheet:
    separators: tuple[str, ...] = ("",)

    def __init__(self, name: str, lines: Iterator[Line]) -> None:
        self.name = name
        self._top, self._rest = list(islice(lines, TOP_ROWS)), lines

    def top(self, separator: str) -> list[Line]:
        return self._top

    def lines(self, separator: str) -> Iterator[Line]:
        return chain(self._top, self._rest)


def read_workbook(file: IO[bytes]) -> Generator[WorkbookSheet, None, None]:
    """The sheets that are visible and not empty. The file must be able to seek. Raises `BadWorkbook`."""
    from openpyxl import load_workbook

    with _reading():
        _check_size(file)
        workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        for visible in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
            if (sheet := WorkbookSheet(visible.title, _lines(visible))).top(""):
                yield sheet


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, which are not read.
            yield
    except (*_MALFORMED, OSError) as error:
        if isinstance(error, OSError) and (type(error) is not OSError or error.errno):
            raise
        raise BadWorkbook(f"not a sound XLSX workbook ({error})") from error


def _check_size(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as archive:
        parts = [part for part in archive.infolist() if "/media/" not in part.filename]
    sheets = sum(part.file_size for part in parts if "/worksheets/" in part.filename)
    if sheets > MAX_SHEET_BYTES or sum(part.file_size for part in parts) - sheets > MAX_SHARED_BYTES:
        limits = f"{MAX_SHEET_BYTES // MEBIBYTE:,} MiB of cells or {MAX_SHARED_BYTES // MEBIBYTE} MiB of texts"
        raise WorkbookTooLarge(f"it unpacks to more than {limits}: save it as CSV")


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # Many programs state a wrong size, and the rows past it would be dropped.
    rows, last_filled, width = enumerate(sheet.iter_rows(), 1), 0, 0
    while True:
        with _reading():
            number, row = next(rows, (0, ()))
            cells = list(map(_text, row))
        if not number:
            return
        if any(cells):
            last_filled, width = number, max(width, len(cells))
            yield Line(number, cells + [""] * (width - len(cells)), is_ragged=True)
        elif number - last_filled > MAX_EMPTY_ROWS:
            yield too_many_empty_rows(last_filled + 1)
            return


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    return value.isoformat().removesuffix("T00:00:00") if isinstance(value, date | time) else read_cell(str(value))


def _number(value: float, number_format: str) -> str:
    """A format of zeros keeps the leading zeros of a code, and a currency format says what a price is in."""
    if not number_format.strip("0") and value % 1 == 0:
        return str(int(value)).zfill(len(number_format))
    sign = next((sign for sign in "€£₹₽" if sign in number_format), "")
    return f"{sign}{value:.2f}" if sign and value == round(value, 2) else f"{value:.{SHOWN_DIGITS}g}"
