"""Files behind an fsspec URL. A fault is tried again, and then fails the run: it never passes for a missing page."""

import io
import os
import posixpath
import time
import uuid
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import IO, Any, TypeVar, cast
from urllib.parse import urldefrag, urljoin

from raf.crawl.limits import MEBIBYTE
from raf.tabular.streams import BLOCK_BYTES

T = TypeVar("T")

REQUEST_BYTES = 4 * MEBIBYTE
"""About one shard of a compressed file. Some file systems would read ten times as far ahead."""
RETRY_SECONDS = (0.5, 2.0, 6.0)
"""The waits between tries outlast a reset or a restart. A longer outage is for the next run."""
SILENT_SECONDS = 300
"""A web server that sends nothing for so long is given up. A download as a whole may take any time."""
DEEPEST_FOLDER = 32
"""A web server's folder that links to itself would go on for ever."""

MISSING = "missing"
"""The stamp of a file that an index lists, and the server does not have."""

# What the file systems call the facts that change with a file's content.
_STAMPS = ("etag", "mtime", "lastmodified", "last-modified", "last_modified", "updated", "created", "modify", "crc")
_TRY_LATER = (408, 425, 429)

Listed = tuple[str, int, str]
"""A file's path below the crawl's URL, its size and its stamp."""


class RemoteFault(Exception):
    """No `OSError` or `EOFError`, which the readers of files would take for damaged bytes."""

    def __init__(self, message: str, is_missing: bool = False) -> None:
        super().__init__(message)
        self.is_missing = is_missing


def list_files(url: str) -> Iterator[Listed]:
    """The path is empty if the URL is that of the file. Raises `RemoteFault`."""
    _file_system.cache_clear()
    system, root = _tried(partial(_file_system, url, os.getpid()))
    system.invalidate_cache()
    # A web server gives a folder's index as a file, so there the closing slash tells them apart.
    if _is_web(url) and url.endswith("/"):
        yield from _web_folder(system, root, root)
    elif (info := _tried(partial(system.info, root)))["type"] == "file":
        yield "", info["size"] or 0, _stamp(info)
    else:
        for path, info in _files_below(system, root):
            info = _tried(partial(system.info, path)) if info["size"] is None else info
            yield path.removeprefix(root).lstrip("/"), info["size"] or 0, _stamp(info)


def open_file(url: str, path: str, size: int, whole: bool) -> IO[bytes]:
    system, root = _tried(partial(_file_system, url, os.getpid()))
    # Many web servers give no ranges of a file, so one that is read whole is asked for at once.
    streamed = whole and _is_web(url)
    options = {"block_size": 0, "size": size or 1} if streamed else {"block_size": REQUEST_BYTES}
    file = _tried(partial(system.open, posixpath.join(root, path) if path else root, **options))
    return io.BufferedReader(_RawFile(file, can_seek=not streamed and file.seekable()), BLOCK_BYTES)


def _files_below(system: Any, folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """An object store lists all its keys at once. For the rest fsspec would walk, and omit what it fails to list."""
    from fsspec.asyn import AsyncFileSystem

    if getattr(type(system), "_find", AsyncFileSystem._find) is not AsyncFileSystem._find:
        yield from _tried(partial(system.find, folder, detail=True)).items()
        return
    for info in _tried(partial(system.ls, folder, detail=True)):
        if info["type"] != "directory":
            yield info["name"], info
        elif info["name"].strip("/") != folder.strip("/"):
            yield from _files_below(system, info["name"])


def _web_folder(system: Any, root: str, folder: str) -> Iterator[Listed]:
    """fsspec takes every link of an index for a file, also those that only sort it."""
    if folder.removeprefix(root).count("/") > DEEPEST_FOLDER:
        raise RemoteFault(f"it has more than {DEEPEST_FOLDER} folders inside each other")
    links = _tried(partial(system.ls, folder, detail=False))
    for link in sorted({_linked(folder, link) for link in links} - {""}):
        try:
            if link.endswith("/"):
                yield from _web_folder(system, root, link)
            else:
                info = _tried(partial(system.info, link))
                yield link.removeprefix(root), info["size"] or 0, _stamp(info)
        except RemoteFault as fault:
            if not fault.is_missing:
                raise
            yield link.removeprefix(root).rstrip("/"), 0, MISSING


def _linked(folder: str, link: str) -> str:
    """The file or folder inside `folder` that a link of its index leads to, if any."""
    target = urldefrag(urljoin(folder, link.removeprefix(folder))).url
    if (path := target.partition("?")[0]).endswith("/"):
        target = path
    return target if target.startswith(folder) and target != folder else ""


def _tried(call: Callable[[], T], waits: tuple[float, ...] | None = None) -> T:
    remaining = list(RETRY_SECONDS if waits is None else waits)
    while True:
        try:
            return call()
        except Exception as error:
            fault, may_pass = _fault(error)
            if not (may_pass and remaining):
                raise fault from error
        time.sleep(remaining.pop(0))


def _fault(error: BaseException) -> tuple[RemoteFault, bool]:
    """With whether trying again may help."""
    # Whatever fails while fsspec asks a web server about a file, it reports the file as not found.
    if isinstance(error, FileNotFoundError) and error.__cause__ and _is_web(str(error)):
        error = error.__cause__
    if isinstance(status := getattr(error, "status", None), int) and hasattr(error, "request_info"):
        message = f"the server answers {status} {getattr(error, 'message', '')}".strip()
        return RemoteFault(message, is_missing=status in (404, 410)), status >= 500 or status in _TRY_LATER
    if isinstance(error, FileNotFoundError):
        return RemoteFault("it is not there", is_missing=True), False
    message = str(getattr(error, "strerror", None) or error) or type(error).__name__
    return RemoteFault(message), not isinstance(error, ValueError | ImportError | PermissionError)


@lru_cache(maxsize=4)
def _file_system(url: str, process: int) -> tuple[Any, str]:
    """One for each process: a forked worker must not share its parent's connection."""
    from fsspec.core import url_to_fs

    options: dict[str, Any] = {}
    if schemes := [step.partition(":")[0].lower() for step in url.split("::") if _is_web(step)]:
        from aiohttp import ClientTimeout

        timeout = ClientTimeout(total=None, sock_connect=SILENT_SECONDS, sock_read=SILENT_SECONDS)
        web: dict[str, Any] = {"client_kwargs": {"timeout": timeout}}
        options = dict.fromkeys(schemes, web) if "::" in url else web
    return cast(tuple[Any, str], url_to_fs(url, **options))


def _is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _stamp(info: dict[str, Any]) -> str:
    """Where a server says nothing of a file's version, it counts as changed every time."""
    return " ".join(str(info[name]) for name in sorted(info) if name.lower() in _STAMPS) or uuid.uuid4().hex


class _RawFile(io.RawIOBase):
    """fsspec's files are not quite Python's: their `readline` takes no limit."""

    def __init__(self, file: Any, can_seek: bool) -> None:
        self._file = file
        self._can_seek = can_seek

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._can_seek

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(offset, whence)
        return int(self._file.tell())

    def readinto(self, buffer: Any) -> int:
        if self._can_seek:
            block = _tried(partial(self._read_at, self._file.tell(), len(buffer)))
        else:  # A second download need not give the same bytes, so this one cannot be resumed.
            block = _tried(partial(self._file.read, len(buffer)), waits=())
        buffer[: len(block)] = block
        return len(block)

    def close(self) -> None:
        super().close()
        self._file.close()

    def _read_at(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return cast(bytes, self._file.read(size))
