"""Compressed streams, read within the limit on decompressed size."""

import bz2
import gzip
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Protocol

import zstandard

from raf.crawl import reasons
from raf.crawl.limits import FREE_EXPANSION, MAX_EXPANSION, MAX_PAGE_BYTES
from raf.crawl.reasons import Refused
from raf.tabular.streams import BLOCK_BYTES, stream_of

GZIP_MAGIC = b"\x1f\x8b\x08"
DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    zstandard.ZstdError,
)
"""What the decompressors and archive readers raise on bytes that are cut off or changed."""


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Allowance:
    """How many more bytes one file may unpack to, over all the archives and compressions inside it."""

    def __init__(self, file_size: int) -> None:
        self._left = FREE_EXPANSION + MAX_EXPANSION * file_size

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise Refused(reasons.TOO_LARGE, f"unpacks to more than {MAX_EXPANSION} times its size")

    def meter(self, read: Callable[[int], bytes]) -> IO[bytes]:
        """A stream of what `read` gives, which counts against the allowance."""

        def metered(size: int) -> bytes:
            block = read(size)
            self.spend(len(block))
            return block

        return stream_of(metered)


def decompressor(head: bytes) -> Callable[[IO[bytes]], Callable[[int], bytes]] | None:
    """What decompresses a stream that starts with these bytes, if it is compressed."""
    # `read1` hands over all that lies before a damaged place, where `read` would drop its last block.
    if head.startswith(GZIP_MAGIC):
        return lambda stream: gzip.GzipFile(fileobj=stream, mode="rb").read1
    if head.startswith(b"BZh") and head[4:10] == b"1AY&SY":
        return lambda stream: partial(_read_bzip2, bz2.BZ2File(stream))
    if head.startswith(b"\xfd7zXZ\0"):
        return lambda stream: lzma.LZMAFile(stream).read1
    if head.startswith(b"\x28\xb5\x2f\xfd"):
        return lambda stream: zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True).read
    return None


def _read_bzip2(file: bz2.BZ2File, size: int) -> bytes:
    try:
        return file.read1(size)
    except OSError as error:
        if is_fault_of_access(error):
            raise
        raise EOFError(str(error)) from error


def is_fault_of_access(error: Exception) -> bool:
    """bz2 and pyarrow report damaged bytes as a bare `OSError`. That of a disk or a network says more."""
    return isinstance(error, OSError) and (type(error) is not OSError or error.errno is not None)


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """The stream, or a temporary copy of it, for the formats that are not read from front to back."""
    if stream.seekable():
        yield stream
        return
    with tempfile.SpooledTemporaryFile(MAX_PAGE_BYTES) as copy:
        shutil.copyfileobj(stream, copy, BLOCK_BYTES)
        copy.seek(0)
        yield copy


def forward_only(stream: Readable) -> IO[bytes]:
    """For a member of a tar stream, which cannot say whether it can seek."""
    return stream_of(stream.read)
