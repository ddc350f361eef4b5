"""The pages in a WARC file, as WARC 1.1 means its responses, segments, revisits and truncated records."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import IO

from msgspec.structs import replace

from raf.crawl import reasons
from raf.crawl.captures import check_status, short
from raf.crawl.entry import WHOLE, FileSpan
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.crawl.responses import parse_header, read_resource, read_response
from raf.crawl.streams import seekable
from raf.crawl.urls import page_key, site_of
from raf.crawl.warc_records import MAX_BLOCK_BYTES, WarcRecord, is_warc, read_records
from raf.tabular.streams import BLOCK_BYTES

LOOK_AHEAD = 1_000
"""The later segments of a record are looked for among so many records past the span, and in each later file."""

MAX_UNFINISHED = 16
"""Records whose later segments are awaited at once. Each is held in memory, and a crawler has one at a time."""

NOT_MODIFIED = 304

LaterFiles = Iterable[Callable[[], IO[bytes]]]


def read_warc(
    stream: IO[bytes], where: str, span: FileSpan, gzipped: bool, later_files: LaterFiles = ()
) -> Iterator[Capture | Skip]:
    """The pages of the records that start in the span. The stream must be able to seek."""
    segments, originals = _Segments(), _Originals(stream, where, gzipped)
    for found in read_records(stream, where, span, gzipped):
        if isinstance(found, Skip):
            yield found
        elif record := segments.joined(found):
            yield from _page(originals.in_place_of(record))
    for record in _beyond(stream, span, gzipped, later_files, segments):
        if record.kind == "continuation" and (whole := segments.joined(record)) and whole.kind != "continuation":
            yield from _page(whole)
    for record in segments.unfinished.values():
        yield from _page(record._replace(fields=record.fields | {"warc-truncated": "a later segment is missing"}))


class _Segments:
    """A record that does not fit into a file goes on in `continuation` records."""

    def __init__(self) -> None:
        self.unfinished: dict[str, WarcRecord] = {}

    def joined(self, record: WarcRecord) -> WarcRecord | None:
        """None while segments are to come. A continuation whose start is not in hand is given back."""
        number = record.fields.get("warc-segment-number", "")
        origin = record.fields.get("warc-segment-origin-id" if record.kind == "continuation" else "warc-record-id", "")
        is_last = "warc-segment-total-length" in record.fields
        if record.kind == "continuation":
            start = self.unfinished.get(origin)
            if not start or number != str(int(start.fields["warc-segment-number"]) + 1):
                return record
            own = {
                name: record.fields[name] for name in ("warc-segment-number", "warc-truncated") if name in record.fields
            }
            block = (start.block + record.block)[:MAX_BLOCK_BYTES]
            record = start._replace(fields=start.fields | own, block=block, size=start.size + record.size)
        elif number != "1" or len(self.unfinished) >= MAX_UNFINISHED:
            return (
                record._replace(fields=record.fields | {"warc-truncated": "it has more segments"}) if number else record
            )
        self.unfinished[origin] = record
        return self.unfinished.pop(origin) if is_last else None


def _beyond(
    stream: IO[bytes], span: FileSpan, gzipped: bool, later_files: LaterFiles, segments: _Segments
) -> Iterator[WarcRecord]:
    """The records after the span, for as long as a segment is missing."""

    def records(file: IO[bytes], span: FileSpan, gzipped: bool) -> Iterator[WarcRecord]:
        for found in islice(read_records(file, "", span, gzipped), LOOK_AHEAD):
            if not segments.unfinished:
                return
            if isinstance(found, WarcRecord):
                yield found

    if segments.unfinished and span.stop != WHOLE.stop:
        yield from records(stream, FileSpan(span.stop), gzipped)
    for open_file in later_files:
        if not segments.unfinished:
            return
        with suppress(Refused, FileNotFoundError, PermissionError), open_file() as opened, seekable(opened) as file:
            yield from records(file, WHOLE, is_warc(file.read(BLOCK_BYTES), gzipped=True))


class _Originals:
    """A revisit says that a page has the content of an earlier record: perhaps an older one, or another URL's."""

    def __init__(self, stream: IO[bytes], where: str, gzipped: bool) -> None:
        self._stream, self._where, self._gzipped = stream, where, gzipped
        self._offsets: dict[str, int] = {}
        self._latest: dict[str, int] = {}

    def in_place_of(self, record: WarcRecord) -> WarcRecord:
        """The original under the revisit's URL and date, where it is in this span and tells anything new."""
        if record.kind == "response":
            self._offsets |= dict.fromkeys(_references(record), record.offset)
            self._latest[record.url] = record.offset
        if record.kind != "revisit" or _status(record) not in (200, NOT_MODIFIED):
            return record
        for reference in _references(record):
            if (offset := self._offsets.get(reference)) not in (None, self._latest.get(record.url)):
                return self._read_again(record, offset or 0, reference)
        return record

    def _read_again(self, revisit: WarcRecord, offset: int, reference: str) -> WarcRecord:
        position = self._stream.tell()
        original = next(read_records(self._stream, self._where, FileSpan(offset, offset + 1), self._gzipped), None)
        self._stream.seek(position)
        if not isinstance(original, WarcRecord) or reference not in _references(original):
            return revisit
        self._latest[revisit.url] = offset
        own = {name: revisit.fields.get(name, "") for name in ("warc-target-uri", "warc-date")}
        return original._replace(fields=original.fields | own, where=revisit.where)


def _references(record: WarcRecord) -> list[str]:
    """The ways in which a revisit names its original, or in which a response may be named."""
    names = ("warc-record-id", "warc-target-uri", "warc-date")
    if record.kind == "revisit":
        names = ("warc-refers-to", "warc-refers-to-target-uri", "warc-refers-to-date")
    record_id, url, date = (record.fields.get(name, "").strip("<>") for name in names)
    return list(filter(None, (record_id, url and date and f"{url} {date}", record.fields.get("warc-payload-digest"))))


def _page(record: WarcRecord) -> Iterator[Capture | Skip]:
    """Nothing for a request, or another record that only describes the crawl."""
    url, captured, fields = record.url, _date(record.fields.get("warc-date", "")), record.fields
    where, truncated = f"{record.where}: {url}", fields.get("warc-truncated")
    try:
        if record.kind == "response" and record.block.startswith(b"HTTP/"):
            yield read_response(url, captured, record.block, record.size, truncated).at(where)
        elif record.kind in ("response", "resource", "conversion"):
            content_type = fields.get("content-type", "")
            yield read_resource(url, captured, content_type, record.block, record.size, truncated).at(where)
        elif record.kind == "revisit":
            if (status := _status(record)) not in (200, NOT_MODIFIED):
                check_status(str(status))
            raise Refused(reasons.REVISIT, status=NOT_MODIFIED)
        elif record.kind == "continuation":
            raise Refused(reasons.NOT_A_PAGE, "a later segment of a record, which is read with its first")
        elif record.kind not in ("warcinfo", "request", "metadata"):
            raise Refused(reasons.BAD_RECORD, f"a record of type {record.kind!r}")
    except Refused as refusal:
        site, same_as = site_of(url), _date(fields.get("warc-refers-to-date", ""))
        yield replace(
            refusal.at(where), site=short(site), key=site and short(page_key(url)), captured=captured, same_as=same_as
        )


def _status(revisit: WarcRecord) -> int:
    """An error page can be met again too."""
    with suppress(Refused, ValueError):
        return int(parse_header(revisit.block)[0]) if revisit.block.startswith(b"HTTP/") else 200
    return 200


def _date(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
