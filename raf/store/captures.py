"""Saving what a shard holds: a row for each capture, and its parsed page in a compressed chunk of its site."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, insert, select, update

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
"""A shard that cannot be split, such as a compressed feed, is saved in parts of this size, or of this many captures."""
BUFFER_CAPTURES = 50_000

ARRIVALS_PER_SHARD = 1 << 32

Place = tuple[int, int]
"""A chunk, and a position in it."""


class Sighting(NamedTuple):
    """A capture without its content."""

    page: bytes
    content: bytes
    captured: float | None
    arrival: int | None
    """When it first came, if its crawl held it before. A change elsewhere in its file does not make it newer."""
    place: Place | None
    """Where its page is stored, if it has been parsed before."""


class Parsed(NamedTuple):
    site: str
    key: str
    summary: bytes
    page: bytes

    @staticmethod
    def of(page: Page, summary: Summary) -> "Parsed":
        return Parsed(page.site, page.key, msgspec.msgpack.encode(summary), msgspec.msgpack.encode(page))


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
        self._sightings: list[Sighting] = []
        self._unsaved: dict[bytes, Parsed] = {}
        self._saved = self._parsed = self._buffered = 0

    def look_up(self, batch: Sequence[Capture], crawl_date: datetime | None) -> list[Sighting]:
        collection = str(self._job.collection.id)
        contents = [fingerprint(collection, c.site, c.key, c.name, c.url, c.digest.hex()) for c in batch]
        places: dict[bytes, Place] = {}
        arrivals: dict[bytes, int] = {}
        known = select(*captures.c["content", "chunk_id", "position", "shard_id", "arrival"])
        with self._job.collection.database.read() as connection:
            for row in connection.execute(known.where(captures.c.content.in_(contents))):
                places[row.content] = row.chunk_id, row.position
                if row.shard_id in self._outdated_shards:
                    arrivals[row.content] = max(row.arrival, arrivals.get(row.content, 0))
        times = (when.timestamp() if (when := capture.captured or crawl_date) else None for capture in batch)
        return [
            Sighting(fingerprint(capture.site, capture.key), content, time, arrivals.get(content), places.get(content))
            for capture, content, time in zip(batch, contents, times, strict=True)
        ]

    def add(self, sighting: Sighting, parsed: Parsed | None) -> None:
        self._sightings.append(sighting)
        if parsed:
            self._unsaved[sighting.content] = parsed
            self._parsed += 1
            self._buffered += len(parsed.summary) + len(parsed.page)
        if self._buffered > BUFFER_BYTES or len(self._sightings) == BUFFER_CAPTURES:
            self._save()

    def finish(self, skips: Sequence[Skip]) -> None:
        entries = self._saved + len(self._sightings)
        values: dict[str, object] = {"read_by": self._job.id, "entries": entries, "parsed": self._parsed}
        if skips:
            values |= {"skips": pack(skips), "skip_counts": pack(dict(Counter(skip.reason for skip in skips)))}
        self._save(values)

    def _save(self, shard_values: dict[str, object] | None = None) -> None:
        # Compress first: in SQLite the other workers wait while this one writes.
        groups = list(_chunked(self._unsaved))
        rows = [_chunk_row(self._job.collection.id, [self._unsaved[content] for content in group]) for group in groups]
        with self._job.write() as connection:
            ids = zip(groups, _insert_chunks(connection, rows), strict=True)
            places = {content: (chunk_id, at) for group, chunk_id in ids for at, content in enumerate(group)}
            insert_rows(connection, captures, self._capture_rows(places), or_ignore=True)
            if shard_values:
                connection.execute(update(shards).where(shards.c.id == self._shard_id).values(shard_values))
        self._saved += len(self._sightings)
        self._sightings, self._unsaved, self._buffered = [], {}, 0

    def _capture_rows(self, places: dict[bytes, Place]) -> Iterator[tuple[object, ...]]:
        for ordinal, (page, content, captured, arrival, place) in enumerate(self._sightings, self._saved):
            arrival = arrival or self._shard_id * ARRIVALS_PER_SHARD + ordinal
            yield self._shard_id, ordinal, page, content, captured, arrival, *(place or places[content])


def _chunk_row(collection_id: int, pages: Sequence[Parsed]) -> dict[str, object]:
    return {
        "collection_id": collection_id,
        "site": pages[0].site,
        "page_count": len(pages),
        "page_bytes": sum(len(page.page) for page in pages),
        "page_keys": pack([page.key for page in pages]),
        "summaries": pack([msgspec.Raw(page.summary) for page in pages]),
        "pages": pack([msgspec.Raw(page.page) for page in pages]),
    }


def _insert_chunks(connection: Connection, rows: list[dict[str, object]]) -> Sequence[int]:
    statement = insert(chunks).returning(chunks.c.id, sort_by_parameter_order=True)
    return connection.scalars(statement, rows).all() if rows else ()


def _chunked(pages: dict[bytes, Parsed]) -> Iterator[list[bytes]]:
    """The pages' contents, in the groups that are stored together."""
    groups: defaultdict[str, list[bytes]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    for content, page in pages.items():
        groups[page.site].append(content)
        sizes[page.site] += len(page.page)
        if len(groups[page.site]) == CHUNK_PAGES or sizes[page.site] > CHUNK_BYTES:
            yield groups.pop(page.site)
            del sizes[page.site]
    yield from groups.values()
