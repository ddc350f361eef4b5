"""The records of WARC files, plain or gzipped.

warcio's iterator stops at the first damage, accepts a cut-off record and cannot start in mid-file. So the records
are framed here: each is checked to its end before it counts, and after a bad one the next is searched for.
"""

import io
import re
import zlib
from collections.abc import Generator, Iterator
from typing import IO, NamedTuple

from raf.crawl import reasons
from raf.crawl.entry import FileSpan
from raf.crawl.limits import MAX_DAMAGED_RUN, MAX_HEADER_BYTES, MAX_PAGE_BYTES, MEBIBYTE
from raf.crawl.model import Skip
from raf.crawl.reasons import Refused
from raf.crawl.responses import parse_header
from raf.crawl.streams import GZIP_MAGIC, Allowance
from raf.tabular.streams import BLOCK_BYTES

MAX_BLOCK_BYTES = MAX_PAGE_BYTES + MAX_HEADER_BYTES

_VERSION_LINE = re.compile(rb"WARC/[01]\.\d{1,2}\r?\n")
_PLAIN_START = re.compile(_VERSION_LINE.pattern + rb"(?i:WARC-|Content-)")
_GZIP_START = re.compile(re.escape(GZIP_MAGIC))
_PROBE_BYTES = 1024
"""Enough of a gzip member to hold its header, its code tables and the first bytes of its content."""
_LINE_ENDS = (b"\r\n", b"\n")


class WarcRecord(NamedTuple):
    fields: dict[str, str]
    """By lower-case name."""
    block: bytes
    """Of one past the size limit, only the start."""
    size: int
    offset: int
    where: str

    @property
    def kind(self) -> str:
        return self.fields.get("warc-type", "").lower()

    @property
    def url(self) -> str:
        return self.fields.get("warc-target-uri", "").removeprefix("<").removesuffix(">")


def read_records(stream: IO[bytes], file: str, span: FileSpan, gzipped: bool) -> Iterator[WarcRecord | Skip]:
    """The records that start in the span. The stream must be able to seek."""
    size = stream.seek(0, io.SEEK_END)
    stop = min(span.stop, size)
    offset = _find_record(stream, span.start, stop, gzipped) if span.start else 0
    damaged_run = 0
    while offset is not None and offset < size:
        # The next span passes silently over what does not look like a record, so that is reported from here.
        if offset >= stop and _starts_record(stream, offset, gzipped):
            return
        where = f"{file} at offset {offset}"
        stream.seek(offset)
        try:
            offset = yield from _read_member(stream, where, size) if gzipped else _read_plain(stream, where)
            damaged_run = 0
            continue
        except Refused as refusal:
            yield refusal.at(where)
        except (EOFError, zlib.error) as error:
            yield Refused(reasons.DAMAGED, str(error)).at(where)
        if (damaged_run := damaged_run + 1) == MAX_DAMAGED_RUN:
            raise Refused(reasons.DAMAGED, f"{damaged_run} bad records in a row: reading stopped at offset {offset}")
        offset = _find_record(stream, offset + 1, stop, gzipped)


def _read_plain(stream: IO[bytes], where: str) -> Generator[WarcRecord | Skip, None, int]:
    offset = stream.tell()
    fields, block = _read_record(stream, stream.readline(_PROBE_BYTES))
    following = _next_line(stream)
    end = stream.tell() - len(following)
    yield WarcRecord(fields, block, int(fields["content-length"]), offset, where)
    return end


def _read_member(stream: IO[bytes], where: str, file_size: int) -> Generator[WarcRecord | Skip, None, int]:
    """A gzip member holds one record, or all of them if the file was compressed as a whole."""
    offset, member = stream.tell(), _GzipMember(stream)
    content = Allowance(file_size).meter(member.read)
    line = _next_line(content)
    while line:
        fields, block = _read_record(content, line)
        line = _next_line(content)  # Reaching the member's end checks its CRC.
        yield WarcRecord(fields, block, int(fields["content-length"]), offset, where)
    return member.end


def _read_record(stream: IO[bytes], first_line: bytes) -> tuple[dict[str, str], bytes]:
    """A record's fields and its block. Of a block past the size limit, only the start is kept."""
    if not _VERSION_LINE.fullmatch(first_line):
        raise EOFError("no WARC record starts here")
    header = bytearray(first_line)
    while (line := stream.readline(MAX_HEADER_BYTES - len(header))) and line not in _LINE_ENDS:
        header += line
    fields = parse_header(bytes(header))[1]
    if not re.fullmatch(r"[0-9]{1,18}", fields.get("content-length", "")):
        raise EOFError("the record has no valid Content-Length")
    size = int(fields["content-length"])
    block = stream.read(size if size <= MAX_BLOCK_BYTES else MAX_HEADER_BYTES)
    _discard(stream, size - len(block))
    if stream.readline(2) not in (*_LINE_ENDS, b"") or stream.readline(2) not in (*_LINE_ENDS, b""):
        raise EOFError("the record does not end where its Content-Length says")
    return fields, block


def _discard(stream: IO[bytes], size: int) -> None:
    while size:
        block = stream.read(min(size, MEBIBYTE))
        if not block:
            raise EOFError("the record is cut off")
        size -= len(block)


def _next_line(stream: IO[bytes]) -> bytes:
    for _ in range(_PROBE_BYTES):
        if (line := stream.readline(_PROBE_BYTES)) not in _LINE_ENDS:
            break
    return line


def _find_record(stream: IO[bytes], start: int, stop: int, gzipped: bool) -> int | None:
    """The first offset from `start` and before `stop` at which a record starts."""
    for base in range(start, stop, BLOCK_BYTES):
        stream.seek(base)
        block = stream.read(BLOCK_BYTES + _PROBE_BYTES)
        for found in (_GZIP_START if gzipped else _PLAIN_START).finditer(block):
            at = found.start()
            if at < min(BLOCK_BYTES, stop - base) and is_warc(block[at : at + _PROBE_BYTES], gzipped):
                return base + at
    return None


def _starts_record(stream: IO[bytes], offset: int, gzipped: bool) -> bool:
    return _find_record(stream, offset, offset + 1, gzipped) is not None


def is_warc(head: bytes, gzipped: bool) -> bool:
    try:
        return bool(_VERSION_LINE.match(zlib.decompressobj(31).decompress(head, 16) if gzipped else head))
    except zlib.error:
        return False


class _GzipMember:
    """Decompresses the one gzip member at a stream's position, and knows where it ends."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)

    def read(self, size: int) -> bytes:
        while not self._inflater.eof:
            packed = self._inflater.unconsumed_tail or self._stream.read(BLOCK_BYTES // 4)
            if block := self._inflater.decompress(packed, size):
                return block
            if not packed:
                raise EOFError("the record is cut off")
        return b""

    @property
    def end(self) -> int:
        return self._stream.tell() - len(self._inflater.unused_data)
