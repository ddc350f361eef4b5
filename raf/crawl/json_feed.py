"""JSON Lines, and JSON files that hold a list of records."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from raf.crawl import reasons
from raf.crawl.captures import record_capture, split_record
from raf.crawl.entry import Entry, Span
from raf.crawl.lenient_json import load_json
from raf.crawl.limits import MAX_PAGE_BYTES, MEBIBYTE, check_bad_run, check_page_size
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.crawl.streams import as_utf8, peek

# A list that is written with one record a line, as Scrapy does, is JSON Lines but for its brackets and commas.
_AROUND_RECORD = b" \t\r\n,\xef\xbb\xbf"
_NO_RECORD = (b"", b"[", b"]", b"[]")


def read_json_lines(stream: IO[bytes], entry: Entry) -> Iterator[Capture | Skip]:
    site, bad_run = entry.feed_site, 0
    for place, line in _lines(as_utf8(stream), entry.span):
        where, bad_run = f"{entry.where}{place}", bad_run + 1
        try:
            check_page_size(len(line))
            if (text := line.strip(_AROUND_RECORD)) not in _NO_RECORD:
                record = _load(text)
                bad_run = 0
                yield record_capture(record, site, f"{entry.page_name}{place}").at(where)
        except Refused as refusal:
            yield refusal.at(where)
        check_bad_run(bad_run)


def read_json(stream: IO[bytes], entry: Entry) -> Iterator[Capture | Skip]:
    """A `.json` file is a list of records, one named record, JSON Lines, or a stray file such as a manifest."""
    head, stream = peek(as_utf8(stream), MAX_PAGE_BYTES)
    try:
        document = _load(head.removeprefix(codecs.BOM_UTF8))
    except Refused:
        if _has_record_a_line(head):
            yield from read_json_lines(stream, entry)
            return
        if len(head) == MAX_PAGE_BYTES:
            raise Refused(reasons.TOO_LARGE, "convert it to JSON Lines, as `jq -c '.[]'` does") from None
        raise
    records = document if isinstance(document, list) else [document] if is_named(document) else []
    if not any(isinstance(record, dict) for record in records):
        raise Refused(reasons.NOT_A_PAGE, "JSON that is not a list of records")
    for number, record in enumerate(records, 1):
        where = f"{entry.where}, record {number}"
        try:
            yield record_capture(record, entry.feed_site, f"{entry.page_name}:{number}").at(where)
        except Refused as refusal:
            yield refusal.at(where)


def starts_with_named_record(stream: IO[bytes]) -> bool:
    """Records with no name are named by line number, which only a reader that starts at the top can know."""
    with suppress(Refused):
        return is_named(_load(stream.readline(MAX_PAGE_BYTES)))
    return False


def _has_record_a_line(head: bytes) -> bool:
    lines = (line.rstrip(_AROUND_RECORD) for line in head.removeprefix(codecs.BOM_UTF8).split(b"\n", 10)[:10])
    return any(line.startswith(b"{") and line.endswith(b"}") for line in lines)


def is_named(record: object) -> bool:
    own = split_record(record)[0] if isinstance(record, dict) else {}
    return bool(own.get("id") or own.get("url"))


def _load(text: bytes | str) -> object:
    try:
        return load_json(text)
    except ValueError as error:
        raise Refused(reasons.BAD_RECORD, f"not JSON: {error}") from error
    except RecursionError as error:
        raise Refused(reasons.TOO_DEEP) from error


def _lines(stream: IO[bytes], span: Span) -> Iterator[tuple[str, bytes]]:
    """The lines that start in the span, each with its number or its offset. One past the size limit is cut short."""
    offset = number = 0
    if span.start:
        offset = stream.seek(span.start - 1) + _pass_line(stream, span.stop - span.start + 1)
    while offset < span.stop and (line := stream.readline(MAX_PAGE_BYTES + 1)):
        number += 1
        yield f"@{offset}" if span.start else f":{number}", line
        offset += len(line)
        if not line.endswith(b"\n"):
            offset += _pass_line(stream, span.stop - offset)


def _pass_line(stream: IO[bytes], limit: int) -> int:
    """Reads to the end of the line, or past `limit` bytes, and says how many that took."""
    passed = 0
    while passed < limit and (piece := stream.readline(MEBIBYTE)):
        passed += len(piece)
        if piece.endswith(b"\n"):
            break
    return passed
