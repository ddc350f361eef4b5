"""JSON Lines, and JSON files that hold a list of records, bare or wrapped."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from raf.crawl import reasons
from raf.crawl.entry import WHOLE, CrawlEntry, FileSpan
from raf.crawl.feeds.feed import FeedRow, Rows, read_feed
from raf.crawl.feeds.fields import role_values
from raf.crawl.feeds.json_text import AROUND_RECORD, NO_RECORD, JsonDocument, line_values, load_value
from raf.crawl.feeds.wrapped import is_offer, unwrapped, wrapped_records
from raf.crawl.limits import MAX_PAGE_BYTES, MEBIBYTE, check_bad_run, check_page_size
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.tabular.streams import open_text, peek, to_text, without_utf16
from raf.values.roles import Role


def read_json_lines(stream: IO[bytes], entry: CrawlEntry) -> Iterator[Capture | Skip]:
    return read_feed(partial(_line_rows, without_utf16(stream), entry), entry)


def read_json(stream: IO[bytes], entry: CrawlEntry) -> Iterator[Capture | Skip]:
    """A `.json` file is a list of records, one record, JSON Lines, or a stray file such as a manifest."""
    head, stream = peek(without_utf16(stream), MEBIBYTE)
    if _has_record_a_line(head):
        return read_json_lines(stream, entry)
    return read_feed(lambda _: _document_rows(JsonDocument(open_text(stream)), entry), entry)


def has_records_by_line(stream: IO[bytes]) -> bool:
    """Only then can a reader start in the middle of the file."""
    with suppress(Refused):
        return isinstance(load_value(to_text(stream.readline(MAX_PAGE_BYTES)).strip(AROUND_RECORD)), dict)
    return False


def _has_record_a_line(head: bytes) -> bool:
    lines = [to_text(line).strip(AROUND_RECORD) for line in head.split(b"\n", 10)[:10]]
    filled = [line for line in lines if line]
    records = [line for line in filled if line.startswith("{") and line.endswith("}")]
    return len(filled) > 1 and filled[0] in ("[", *records[:1]) and filled[1] in records


def _rows_of(value: object, where: str, is_document: bool = False) -> Rows:
    if isinstance(value, dict):
        records = wrapped_records(value, is_document)
    else:
        records = value if isinstance(value, list) and any(isinstance(inner, dict) for inner in value) else None
    if records is None:
        yield _row(value, where)
    elif not records:
        yield Refused(reasons.EMPTY, "a list with no records").at(where)
    else:
        yield from (_row(record, f"{where}, record {number}") for number, record in enumerate(records, 1))


def _row(value: object, where: str) -> FeedRow | Skip:
    if isinstance(record := unwrapped(value), dict):
        return FeedRow(where, record)
    return Refused(reasons.BAD_RECORD, "not an object with fields").at(where)


def _line_rows(stream: IO[bytes], entry: CrawlEntry, span: FileSpan) -> Rows:
    bad_run = 0
    if entry.span != WHOLE:
        stream.seek(0)
    for place, line in _lines(stream, span):
        where, bad_run = f"{entry.where}{place}", bad_run + 1
        try:
            check_page_size(len(line))
            if not NO_RECORD.fullmatch(text := to_text(line)):
                for value in line_values(text):
                    bad_run = 0
                    yield from _rows_of(value, where)
        except Refused as refusal:
            yield refusal.at(where)
        check_bad_run(bad_run)


def _document_rows(document: JsonDocument, entry: CrawlEntry) -> Rows:
    number = 0
    if document.next_character() == "{":
        try:
            first = document.value()
        except Refused:
            if not document.enter_list():
                raise
            while document.next_character() not in ("]", ""):
                yield _row(document.value(), f"{entry.where}, record {(number := number + 1)}")
            if not document.next_character():
                raise Refused(reasons.DAMAGED, "the list is cut off") from None
            return
        if not document.next_character() and not _holds_records(first):
            raise Refused(reasons.NOT_A_PAGE, "JSON that is not a list of records")
        yield from _rows_of(first, entry.where, is_document=True)
        number = 1
    elif document.next_character() != "[" or document.next_character(NO_RECORD) != "{":
        raise Refused(reasons.NOT_A_PAGE, "JSON that is not a list of records")
    while document.next_character(NO_RECORD):
        yield from _rows_of(document.value(), f"{entry.where}, record {(number := number + 1)}")


def _holds_records(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    is_named = bool(role_values(value).keys() & {Role.ID, Role.URL})
    return is_named or is_offer(value) or wrapped_records(value, is_document=True) is not None


def _lines(stream: IO[bytes], span: FileSpan) -> Iterator[tuple[str, bytes]]:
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
