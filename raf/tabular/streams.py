"""Streams of bytes that may only go forward, and their text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from itertools import filterfalse, islice
from typing import IO, Any

from frostwork.encoding import autodetect_encoding, decode

MEBIBYTE = 1 << 20
BLOCK_BYTES = 1 << 16
TEXT_BLOCK_BYTES = 8 * MEBIBYTE
"""Most files are decoded whole, and a larger one in blocks of this size, which bounds the memory."""
GOOD_BYTES_PER_FAULT = 4
"""Text in another encoding seldom has even one byte that is right in UTF-8 for each that is not."""
SAMPLE_WORDS = 10_000

# In no encoding of the web but UTF-16 is one of these bytes a part of another character.
_UP_TO_LAST_BLANK = re.compile(rb".*[\0- ]", re.DOTALL)
_WORD = re.compile(rb"[@-\xff]{4,}")  # In Shift_JIS and GBK, a character's second byte is `@` or above.


def to_text(data: bytes, encoding: str | None = None) -> str:
    """Not by `html_to_unicode`, which would obey the `<meta charset>` of a page that a feed quotes.

    >>> to_text("£9 per m³".encode("cp1252")), to_text("Größe".encode() + b"\\xc3")
    ('£9 per m³', 'Größe�')
    """
    return decode(data, encoding or _encoding_of(data))


def open_text(stream: IO[bytes], encoding: str | None = None) -> IO[str]:
    is_wide, stream = _is_utf16(stream)
    if is_wide:
        return io.TextIOWrapper(stream, "utf-16", errors="replace", newline="")
    head, stream = peek(stream, len(codecs.BOM_UTF8))
    encoding = "utf-8" if head == codecs.BOM_UTF8 else encoding
    blocks = (to_text(block, encoding).encode() for block in _blocks(stream))
    return io.TextIOWrapper(stream_of(lambda _: next(blocks, b"")), "utf-8-sig", newline="")


def without_utf16(stream: IO[bytes]) -> IO[bytes]:
    """UTF-16, which PowerShell writes, needs recoding before its bytes can be cut into lines."""
    is_wide, stream = _is_utf16(stream)
    if not is_wide:
        return stream
    text = open_text(stream)
    return stream_of(lambda _: text.read(BLOCK_BYTES).encode())


def peek(stream: IO[bytes], size: int) -> tuple[bytes, IO[bytes]]:
    """The first bytes of a stream, and a stream that still starts with them."""
    head = stream.read(size)
    if stream.seekable():
        stream.seek(0)
        return head, stream
    again = io.BytesIO(head)
    read_some = getattr(stream, "read1", stream.read)
    return head, stream_of(lambda size: again.read(size) or read_some(size))


def stream_of(read: Callable[[int], bytes]) -> IO[bytes]:
    """`read` may give more or fewer bytes than it is asked for, and gives none at the end."""
    return io.BufferedReader(_Source(read), BLOCK_BYTES)


def _encoding_of(data: bytes) -> str:
    """The browser's detector rules out UTF-8 for one cut character, and reads signs as letters: `£` as a Polish `Ł`.

    So it is asked only about text that is plainly not UTF-8, and is shown only words.
    """
    text = data.decode(errors="ignore")
    valid = len(text.encode())
    if valid == len(data) or valid - len(text.encode("ascii", "ignore")) >= GOOD_BYTES_PER_FAULT * (len(data) - valid):
        return "utf-8"
    words = list(islice(filterfalse(bytes.isascii, (word[0] for word in _WORD.finditer(data))), SAMPLE_WORDS))
    return autodetect_encoding(b" ".join([*words, b""])) if words else "windows-1252"


def _is_utf16(stream: IO[bytes]) -> tuple[bool, IO[bytes]]:
    head, stream = peek(stream, len(codecs.BOM_UTF16))
    return head in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), stream


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Of whole characters. What lies before a damaged place is handed over before the error."""
    read_some, block = getattr(stream, "read1", stream.read), bytearray()
    try:
        while piece := read_some(BLOCK_BYTES):
            if len(block) >= TEXT_BLOCK_BYTES:
                cut = found.end() if (found := _UP_TO_LAST_BLANK.match(piece)) else len(piece)
                yield bytes(block + piece[:cut])
                block, piece = bytearray(), piece[cut:]
            block += piece
    except Exception:
        if block:
            yield bytes(block)
        raise
    yield bytes(block)


class _Source(io.RawIOBase):
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._surplus = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._surplus or memoryview(self._read(min(len(buffer), MEBIBYTE)))
        block, self._surplus = block[: len(buffer)], block[len(buffer) :]
        buffer[: len(block)] = block
        return len(block)
