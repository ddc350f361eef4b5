"""Output files, which a reader sees whole or not at all."""

import glob
import os
import re
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path

from raf.tabular.cells import escape

STALE_DRAFT_SECONDS = 3600
"""A draft that has not grown for so long was left by a process that was killed."""

ROWS_PER_WRITE = 10_000

_NEEDS_QUOTES = re.compile(r'[",\r\n]')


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


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """UTF-8 with commas. Text is escaped against formulas, and `None` is an empty cell."""
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        rest = chain([header], rows)
        while batch := list(islice(rest, ROWS_PER_WRITE)):
            cell = _Cells().__getitem__
            # A row of one empty cell must not look like a blank line.
            file.write("\n".join([",".join(map(cell, row)) or '""' for row in batch]) + "\n")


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
        if not isinstance(value, str):
            return "" if value is None else _quoted(str(value))  # Not kept, since 1, 1.0 and True are one key.
        cell = self[value] = _quoted(escape(value))
        return cell


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
