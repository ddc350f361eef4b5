"""Saving what a shard holds: each content that is new, and for each site the list of its captures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple
from zlib import crc32

import numpy as np
from sqlalchemy import Column, select, update

from raf.catalog.history.sightings import GONE, UNANSWERED, UNCHANGED, UNDATED
from raf.crawl import reasons
from raf.crawl.model import Capture, Skip
from raf.crawl.shards import Shard
from raf.page.version import PARSER_VERSION
from raf.store.bulk import ROWS_PER_STATEMENT, insert_rows
from raf.store.capture_list import CaptureList, Miss
from raf.store.chunks import CHUNK_PAGES, NewChunks, Parsed
from raf.store.columns import fingerprint, pack, text_hash, unpack
from raf.store.jobs import JobRecord
from raf.store.tables import contents, crawls, shards, site_captures
from raf.work import batched

BUFFER_BYTES = 64 << 20
"""A shard that cannot be split, such as a compressed feed, saves its pages in parts of this size, or of this many."""
BUFFER_PAGES = 50_000

PATHS_KEPT = 8
"""For each site of a shard. Its files nearly always share the folders that could have named it."""

_FILE_DAMAGE = (reasons.DAMAGED, reasons.UNREADABLE, reasons.UNFINISHED)
_PERMANENT_REDIRECTS = (301, 308)


class Arrival(NamedTuple):
    """A capture without its content."""

    site: str
    digest: bytes
    content_id: int | None
    """If it has been parsed before."""
    time: int
    feed: int


class ShardWriter:
    """Takes a shard's captures in order. Saving the same shard twice, even at once, does no harm."""

    def __init__(self, job: JobRecord, shard_id: int, date_of_crawl: Callable[[str], datetime | None]) -> None:
        self._job, self._shard_id = job, shard_id
        query = select(shards.c.shard, shards.c.read_by, crawls.c.location).join(crawls)
        with job.collection.database.read() as connection:
            row = connection.execute(query.where(shards.c.id == shard_id)).one()
        self.shard, self.is_done = unpack(row.shard, Shard), row.read_by is not None
        self._crawl_date = date_of_crawl(row.location)
        self._reader = f"{job.collection.id} {PARSER_VERSION}"
        self._waiting: list[Arrival] = []
        self._unsaved: dict[bytes, Parsed] = {}
        self._rows: defaultdict[str, list[np.ndarray]] = defaultdict(list)
        self._paths: defaultdict[str, set[str]] = defaultdict(set)
        self._entries = self._parsed = self._buffered = 0

    def look_up(self, batch: Sequence[Capture]) -> list[Arrival]:
        digests = [fingerprint(self._reader, c.site, c.key, c.name, c.url, c.digest.hex()) for c in batch]
        ids = self._stored(contents.c.digest, digests)
        for capture in batch:
            if len(paths := self._paths[capture.site]) < PATHS_KEPT:
                paths.add(_file_of(capture))
        return [
            Arrival(c.site, digest, ids.get(digest), self._time(c.captured), crc32(c.feed.encode(errors="replace")))
            for c, digest in zip(batch, digests, strict=True)
        ]

    def add(self, arrival: Arrival, parsed: Parsed | None) -> None:
        self._waiting.append(arrival)
        if parsed:
            self._unsaved[arrival.digest] = parsed
            self._parsed += 1
            self._buffered += len(parsed.summary) + len(parsed.page)
        if self._buffered > BUFFER_BYTES or len(self._waiting) == BUFFER_PAGES:
            self._save_pages()

    def finish(self, skips: Sequence[Skip]) -> None:
        self._save_pages()
        misses = defaultdict(list)
        for skip in skips:
            if skip.key and skip.reason != reasons.NOT_A_PAGE and skip.status not in _PERMANENT_REDIRECTS:
                time, same_as = self._time(skip.captured), self._time(skip.same_as) if skip.same_as else UNDATED
                misses[skip.site].append(Miss(skip.key, _meaning(skip), time, skip.status >= 400, same_as))
        rows = []
        for site in sorted({*self._rows, *misses}):
            captured = np.concatenate([np.empty((0, 4), np.int64), *self._rows[site]])
            listed = CaptureList(captured, misses[site], sorted(self._paths[site]))
            rows.append((self._shard_id, text_hash(site), site, listed.packed()))
        values = {"read_by": self._job.id, "entries": self._entries, "parsed": self._parsed, **_skip_columns(skips)}
        with self._job.write() as connection:
            insert_rows(connection, site_captures, rows, or_ignore=True)
            connection.execute(update(shards).where(shards.c.id == self._shard_id).values(values))

    def _save_pages(self) -> None:
        ids = self._store_contents()
        by_site = defaultdict(list)
        for ordinal, (site, digest, content_id, time, feed) in enumerate(self._waiting, self._entries):
            by_site[site].append((content_id or ids[digest], time, ordinal, feed))
        for site, rows in by_site.items():
            self._rows[site].append(np.array(rows, np.int64))
        self._entries += len(self._waiting)
        self._waiting, self._unsaved, self._buffered = [], {}, 0

    def _store_contents(self) -> dict[bytes, int]:
        """Gives the ids by digest. An id is the place at which the content was first stored, and none is used twice."""
        lasting = {d: fingerprint(self._reader, p.lasting.hex()) for d, p in self._unsaved.items() if p.lasting}
        stored = self._stored(contents.c.parsed_digest, lasting.values())
        ids = {digest: stored[parsed] for digest, parsed in lasting.items() if parsed in stored}
        if new := {digest: page for digest, page in self._unsaved.items() if digest not in ids}:
            new_chunks = NewChunks(self._job.collection.id, new)
            with self._job.write() as connection:
                places = new_chunks.insert(connection)
                ids |= {digest: chunk_id * CHUNK_PAGES + position for digest, (chunk_id, position) in places.items()}
                insert_rows(connection, contents, ((ids[d], d, lasting.get(d), *place) for d, place in places.items()))
        return ids

    def _stored(self, column: Column[bytes], digests: Iterable[bytes]) -> dict[bytes, int]:
        """The id of the first content with each digest. Two workers may have stored one twice."""
        ids: dict[bytes, int] = {}
        with self._job.collection.database.read() as connection:
            for some in batched(digests, ROWS_PER_STATEMENT):
                rows = connection.execute(select(column, contents.c.id).where(column.in_(some)))
                ids |= {row[0]: row[1] for row in sorted(rows, reverse=True)}
        return ids

    def _time(self, captured: datetime | None) -> int:
        moment = captured or self._crawl_date
        return max(round(moment.timestamp() * 1000), UNDATED) if moment else UNDATED


def _file_of(capture: Capture) -> str:
    """`where` goes on with a line or an offset, and a WARC's with a URL."""
    folder, _, name = capture.where.partition(" at offset")[0].rpartition("/")
    return f"{folder}/{name.partition(':')[0].partition(', ')[0]}"


def _meaning(skip: Skip) -> int:
    return GONE if skip.is_gone else UNCHANGED if skip.reason == reasons.REVISIT else UNANSWERED


def _skip_columns(skips: Sequence[Skip]) -> dict[str, object]:
    if not skips:
        return {}
    nameless = [skip for skip in skips if not skip.key and skip.reason not in (*reasons.HARMLESS, reasons.ROUNDED)]
    damaged = sum(skip.reason in _FILE_DAMAGE for skip in nameless)
    counts = dict(Counter(skip.reason for skip in skips))
    return {"skips": pack(skips), "skip_counts": pack(counts), "damaged": damaged, "lost": len(nameless) - damaged}
