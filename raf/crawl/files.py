"""The files of a crawl, on this machine or behind an fsspec URL."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from msgspec import Struct

from raf.crawl import reasons, remote
from raf.crawl.dates import join_date_folders
from raf.crawl.entry import WHOLE, CrawlEntry, FileSpan
from raf.crawl.feeds.column_rules import ColumnRule
from raf.crawl.locations import shop_query, shown_url, without_secrets
from raf.crawl.reasons import Refused
from raf.crawl.sites import is_shop_host
from raf.errors import RafError
from raf.text import storable

OUTPUT_MARKER = b"raf-store.json"
"""A folder with this file holds RAF's own results, which `raf link .` must not read back."""
DONE_MARKER = b"_SUCCESS"

_URL = re.compile(r"[a-z][a-z0-9+]+(?:://|::)", re.IGNORECASE)


class File(Struct, frozen=True, array_like=True):
    path: bytes
    """From the crawl's root, or empty if the crawl is this one file. Bytes, since file names need not be UTF-8."""
    size: int
    stamp: str
    """Changes when the content may have."""

    @property
    def name(self) -> str:
        return self.path.decode(errors="backslashreplace")


class Root(Struct, frozen=True, array_like=True):
    """Where a crawl lies: an absolute path or a URL."""

    location: str

    @classmethod
    def of(cls, crawl: str | os.PathLike[str]) -> "Root":
        location = os.fspath(crawl).removeprefix("file://")
        if not location:
            raise RafError("The path of a crawl is empty.")
        return cls(location if _URL.match(location) else os.path.normpath(Path(location).expanduser().absolute()))

    @property
    def is_remote(self) -> bool:
        return bool(_URL.match(self.location))

    @property
    def shown(self) -> str:
        """Without a secret. The store knows the crawl by it."""
        return shown_url(self.location) if self.is_remote else storable(self.location)

    def entry(self, file: File, span: FileSpan = WHOLE, rules: tuple[ColumnRule, ...] = ()) -> CrawlEntry:
        root = self.shown.rstrip("/")
        server, *steps = (root.partition("?")[0] if self.is_remote else root).split("://")[-1].split("/")
        name, where = (file.name, f"{root}/{file.name}") if file.path else (steps.pop() if steps else "", root)
        container, *above = reversed(join_date_folders(steps) or [server if is_shop_host(server) else ""])
        return CrawlEntry(
            name,
            where,
            container,
            span,
            is_crawl=not file.path,
            above=tuple(above),
            server=server,
            shop_query=shop_query(root) if self.is_remote else "",
            column_rules=rules,
        )

    def files(self, exclude: Path | None = None) -> list[File]:
        """In order of path."""
        try:
            found = self._remote_files() if self.is_remote else _local_files(Path(self.location), exclude)
            return sorted(found, key=lambda file: file.path)
        except self.faults as error:
            if isinstance(error, FileNotFoundError) or (isinstance(error, remote.RemoteFault) and error.is_missing):
                raise RafError(f"There is no crawl at {self.shown}.") from error
            raise RafError(f"Cannot read the crawl {self.shown}: {self.explain(error)}.") from error

    @property
    def faults(self) -> tuple[type[Exception], ...]:
        """What a failure to reach the files raises. Each remote file system has errors of its own."""
        return (Exception,) if self.is_remote else (OSError,)

    @contextmanager
    def reporting_faults(self, entry: CrawlEntry) -> Iterator[None]:
        try:
            yield
        except self.faults as error:
            raise RafError(f"Cannot read {entry.where}: {self.explain(error)}.") from error

    def explain(self, error: Exception) -> str:
        message = str(getattr(error, "strerror", None) or error) or type(error).__name__
        return without_secrets(message).rstrip(".")

    def open(self, file: File, whole: bool = False) -> IO[bytes]:
        """`whole` promises that no other shard reads a part of the file."""
        if self.is_remote:
            if file.stamp == remote.MISSING:
                raise Refused(reasons.UNREADABLE, "the folder's index lists it, but the server does not have it")
            return remote.open_file(self.location, file.name, file.size, whole)
        path = Path(self.location, os.fsdecode(file.path))
        if not file.size and not stat.S_ISREG(path.stat().st_mode):
            if path.is_dir():
                next(path.iterdir(), None)  # A folder is listed as a file if it could not be entered. This says why.
            raise Refused(reasons.NOT_A_PAGE, "not a regular file")
        return path.open("rb")

    def _remote_files(self) -> Iterator[File]:
        files = [File(path.encode(), size, stamp) for path, size, stamp in remote.list_files(self.location)]
        outputs = tuple(file.path.removesuffix(OUTPUT_MARKER) for file in files if _base_name(file) == OUTPUT_MARKER)
        return (file for file in files if _base_name(file) != DONE_MARKER and not file.path.startswith(outputs))


def _base_name(file: File) -> bytes:
    return file.path.rpartition(b"/")[2]


def _local_files(root: Path, exclude: Path | None) -> Iterator[File]:
    status = root.stat()
    if stat.S_ISREG(status.st_mode):
        return iter([_local_file(b"", status)])
    closed = {_identity(status), *([_identity(exclude.stat())] if exclude and exclude.exists() else [])}
    return _walk(os.fsencode(root), b"", frozenset(closed))


def _walk(folder: bytes, prefix: bytes, closed: frozenset[tuple[int, int]]) -> Iterator[File]:
    """Follows links, but into none of the `closed` folders: the excluded one, and those that it is inside."""
    with os.scandir(folder) as listing:
        children = [child for child in listing if child.name != DONE_MARKER]
    if any(child.name == OUTPUT_MARKER for child in children):
        return
    for child in children:
        path = prefix + child.name
        try:
            status = child.stat()
            if not stat.S_ISDIR(status.st_mode) or child.name.startswith(b"."):
                yield _local_file(path, status)
            elif _identity(status) not in closed:
                yield from _walk(child.path, path + b"/", closed | {_identity(status)})
        except OSError:
            yield File(path, 0, "unreadable")  # Reading it meets the same error, and reports it.


def _local_file(path: bytes, status: os.stat_result) -> File:
    # A copy can keep the old time of modification, but not that of the last change of status.
    size = status.st_size if stat.S_ISREG(status.st_mode) else 0
    return File(path, size, f"{status.st_mtime_ns} {status.st_ctime_ns}")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
