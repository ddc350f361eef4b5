"""The tables that users give: seeds, labels, truth and decisions."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from raf.errors import RafError
from raf.tabular.cells import column_name
from raf.tabular.rows import SEPARATORS, Line, Sheet, below
from raf.text import printable, storable
from raf.values.numbers import is_rounded, without_number_format

SEED_COLUMNS = frozenset(
    "identifier identifiers seed seeds gtin gtin8 gtin12 gtin13 gtin14 ean upc isbn barcode mpn part_number".split()  # noqa: SIM905
)
"""Headers of a seed file's columns of identifiers."""
_VAGUE_SEED_COLUMNS = frozenset({"id", "ids", "value", "code", "model", "sku"})
"""These count only where the file has none of the others."""
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3}){3,}")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Row(dict[str, str]):
    """A row's cells by column, which can say where it stands."""

    where: str
    """The file and the line, to start a message with."""


def read_table(path: str | os.PathLike[str], columns: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows below the header that names all `columns`. An `optional` column is a key only if the file has it."""
    return list(stream_table(path, columns, optional))


def stream_table(path: str | os.PathLike[str], columns: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    with _open(path) as sheet:
        separator, header = _find_header(sheet, path, columns, optional)
        yield from _rows(sheet.lines(separator), header, path, [*columns, *optional])


def read_seeds(path: str | os.PathLike[str]) -> list[str]:
    """The distinct identifiers of a bare list, or of a table's columns of identifiers."""
    with _open(path) as sheet:
        separator, header, columns = _seed_header(sheet)
        lines = sheet.lines(separator)
        if header:
            seeds = [cell for row in _rows(lines, header, path, columns) for cell in row.values()]
        else:
            seeds = list(_bare_list(list(lines), path))
    if not any(seeds):
        raise RafError(f"{path} holds no identifiers. List one on each line.")
    return list(dict.fromkeys(filter(None, seeds)))


@contextmanager
def _open(path: str | os.PathLike[str]) -> Iterator[Sheet]:
    try:
        with Path(path).expanduser().open("rb") as stream:
            if stream.peek().startswith(_WORKBOOKS):
                raise RafError(f"{path} is a workbook. Save the sheet as CSV.")
            yield Sheet(stream)
    except OSError as error:
        raise RafError(f"Cannot read {path}: {error.strerror}.") from error


def _find_header(
    sheet: Sheet, path: str | os.PathLike[str], columns: Sequence[str], optional: Sequence[str]
) -> tuple[str, Line]:
    def missing(line: Line, wanted: Sequence[str]) -> list[str]:
        names = set(map(column_name, line.cells))
        return [column for column in wanted if column not in names]

    def rank(candidate: tuple[str, Line]) -> tuple[int, ...]:
        line = candidate[1]
        return len(missing(line, columns)), len(missing(line, optional)), line.number, -line.filled

    candidates = [(separator, line) for separator in SEPARATORS for line in sheet.top(separator)]
    if not candidates:
        raise RafError(f"{path} is empty. It needs a header with the columns {', '.join(columns)}.")
    best = min(candidates, key=rank)
    if lacking := missing(best[1], columns):
        raise RafError(
            f"{path} has no column {', '.join(lacking)}. It needs a header with {', '.join(columns)}, "
            f"and line {best[1].number} has: {printable(', '.join(best[1].cells), 100)}"
        )
    return best


def _rows(lines: Iterator[Line], header: Line, path: str | os.PathLike[str], wanted: Sequence[str]) -> Iterator[Row]:
    names = list(map(column_name, header.cells))
    if twice := [name for name in wanted if names.count(name) > 1]:
        raise RafError(f"{path}, line {header.number}: two columns are named {twice[0]}. Rename or remove one.")
    positions = {name: names.index(name) for name in wanted if name in names}
    for line in below(header, lines):
        where = f"{path}, line {line.number}"
        _check_split_number(line, where)
        if problem := line.problem_under(header):
            raise RafError(f"{where}: {problem}.")
        cells = line.cells + [""] * (len(names) - len(line.cells))
        row = Row((name, _checked(cells[position], where)) for name, position in positions.items())
        row.where = where
        if any(row.values()):
            yield row


def _check_split_number(line: Line, where: str) -> None:
    """A spreadsheet does not quote the commas in a number if its own separator is another."""
    if line.filled < 2:
        return
    text = _checked(",".join(line.cells), where)
    if _THOUSANDS.fullmatch(text):
        raise RafError(f"{where}: {text} is a number with thousands separators. Format the column as text.")


def _checked(cell: str, where: str) -> str:
    if is_rounded(cell):
        raise RafError(
            f"{where}: {cell} is a long number that a spreadsheet has rounded. "
            "Format the column as text, and enter or import its numbers again."
        )
    return storable(cell)


def _seed_header(sheet: Sheet) -> tuple[str, Line | None, list[str]]:
    tops = {separator: sheet.top(separator) for separator in SEPARATORS}
    for known in (SEED_COLUMNS, _VAGUE_SEED_COLUMNS):
        headers = [
            (separator, line, columns)
            for separator, top in tops.items()
            for line in top
            if (columns := [name for name in map(column_name, line.cells) if name in known])
        ]
        if headers:
            return max(headers[:8], key=lambda found: (len(found[1].cells), -found[1].number))
    return max(SEPARATORS, key=lambda separator: sum(len(line.cells) > 1 for line in tops[separator])), None, []


def _bare_list(lines: list[Line], path: str | os.PathLike[str]) -> Iterator[str]:
    lines = [line for line in lines if line.fault or not line.cells[0].startswith("#")]
    for line in lines:
        where = f"{path}, line {line.number}"
        if line.fault:
            raise RafError(f"{where}: {line.fault}.")
        if line.filled > 1 and (number := without_number_format(",".join(line.cells))).isdigit():
            yield number  # One GTIN, which its decimal comma or its thousands split.
            continue
        _check_split_number(line, where)
        if line.filled > 1 and len(lines) > 1:
            raise RafError(f"{where} has several cells. Name the column of identifiers `identifier` in a header.")
        yield from (_checked(cell, where) for cell in line.cells)
