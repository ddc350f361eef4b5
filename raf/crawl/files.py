"""The files of a crawl, on this machine or behind an fsspec URL."""

import os
import posixpath
import re
import stat
import uuid
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, cast

from msgspec import Struct

from raf.crawl import reasons
from raf.crawl.entry import WHOLE, Entry, Span
from raf.crawl.reasons import Refused
from raf.errors import RafError
from raf.text import storable

OUTPUT_MARKER = b"raf-store.json"
"""A folder with this file holds RAF's own results, which `raf link .` must not read back."""
DONE_MARKER = b"_SUCCESS"

_URL = re.compile(r"[a-z][a-z0-9+]+(?:://|::)", re.IGNORECASE)
_PASSWORD = re.compile(r"(?<=://)[^/]*@")
# What the file systems of fsspec call the facts that change with a file's content.
_STAMPS = ("etag", "mtime", "lastmodified", "last-modified", "last_modified", "updated", "created", "modify", "crc")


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
        """Without a password or a signature, for messages."""
        return _PASSWORD.sub("", self.location).partition("?")[0] if self.is_remote else storable(self.location)

    def entry(self, file: File, span: Span = WHOLE) -> Entry:
        root = self.shown.rstrip("/")
        if file.path:
            return Entry(file.name, f"{root}/{file.name}", posixpath.basename(root), span)
        folder, _, name = root.rpartition("/")
        return Entry(name, root, posixpath.basename(folder), span, is_crawl=True)

    def files(self, exclude: Path | None = None) -> list[File]:
        """In order of path."""
        try:
            found = _remote_files(self.location) if self.is_remote else _local_files(Path(self.location), exclude)
            return sorted(found, key=lambda file: file.path)
        except FileNotFoundError as error:
            raise RafError(f"There is no crawl at {self.shown}.") from error
        except self.faults as error:
            raise RafError(f"Cannot read the crawl {self.shown}: {self.explain(error)}.") from error

    @property
    def faults(self) -> tuple[type[Exception], ...]:
        """What a failure to reach the files raises. Each remote file system has errors of its own."""
        return (Exception,) if self.is_remote else (OSError,)

    def explain(self, error: Exception) -> str:
        message = str(getattr(error, "strerror", None) or error) or type(error).__name__
        return _PASSWORD.sub("", message.replace(self.location, self.shown)).rstrip(".")

    def open(self, file: File) -> IO[bytes]:
        if self.is_remote:
            system, root = _file_system(self.location, os.getpid())
            return cast(IO[bytes], system.open(posixpath.join(root, file.name) if file.path else root, "rb"))
        path = Path(self.location, os.fsdecode(file.path))
        if not file.size and not stat.S_ISREG(path.stat().st_mode):
            if path.is_dir():
                next(path.iterdir(), None)  # A folder is listed as a file if it could not be entered. This says why.
            raise Refused(reasons.NOT_A_PAGE, "not a regular file")
        return path.open("rb")


@lru_cache(maxsize=4)
def _file_system(url: str, process: int) -> tuple[Any, str]:
    """One for each process: a forked worker must not share its parent's connection."""
    from fsspec.core import url_to_fs

    return cast(tuple[Any, str], url_to_fs(url))


def _remote_files(url: str) -> Iterator[File]:
    _file_system.cache_clear()
    system, root = _file_system(url, os.getpid())
    system.invalidate_cache()
    # A web server gives a folder's index as a file, so there the closing slash tells them apart.
    is_web_folder = url.lower().startswith("http") and url.endswith("/")
    if not is_web_folder and (info := system.info(root))["type"] == "file":
        yield File(b"", info["size"] or 0, _remote_stamp(info))
        return
    for path, info in system.find(root, detail=True).items():
        info = system.info(path) if info["size"] is None else info
        yield File(path.removeprefix(root).lstrip("/").encode(), info["size"] or 0, _remote_stamp(info))


def _remote_stamp(info: dict[str, Any]) -> str:
    """Where a server says nothing of a file's version, it counts as changed every time."""
    return " ".join(str(info[name]) for name in sorted(info) if name.lower() in _STAMPS) or uuid.uuid4().hex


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
