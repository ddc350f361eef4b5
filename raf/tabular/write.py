"""Output files, which a reader sees whole or not at all."""

import csv
import glob
import os
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from raf.tabular.cells import escape

STALE_DRAFT_SECONDS = 3600
"""A draft that has not grown for so long was left by a process that was killed."""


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
        writer = csv.writer(_UnixLines(file))
        writer.writerow(header)
        writer.writerows([escape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _remove_stale_drafts(path: Path) -> None:
    for draft in path.parent.glob(f".{glob.escape(path.name)}.????????.tmp"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > STALE_DRAFT_SECONDS:
                draft.unlink()


class _UnixLines:
    """Told to end its lines in `\\n`, Python 3.11 leaves a cell with `\\r` unquoted, which then starts a new row."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file

    def write(self, line: str) -> None:
        self._file.write(line.removesuffix("\r\n") + "\n")
