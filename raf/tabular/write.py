"""Output files, which a reader sees whole or not at all."""

import glob
import os
import re
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import starmap
from pathlib import Path

from raf.tabular.cells import escape

STALE_DRAFT_SECONDS = 3600
"""A draft that has not grown for so long was left by a process that was killed."""

CELLS_KEPT = 1 << 14

Row = Sequence[object]

_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_is_plain = re.compile(r'\w[^",\r\n]*').fullmatch


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which replaces `path` when the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_stale_drafts(path)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class RowGroups(Iterable[Row]):
    """Rows of four cells, in groups that have one first and one last cell. They are written twice as fast as others."""

    def __init__(self, groups: Iterable[tuple[str, Sequence[tuple[str, str]], str]]) -> None:
        self.groups = groups

    def __iter__(self) -> Iterator[Row]:
        return ((first, *pair, last) for first, pairs, last in self.groups for pair in pairs)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Row]) -> None:
    """UTF-8 with commas. Text is escaped against formulas, and `None` is an empty cell."""
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        text = CsvText()
        file.writelines(text.lines([header]))
        file.writelines(text.lines(rows))


class CsvText:
    """Rows as `write_csv` has them."""

    def __init__(self) -> None:
        self._cells = _Cells()

    def lines(self, rows: Iterable[Row]) -> Iterator[str]:
        if isinstance(rows, RowGroups):
            return starmap(self._group, rows.groups)
        cell = self._cells.__getitem__
        return ((",".join(map(cell, row)) or '""') + "\n" for row in rows)  # One empty cell is no blank line.

    def encoded(self, rows: Iterable[Row]) -> bytes:
        return "".join(self.lines(rows)).encode()

    def _group(self, first: str, pairs: Sequence[tuple[str, str]], last: str) -> str:
        cells = self._cells
        start, end = cells[first], cells[last]
        return "".join([f"{start},{cells[name]},{cells[value]},{end}\n" for name, value in pairs])


def _remove_stale_drafts(path: Path) -> None:
    for draft in path.parent.glob(f".{glob.escape(path.name)}.????????.tmp"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > STALE_DRAFT_SECONDS:
                draft.unlink()


class _Cells(dict[object, str]):
    """Cells as they are written. Names and values recur from row to row, and each is escaped only once.

    The `csv` module is slower, and on Python 3.11 it leaves `\\r` unquoted where lines end in `\\n`.
    """

    def __missing__(self, value: object) -> str:
        if isinstance(value, str):
            cell = value if _is_plain(value) else _quoted(escape(value))
        elif value is None:
            cell = ""
        else:  # Not kept, since 1, 1.0 and True are one key.
            return str(value) if isinstance(value, (float, int)) else _quoted(str(value))
        if len(self) == CELLS_KEPT:
            self.clear()
        self[value] = cell
        return cell


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
