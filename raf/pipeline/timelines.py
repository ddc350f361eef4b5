"""Each site's captures in order of time: which counts for each page, and what the page showed before."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter

import msgspec
import numpy as np
from msgspec import Struct

from raf.catalog.history.offers import Spell
from raf.catalog.history.sightings import (
    DAMAGED,
    GONE,
    SIGHTING,
    UNANSWERED,
    UNDATED,
    Batch,
    Edition,
    Sightings,
    joined,
)
from raf.catalog.history.stand_ins import block_pages, stand_ins
from raf.catalog.history.timeline import Timeline, timeline
from raf.catalog.history.visits import spans_of
from raf.meter import Meter
from raf.page.successors import is_same_offer
from raf.page.version import PARSER_VERSION
from raf.pipeline.job import Job
from raf.store.bulk import SITES_PER_GROUP
from raf.store.capture_list import CONTENT, ORDINAL, TIME, Miss
from raf.store.capture_log import Captured, CaptureLog, Content, StoredEdition
from raf.store.columns import decode, fingerprint
from raf.store.newest import Choice, CurrentChunk, current_chunks, save_current_pages
from raf.store.shards import SeenShard
from raf.work import batched

ARRIVALS_PER_SHARD = 1 << 32

BLOCKED_SHARE = 0.5
"""Of a site's requests. Every crawl meets a few errors."""

LEAST_REFUSALS = 10
"""Of a site that has never given a page. With fewer it may be a tracker or an image server that a crawler met."""

_STEP = "sites put in order"


class PageTimeline(Struct, frozen=True, array_like=True, gc=False):
    key: str
    newest: int | None
    """The id of the content that counts. None if its price depends on the day, so that today's will not do."""
    spells: list[Spell]
    known_spells: list[Spell] | None
    """Without the job's own crawls. None if that makes no difference."""


def save_timelines(job: Job, log: CaptureLog, meter: Meter) -> int:
    """Fix the pages that the job works on, and count them."""
    current: list[CurrentChunk] = []
    older, blocked = sum(shard.entries for shard in log.shards.values() if shard.is_own), []
    sites, done = log.sites(), 0
    meter(_STEP, done, len(sites))
    for names in batched(sites, SITES_PER_GROUP):
        blobs = {}
        for name, captured in log.read_each(names):
            site = _Site(log, captured)
            newest = site.timeline.newest
            current += current_chunks(name, (site.contents[index].place for index in newest["content"].tolist()))
            older -= int((np.isin(newest["shard"], site.own_shards) & ~newest["is_skip"]).sum())
            blocked += [name] if site.is_blocked() else []
            blobs[_blob_name(name)] = msgspec.msgpack.encode(list(site.page_timelines()))
            meter(_STEP, done := done + 1, len(sites))
        job.scratch.put_many(blobs)
    save_current_pages(job.record, current, Choice(older, tuple(blocked)))
    return sum(len(positions) for _, _, positions in current)


def read_timelines(job: Job, sites: Sequence[str]) -> dict[str, list[PageTimeline]]:
    """Each site's in order of key."""
    blobs = zip(sites, job.scratch.get_each(map(_blob_name, sites)), strict=True)
    return {site: decode(data, list[PageTimeline]) if data else [] for site, data in blobs}


class _Site:
    """Numbers a site's pages in order of key, and its contents in order of id."""

    def __init__(self, log: CaptureLog, captured: Captured) -> None:
        self._lists, self.contents = captured
        self.own_shards = [shard for shard in self._lists if log.shards[shard].is_own]
        self._keys = sorted({content.key for content in self.contents})
        numbers = {key: number for number, key in enumerate(self._keys)}
        pages = [numbers[content.key] for content in self.contents]
        self._ids, self._pages = np.array([c.id for c in self.contents], np.int64), np.array(pages, np.int64)
        self._page_asked_by = {content.identity.key: page for content, page in zip(self.contents, pages, strict=True)}
        self._addresses = _addresses(self.contents, pages)
        self._meanings = np.arange(len(pages))
        self._headings = [None if content.identity.goods else content.identity.heading for content in self.contents]
        for index, meaning in stand_ins(pages, self._headings).items():
            self._meanings[index] = meaning
        self._spans = {shard: spans_of(self._sighted(log.shards[shard])) for shard in self._lists}
        self._editions = log.editions(self._lists)
        self.timeline = self._timeline(self._editions)

    def is_blocked(self) -> bool:
        if not self.own_shards:
            return False
        is_block = self._meanings == UNANSWERED
        checksums = [content.identity.checksum for content in self.contents]
        is_block[list(block_pages(self._pages.tolist(), self._headings, checksums))] = True
        requests = refused = 0
        for listed in (self._lists[shard] for shard in self.own_shards):
            refused += int(is_block[np.searchsorted(self._ids, listed.rows[:, CONTENT])].sum())
            refused += sum(miss.is_error and miss.meaning != GONE for miss in listed.misses)
            requests += len(listed.rows) + len(listed.misses)
        return refused > BLOCKED_SHARE * requests and (bool(self.contents) or refused >= LEAST_REFUSALS)

    def page_timelines(self) -> Iterator[PageTimeline]:
        newest = dict(zip(*(self.timeline.newest[name].tolist() for name in ("page", "content")), strict=True))
        known = None
        if any(edition.is_own for edition in self._editions):
            known = dict(self._spells(self._timeline([e for e in self._editions if not e.is_own]), newest))
        for page, spells in self._spells(self.timeline, newest):
            before = None if known is None or known.get(page) == spells else known.get(page, [])
            content = self.contents[newest[page]]
            yield PageTimeline(content.key, None if content.identity.has_sale_period else content.id, spells, before)

    def _spells(self, found: Timeline, newest: dict[int, int]) -> Iterator[tuple[int, list[Spell]]]:
        for page, rows in groupby(found.spells.tolist(), itemgetter(0)):
            spells = []
            for _, index, first, last in rows:
                if index == GONE:
                    spells.append(Spell(None, first, last))
                elif index == newest[page] or not _is_stranger(self.contents[index], self.contents[newest[page]]):
                    spells.append(Spell(self.contents[index].id, first, last))
            yield page, spells

    def _timeline(self, stored: Sequence[StoredEdition]) -> Timeline:
        editions = [Edition(e.crawl_id, int(e.linked.timestamp() * 1000), list(self._batches(e))) for e in stored]
        return timeline(editions, self._addresses)

    def _batches(self, edition: StoredEdition) -> Iterator[Batch]:
        for shard in edition.shards:
            if spans := self._spans.get(shard.id):
                lost = DAMAGED if edition.has_unread_shard or shard.damaged else shard.lost
                yield Batch(shard.id, shard.arrival, partial(self._sighted, shard), spans, lost)

    def _sighted(self, shard: SeenShard) -> Sightings:
        listed = self._lists[shard.id]
        indexes = np.searchsorted(self._ids, listed.rows[:, CONTENT])
        captures = np.zeros(len(indexes), SIGHTING)
        captures["page"], captures["content"] = self._pages[indexes], self._meanings[indexes]
        captures["time"], captures["arrival"] = listed.rows[:, TIME], listed.rows[:, ORDINAL]
        # Release 0.1.0 kept no editions, and its undated captures are in order of arrival alone.
        captures["is_repeat"] = (shard.parser == 1) & (captures["time"] == UNDATED)
        known = [miss for miss in listed.misses if miss.key in self._page_asked_by]
        misses = np.zeros(len(known), SIGHTING)
        misses["page"] = [self._page_asked_by[miss.key] for miss in known]
        misses["content"], misses["time"] = [self._meaning(miss) for miss in known], [miss.time for miss in known]
        misses["arrival"] = -1  # A capture at the same time is the retry that worked.
        misses["is_skip"] = True
        rows = joined((misses, captures))
        rows["arrival"] += shard.arrival * ARRIVALS_PER_SHARD
        rows["shard"] = shard.id
        return rows

    def _meaning(self, miss: Miss) -> int:
        """A revisit record may name the capture whose content the page had again, which need not be the last."""
        if miss.same_as == UNDATED:
            return miss.meaning
        return self._meaning_at.get((miss.key, miss.same_as // 1000), miss.meaning)

    @cached_property
    def _meaning_at(self) -> dict[tuple[str, int], int]:
        """Of each capture, by its key and its time in seconds."""
        rows = np.concatenate([listed.rows for listed in self._lists.values()])
        indexes, seconds = np.searchsorted(self._ids, rows[:, CONTENT]).tolist(), (rows[:, TIME] // 1000).tolist()
        return {
            (self.contents[index].identity.key, second): int(self._meanings[index])
            for index, second in zip(indexes, seconds, strict=True)
        }


def _addresses(contents: Sequence[Content], pages: Sequence[int]) -> np.ndarray:
    """Pages with the same id in the same feed, or the same URL, get one number."""
    numbers: dict[tuple[str, str], int] = {}
    by_page = {
        page: numbers.setdefault((content.identity.key, content.identity.feed), len(numbers))
        for content, page in zip(contents, pages, strict=True)
    }
    return np.array([by_page[page] for page in range(len(by_page))], np.int64)


def _is_stranger(content: Content, newest: Content) -> bool:
    """An earlier parser knew a row by its number, so the page's older captures may show other goods."""
    return content.identity.parser != PARSER_VERSION and not is_same_offer(content.identity, newest.identity)


def _blob_name(site: str) -> str:
    return f"pages/timelines/{fingerprint(site).hex()}"
