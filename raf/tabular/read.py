"""The tables that users give: seeds, columns, labels, truth and decisions."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from raf.errors import RafError
from raf.tabular.cells import column_name
from raf.tabular.rows import CsvSheet, Line
from raf.tabular.table import Sheet, Table, find_table
from raf.tabular.workbook import ZIP_MAGIC, BadWorkbook, read_workbook
from raf.text import printable, storable
from raf.values.numbers import is_rounded, without_number_format

SEED_COLUMNS = frozenset(
    "identifier identifiers seed seeds gtin gtin8 gtin12 gtin13 gtin14 ean upc isbn barcode mpn part_number".split()  # noqa: SIM905
)
"""Headers of a seed file's columns of identifiers."""
_VAGUE_SEED_COLUMNS = frozenset({"id", "ids", "value", "code", "model", "sku"})
"""These count only where the file has none of the others."""
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3}){3,}")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


class Row(dict[str, str]):
    """A row's cells by column, which can say where it stands."""

    where: str
    """The file and the line, to start a message with."""


def read_table(path: str | os.PathLike[str], columns: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows below the header that names all `columns`. An `optional` column is a key only if the file has it."""
    return list(stream_table(path, columns, optional))


def stream_table(path: str | os.PathLike[str], columns: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    with _open(path) as sheet:
        table = _table_with(sheet, [*columns, *optional])
        yield from _rows(table, _header_with(table, path, columns), path, [*columns, *optional])


def read_seeds(path: str | os.PathLike[str]) -> list[str]:
    """The distinct identifiers of a bare list, or of a table's columns of identifiers."""
    with _open(path) as sheet:
        known = SEED_COLUMNS if _table_with(sheet, SEED_COLUMNS).header else _VAGUE_SEED_COLUMNS
        table = _table_with(sheet, known)
        if table.header:
            columns = [name for name in map(column_name, table.header.cells) if name in known]
            seeds = [cell for row in _rows(table, table.header, path, columns) for cell in row.values()]
        else:
            seeds = list(_bare_list(list(table.lines()), path))
    if not any(seeds):
        raise RafError(f"{path} holds no identifiers. List one on each line.")
    return list(dict.fromkeys(filter(None, seeds)))


@contextmanager
def _open(path: str | os.PathLike[str]) -> Iterator[Sheet]:
    try:
        with Path(path).expanduser().open("rb") as stream:
            if stream.peek().startswith(_OLD_WORKBOOK):
                raise BadWorkbook("it is a workbook of an old format")
            if not stream.peek().startswith(ZIP_MAGIC):
                yield CsvSheet(stream)
                return
            sheets = read_workbook(stream)
            with closing(sheets):
                if (first := next(sheets, None)) is None:
                    raise RafError(f"{path} is empty.")
                yield first
    except BadWorkbook as error:
        raise RafError(f"Cannot read {path}: {error}. Save the sheet as CSV or XLSX.") from error
    except OSError as error:
        raise RafError(f"Cannot read {path}: {error.strerror}.") from error


def _table_with(sheet: Sheet, columns: Collection[str]) -> Table:
    return find_table(sheet, lambda cell: column_name(cell) in columns)


def _header_with(table: Table, path: str | os.PathLike[str], columns: Sequence[str]) -> Line:
    header = table.header or table.first_full_row or next(iter(table.top), None)
    if header is None:
        raise RafError(f"{path} is empty. It needs a header with the columns {', '.join(columns)}.")
    if lacking := [column for column in columns if column not in map(column_name, header.cells)]:
        raise RafError(
            f"{path} has no column {', '.join(lacking)}. It needs a header with {', '.join(columns)}, "
            f"and line {header.number} has: {printable(', '.join(header.cells), 100)}"
        )
    return header


def _rows(table: Table, header: Line, path: str | os.PathLike[str], wanted: Sequence[str]) -> Iterator[Row]:
    names = list(map(column_name, header.cells))
    if twice := [name for name in wanted if names.count(name) > 1]:
        raise RafError(f"{path}, line {header.number}: two columns are named {twice[0]}. Rename or remove one.")
    positions = {name: names.index(name) for name in wanted if name in names}
    for line in table.below(header):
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
