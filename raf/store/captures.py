"""Saving what a shard holds: a row for each capture, and its parsed page in a compressed chunk of its site."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, insert, select, update

from raf.crawl.model import Capture, Skip
from raf.crawl.shards import Shard
from raf.page.model import Page
from raf.page.summary import Summary
from raf.store.bulk import insert_rows
from raf.store.columns import fingerprint, pack, unpack
from raf.store.jobs import JobRecord
from raf.store.tables import captures, chunks, crawls, shards

CHUNK_PAGES = 256
"""A position in a chunk is stored as one byte."""

CHUNK_BYTES = 4 << 20
"""Before compression. A site's template repeats often enough in this, and one page is still quick to get at."""

BUFFER_BYTES = 64 << 20
"""A shard that cannot be split, such as a compressed feed, is saved in parts of this size."""

ARRIVALS_PER_SHARD = 1 << 32
_BYTES_PER_CAPTURE = 500

_KNOWN = select(
    captures.c.content, captures.c.chunk_id, captures.c.position, captures.c.shard_id, captures.c.arrival
).where(captures.c.content.in_(bindparam("contents", expanding=True)))


class _Parsed(NamedTuple):
    content: bytes
    key: str
    summary: msgspec.Raw
    page: msgspec.Raw


class _Seen(NamedTuple):
    ordinal: int
    page: bytes
    content: bytes
    captured: float | None
    arrival: int


class ShardWriter:
    """Takes a shard's captures in order. Saving the same shard twice, even at once, does no harm."""

    def __init__(self, job: JobRecord, shard_id: int) -> None:
        self._job, self._shard_id = job, shard_id
        query = select(shards.c.shard, shards.c.read_by, shards.c.crawl_id, crawls.c.location).join(crawls)
        with job.collection.database.read() as connection:
            row = connection.execute(query.where(shards.c.id == shard_id)).one()
            earlier = select(shards.c.id).where(shards.c.crawl_id == row.crawl_id, shards.c.job_id != job.id)
            self._outdated_shards = set(connection.scalars(earlier))
        self.shard, self.crawl, self.is_done = unpack(row.shard, Shard), str(row.location), row.read_by is not None
        self._seen: list[_Seen] = []
        self._unsaved: defaultdict[str, list[_Parsed]] = defaultdict(list)
        self._places: dict[bytes, tuple[int, int] | None] = {}
        self._arrivals: dict[bytes, int] = {}
        self._entries = self._parsed = self._buffered = 0

    def look_up(self, batch: Sequence[Capture]) -> list[bytes]:
        """The captures' contents, of which `has` then knows whether they are stored."""
        if self._buffered > BUFFER_BYTES:
            self._save()
        collection = str(self._job.collection.id)
        contents = [fingerprint(collection, c.site, c.key, c.name, c.url, c.digest.hex()) for c in batch]
        with self._job.collection.database.read() as connection:
            for content, chunk_id, position, shard_id, arrival in connection.execute(_KNOWN, {"contents": contents}):
                self._places[content] = chunk_id, position
                if shard_id in self._outdated_shards:
                    self._arrivals[content] = max(arrival, self._arrivals.get(content, 0))
        return contents

    def has(self, content: bytes) -> bool:
        return content in self._places

    def add_page(self, content: bytes, page: Page, summary: Summary) -> None:
        parsed = _Parsed(content, page.key, _encoded(summary), _encoded(page))
        self._unsaved[page.site].append(parsed)
        self._places[content] = None
        self._parsed += 1
        self._buffered += len(parsed.summary) + len(parsed.page)

    def add_capture(self, content: bytes, capture: Capture, captured: datetime | None) -> None:
        # A page that is read again only because its file or its neighbours changed has not arrived anew.
        arrival = self._arrivals.pop(content, None) or self._shard_id * ARRIVALS_PER_SHARD + self._entries
        page = fingerprint(capture.site, capture.key)
        seconds = captured.timestamp() if captured else None
        self._seen.append(_Seen(self._entries, page, content, seconds, arrival))
        self._entries += 1
        self._buffered += _BYTES_PER_CAPTURE

    def finish(self, skips: Sequence[Skip]) -> None:
        values: dict[str, object] = {"read_by": self._job.id, "entries": self._entries, "parsed": self._parsed}
        if skips:
            values |= {"skips": pack(skips), "skip_counts": pack(dict(Counter(skip.reason for skip in skips)))}
        self._save(values)

    def _save(self, shard_values: dict[str, object] | None = None) -> None:
        # Compress first: in SQLite the other workers wait while this one writes.
        groups = [(site, group) for site, pages in self._unsaved.items() for group in _chunked(pages)]
        rows = [_chunk_row(self._job.collection.id, site, group) for site, group in groups]
        with self._job.write() as connection:
            for (_, group), chunk_id in zip(groups, _insert_chunks(connection, rows), strict=True):
                self._places.update((page.content, (chunk_id, position)) for position, page in enumerate(group))
            seen = ((self._shard_id, *seen, *(self._places[seen.content] or ())) for seen in self._seen)
            insert_rows(connection, captures, seen, or_ignore=True)
            if shard_values:
                connection.execute(update(shards).where(shards.c.id == self._shard_id).values(shard_values))
        self._seen, self._unsaved, self._places, self._buffered = [], defaultdict(list), {}, 0


def _encoded(value: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.msgpack.encode(value))


def _chunked(pages: list[_Parsed]) -> Iterator[list[_Parsed]]:
    group: list[_Parsed] = []
    size = 0
    for page in pages:
        if len(group) == CHUNK_PAGES or size > CHUNK_BYTES:
            yield group
            group, size = [], 0
        group.append(page)
        size += len(page.page)
    yield group


def _chunk_row(collection_id: int, site: str, group: list[_Parsed]) -> dict[str, object]:
    _, keys, summaries, pages = zip(*group, strict=True)
    columns = {"page_keys": pack(keys), "summaries": pack(summaries), "pages": pack(pages)}
    return {"collection_id": collection_id, "site": site, **columns}


def _insert_chunks(connection: Connection, rows: list[dict[str, object]]) -> Sequence[int]:
    statement = insert(chunks).returning(chunks.c.id, sort_by_parameter_order=True)
    return connection.scalars(statement, rows).all() if rows else ()
