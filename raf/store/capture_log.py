"""Reading all that a collection has captured, site by site."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, select

from raf.page.identity import Identity
from raf.store.bulk import ROWS_PER_STATEMENT, site_groups
from raf.store.capture_list import CONTENT, CaptureList, CaptureLists
from raf.store.chunks import ChunkPosition
from raf.store.columns import text_hash, unpack
from raf.store.jobs import JobRecord
from raf.store.shards import SeenShard, seen_shards
from raf.store.tables import chunks, contents, crawls, editions, jobs, shards, site_captures
from raf.work import batched

_BY_CRAWL = site_captures.join(shards).join(crawls)


class Content(NamedTuple):
    """A parsed page as it was stored, which any number of captures share."""

    id: int
    key: str
    identity: Identity
    place: ChunkPosition


class Captured(NamedTuple):
    """All that was captured of one site."""

    lists: CaptureLists
    contents: list[Content]
    """In order of id."""


class StoredEdition(NamedTuple):
    crawl_id: int
    linked: datetime
    is_own: bool
    shards: list[SeenShard]
    has_unread_shard: bool
    """One is damaged and gave nothing, so it may have held any site."""


class CaptureLog:
    """What a job sees: the crawls of the finished jobs and its own, without those that it withdraws."""

    def __init__(self, job: JobRecord) -> None:
        self._job = job
        with job.collection.database.read() as connection:
            self.shards = {shard.id: shard for shard in seen_shards(connection, job)}
            self._editions = list(self._read_editions(connection))
        self._editions_of: defaultdict[int, list[int]] = defaultdict(list)
        for number, edition in enumerate(self._editions):
            for shard in edition.shards:
                self._editions_of[shard.id].append(number)
        self._chunks: defaultdict[str, list[int]] = defaultdict(list)
        self._sizes: Counter[str] = Counter()
        self._last_chunk = 0

    def sites(self, shard_ids: Collection[int] | None = None) -> list[str]:
        """Those that any of the shards holds, in order."""
        wanted = self.shards if shard_ids is None else shard_ids
        query = select(site_captures.c.shard_id, site_captures.c.site).select_from(_BY_CRAWL)
        with self._job.collection.database.read() as connection:
            rows = connection.execute(query.where(crawls.c.collection_id == self._job.collection.id))
            return sorted({site for shard_id, site in rows if shard_id in wanted})

    def editions(self, shard_ids: Iterable[int]) -> list[StoredEdition]:
        """Those that hold any of the shards, in order of arrival, and with only these shards."""
        held = defaultdict(list)
        for shard_id in shard_ids:
            for number in self._editions_of[shard_id]:
                held[number].append(self.shards[shard_id])
        return [self._editions[number]._replace(shards=held[number]) for number in sorted(held)]

    def paths(self, sites: Iterable[str]) -> Iterator[tuple[str, SeenShard, Sequence[str]]]:
        """For each site, and each shard that holds it, the paths of a few of the files."""
        for some in batched(sorted(sites), ROWS_PER_STATEMENT) if self.shards else ():
            with self._job.collection.database.read() as connection:
                packed = _packed_lists(connection, self._job.collection.id, some)
            for site, lists in packed.items():
                for shard_id, data in lists.items():
                    if shard_id in self.shards:
                        yield site, self.shards[shard_id], CaptureList.unpacked(data).paths

    def read(self, site: str) -> Captured:
        return self._read_group([site])[site]

    def read_each(self, sites: Iterable[str]) -> Iterator[tuple[str, Captured]]:
        """Small sites are read ahead of their turn, and do not show what is written in between."""
        with self._job.collection.database.read() as connection:
            self._note_new_chunks(connection)
        for group in site_groups({site: self._sizes[site] for site in sites}):
            yield from self._read_group(group).items()

    def _read_group(self, sites: Sequence[str]) -> dict[str, Captured]:
        stored, found = defaultdict(list), {}
        with self._job.collection.database.read() as connection:
            self._note_new_chunks(connection)
            for site, content in self._contents(connection, sites):
                stored[site].append(content)
            packed = _packed_lists(connection, self._job.collection.id, sites)
        for site in sites:
            lists = CaptureLists({shard_id: data for shard_id, data in packed[site].items() if shard_id in self.shards})
            captured = lists.content_ids(lists)
            found[site] = Captured(lists, sorted(content for content in stored[site] if content.id in captured))
        return found

    def _note_new_chunks(self, connection: Connection) -> None:
        newer = (chunks.c.collection_id == self._job.collection.id, chunks.c.id > self._last_chunk)
        for chunk_id, site, pages in connection.execute(select(*chunks.c["id", "site", "page_count"]).where(*newer)):
            self._chunks[site].append(chunk_id)
            self._sizes[site] += pages
            self._last_chunk = max(self._last_chunk, chunk_id)

    def _contents(self, connection: Connection, sites: Sequence[str]) -> Iterator[tuple[str, Content]]:
        site_of = {chunk_id: site for site in sites for chunk_id in self._chunks[site]}
        for ids in batched(site_of, ROWS_PER_STATEMENT):
            rows = connection.execute(select(*chunks.c["id", "page_keys", "identities"]).where(chunks.c.id.in_(ids)))
            lists = {id_: (unpack(keys, list[str]), unpack(data, list[Identity])) for id_, keys, data in rows}
            query = select(*contents.c["id", "chunk_id", "position"]).where(contents.c.chunk_id.in_(ids))
            for id_, chunk_id, position in connection.execute(query).all():
                keys, identities = lists[chunk_id]
                yield site_of[chunk_id], Content(id_, keys[position], identities[position], (chunk_id, position))

    def _read_editions(self, connection: Connection) -> Iterator[StoredEdition]:
        by_arrival = defaultdict(list)
        for shard in self.shards.values():
            if not shard.is_replaced:
                by_arrival[shard.arrival].append(shard)
        query = select(editions, jobs.c.created).join(jobs, jobs.c.id == editions.c.job_id).order_by(editions.c.id)
        counts = (jobs.c.state == "finished") | (jobs.c.id == self._job.id)
        for row in connection.execute(query.where(jobs.c.collection_id == self._job.collection.id, counts)):
            if held := [shard for arrival in unpack(row.arrivals, list[int]) for shard in by_arrival[arrival]]:
                has_unread_shard = any(shard.damaged and not shard.entries for shard in held)
                yield StoredEdition(row.crawl_id, row.created, row.job_id == self._job.id, held, has_unread_shard)


def capture_lists(connection: Connection, collection_id: int, site: str) -> CaptureLists:
    """By shard, whichever job read it."""
    return CaptureLists(_packed_lists(connection, collection_id, [site])[site])


def _packed_lists(connection: Connection, collection_id: int, sites: Sequence[str]) -> dict[str, dict[int, bytes]]:
    """By site, and in order of shard."""
    by_hash: dict[int, dict[int, bytes]] = {text_hash(site): {} for site in sites}
    query = select(*site_captures.c["site_hash", "shard_id", "captures"]).select_from(_BY_CRAWL)
    query = query.where(crawls.c.collection_id == collection_id, site_captures.c.site_hash.in_(list(by_hash)))
    for site_hash, shard_id, data in connection.execute(query.order_by(shards.c.id)):
        by_hash[site_hash][shard_id] = data
    return {site: by_hash[text_hash(site)] for site in sites}


def drop_uncaptured(connection: Connection, collection_id: int) -> None:
    """The contents whose last capture went with its shard."""
    stored = select(contents.c.id).join(chunks, chunks.c.id == contents.c.chunk_id)
    ids = np.sort(np.fromiter(connection.scalars(stored.where(chunks.c.collection_id == collection_id)), np.int64))
    is_captured = np.zeros(len(ids), np.bool_)
    lists = select(site_captures.c.captures).select_from(_BY_CRAWL).where(crawls.c.collection_id == collection_id)
    for data in connection.scalars(lists.execution_options(yield_per=100)):
        is_captured[np.searchsorted(ids, CaptureList.unpacked(data).rows[:, CONTENT])] = True
    for unused in batched(ids[~is_captured].tolist(), ROWS_PER_STATEMENT):
        connection.execute(delete(contents).where(contents.c.id.in_(unused)))
