"""Files behind an fsspec URL."""

import io
import os
import posixpath
import uuid
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Any, cast

from raf.crawl.limits import MEBIBYTE
from raf.tabular.streams import BLOCK_BYTES

REQUEST_BYTES = 4 * MEBIBYTE
"""About one shard of a compressed file. Some file systems would read ten times as far ahead."""

# What the file systems call the facts that change with a file's content.
_STAMPS = ("etag", "mtime", "lastmodified", "last-modified", "last_modified", "updated", "created", "modify", "crc")


def list_files(url: str) -> Iterator[tuple[str, int, str]]:
    """Each file's path below the URL, its size and its stamp. The path is empty if the URL is that of the file."""
    _file_system.cache_clear()
    system, root = _file_system(url, os.getpid())
    system.invalidate_cache()
    # A web server gives a folder's index as a file, so there the closing slash tells them apart.
    if not (_is_web(url) and url.endswith("/")) and (info := system.info(root))["type"] == "file":
        yield "", info["size"] or 0, _stamp(info)
        return
    for path, info in system.find(root, detail=True).items():
        info = system.info(path) if info["size"] is None else info
        yield path.removeprefix(root).lstrip("/"), info["size"] or 0, _stamp(info)


def open_file(url: str, path: str, whole: bool) -> IO[bytes]:
    system, root = _file_system(url, os.getpid())
    # Many web servers give no ranges of a file, so one that is read whole is asked for at once.
    streamed = whole and _is_web(url)
    file = system.open(posixpath.join(root, path) if path else root, block_size=0 if streamed else REQUEST_BYTES)
    return io.BufferedReader(_RawFile(file, can_seek=not streamed and file.seekable()), BLOCK_BYTES)


@lru_cache(maxsize=4)
def _file_system(url: str, process: int) -> tuple[Any, str]:
    """One for each process: a forked worker must not share its parent's connection."""
    from fsspec.core import url_to_fs

    return cast(tuple[Any, str], url_to_fs(url))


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
        block = self._file.read(len(buffer))
        buffer[: len(block)] = block
        return len(block)

    def close(self) -> None:
        super().close()
        self._file.close()
