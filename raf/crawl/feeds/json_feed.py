"""JSON Lines, and JSON files that hold a list of records, bare or wrapped."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from raf.crawl import reasons
from raf.crawl.entry import WHOLE, Entry, Span
from raf.crawl.feeds.feed import FeedRow, Rows, read_feed
from raf.crawl.feeds.fields import role_values
from raf.crawl.feeds.wrapped import OTHER_LISTS, PRODUCT_LISTS, is_offer, unwrapped, wrapped_records
from raf.crawl.lenient_json import load_json, load_json_at
from raf.crawl.limits import MAX_PAGE_BYTES, MEBIBYTE, check_bad_run, check_page_size
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.tabular.streams import open_text, peek, to_text, without_utf16
from raf.values.roles import Role

# A list that is written with one record a line, as Scrapy does, is JSON Lines but for its brackets and commas.
# A second run appends a second list.
_AROUND_RECORD = " \t\r\n,\ufeff"
_NO_RECORD = re.compile(r"[\[\],\s\ufeff]*")
_BETWEEN_RECORDS = re.compile(r"[,\s]*")
_WRAPPED_LIST = [
    re.compile(rf'"(?:{names})"\s*:\s*\[(?=\s*\{{)', re.IGNORECASE) for names in (PRODUCT_LISTS, OTHER_LISTS)
]


def read_json_lines(stream: IO[bytes], entry: Entry) -> Iterator[Capture | Skip]:
    return read_feed(partial(_line_rows, without_utf16(stream), entry), entry)


def read_json(stream: IO[bytes], entry: Entry) -> Iterator[Capture | Skip]:
    """A `.json` file is a list of records, one record, JSON Lines, or a stray file such as a manifest."""
    head, stream = peek(without_utf16(stream), MEBIBYTE)
    if _has_record_a_line(head):
        return read_json_lines(stream, entry)
    return read_feed(lambda _: _document_rows(_Document(open_text(stream)), entry), entry)


def has_records_by_line(stream: IO[bytes]) -> bool:
    """Only then can a reader start in the middle of the file."""
    with suppress(Refused):
        return isinstance(_load(to_text(stream.readline(MAX_PAGE_BYTES)).strip(_AROUND_RECORD)), dict)
    return False


def _has_record_a_line(head: bytes) -> bool:
    lines = [to_text(line).strip(_AROUND_RECORD) for line in head.split(b"\n", 10)[:10]]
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


def _line_rows(stream: IO[bytes], entry: Entry, span: Span) -> Rows:
    bad_run = 0
    if entry.span != WHOLE:
        stream.seek(0)
    for place, line in _lines(stream, span):
        where, bad_run = f"{entry.where}{place}", bad_run + 1
        try:
            check_page_size(len(line))
            if not _NO_RECORD.fullmatch(text := to_text(line)):
                record = _load(text.strip(_AROUND_RECORD).removeprefix("][").lstrip())
                bad_run = 0
                yield from _rows_of(record, where)
        except Refused as refusal:
            yield refusal.at(where)
        check_bad_run(bad_run)


class _Document:
    """JSON text of any length, read a value at a time."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self._window, self._at = text, "", 0
        self._fill()

    def next_character(self, passing: re.Pattern[str] = _BETWEEN_RECORDS) -> str:
        while True:
            self._at = passed.end() if (passed := passing.match(self._window, self._at)) else self._at
            if self._at < len(self._window) or not self._fill():
                return self._window[self._at : self._at + 1]

    def value(self) -> object:
        while True:
            try:
                value, self._at = load_json_at(self._window, self._at)
                return value
            except RecursionError as error:
                raise Refused(reasons.TOO_DEEP) from error
            except ValueError as error:
                check_page_size(len(self._window) - self._at)
                if not self._fill():
                    raise Refused(reasons.DAMAGED, f"not JSON, so the rest was not read: {error.args[0]}") from error

    def enter_list(self) -> bool:
        """Moves into the list of a wrapper that is too large or too damaged to be read whole."""
        found = next(filter(None, (names.search(self._window, self._at) for names in _WRAPPED_LIST)), None)
        self._at = found.end() if found else self._at
        return bool(found)

    def _fill(self) -> bool:
        rest = self._window[self._at :]
        more = self._text.read(min(max(MEBIBYTE, len(rest)), MAX_PAGE_BYTES + 1 - len(rest)))
        self._window, self._at = rest + more, 0
        return bool(more)


def _document_rows(document: _Document, entry: Entry) -> Rows:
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
    elif document.next_character() != "[" or document.next_character(_NO_RECORD) != "{":
        raise Refused(reasons.NOT_A_PAGE, "JSON that is not a list of records")
    while document.next_character(_NO_RECORD):
        yield from _rows_of(document.value(), f"{entry.where}, record {(number := number + 1)}")


def _holds_records(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    is_named = bool(role_values(value).keys() & {Role.ID, Role.URL})
    return is_named or is_offer(value) or wrapped_records(value, is_document=True) is not None


def _load(text: str) -> object:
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
