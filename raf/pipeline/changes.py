"""The pages that are new, changed or gone since the last job, read with what was learnt before."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from raf.arrays import Indexes, places_among
from raf.arrow import joined_columns
from raf.discover.new_page import identify_site_pages, unlearnt_site
from raf.page.model import MASTER_SITE, PageRef
from raf.page.summary import summarise
from raf.partitions.clues import decided_ties
from raf.pipeline.batches import Batch, site_batches
from raf.pipeline.job import Job
from raf.pipeline.learnt import learnt_before
from raf.pipeline.master_file import load_master, master_offers
from raf.pipeline.offers import chunk_offers
from raf.pipeline.page_shards import OfferedPage, digest_of, save_shard, with_offers
from raf.pipeline.refit import Drift, corrections_of
from raf.pipeline.state import working_state
from raf.resolve.partition import ref_key
from raf.store.bulk import site_groups
from raf.store.pages import Chunk, StoredPages


class ChangeFinder:
    """Saves a batch's changed pages as its shard, and the keys of all pages that must leave their partitions."""

    def __init__(self, job: Job) -> None:
        self._job, self._state, self._before = job, working_state(job), learnt_before(job)
        self._old_pages, self._knowledge = StoredPages(job.database, self._before.job_id), self._before.knowledge()
        self._keys, self._digests = joined_columns([self._before.table("digests")], "key", "digest")
        self._decided, self._is_divided = decided_ties(corrections_of(job)), self._before.has("directory")

    def find(self, number: int, batch: Batch) -> None:
        gone: list[PageRef] = []
        pages = list(self._master_rows(gone) if batch.is_master else self._captured_anew(batch, gone))
        keys, digests = _keys([page.ref for page, _ in pages]), np.array([digest_of(*own) for own in pages], np.int64)
        places = places_among(self._keys, keys)
        is_changed = (places < 0) | (self._digests[places] != digests)
        pages = sorted(compress(pages, is_changed), key=lambda own: own.page.ref)  # Chunks come in no fixed order.
        save_shard(self._state, number, pages, self._decided if self._is_divided else None)
        self._state.put(f"removed/{number}", np.concatenate([_keys(gone), keys[is_changed & (places >= 0)]]))
        unlearnt = sum(size for site, size in batch.sites.items() if site not in self._knowledge.sites)
        is_decided = any(ref in self._decided for ref in (*gone, *(page.ref for page, _ in pages)))
        self._state.put(f"drift/{number}", Drift(len(pages) + len(gone), unlearnt, is_decided))

    def _captured_anew(self, batch: Batch, gone: list[PageRef]) -> Iterator[OfferedPage]:
        for sites in site_groups(batch.sites):
            before = self._old_pages.chunks_of(sites)
            for site, chunks in self._job.pages.chunks_of(sites).items():
                old, new = _places(before[site], chunks), _places(chunks, before[site])
                gone += (PageRef(site, key) for key in old.keys() - new.keys())
                if keys := {key for key, place in new.items() if old.get(key) != place}:
                    yield from self._identified(site, [own for own in chunks if not keys.isdisjoint(own.keys)], keys)

    def _identified(self, site: str, chunks: Sequence[Chunk], keys: set[str]) -> Iterator[OfferedPage]:
        known = self._knowledge.sites.get(site) or unlearnt_site(self._job.pages.summaries(site))
        pages = identify_site_pages(self._knowledge, known, self._job.pages.find_summaries(chunks, keys))
        return with_offers(pages, chunk_offers(self._job, site, chunks))

    def _master_rows(self, gone: list[PageRef]) -> Iterable[OfferedPage]:
        old, new = load_master(self._job, self._before.job_id), load_master(self._job)
        if not (old and new) or old.rows == new.rows:
            return []
        gone += {row.ref for row in old.rows}.difference(row.ref for row in new.rows)
        summaries = list(map(summarise, new.rows))
        pages = identify_site_pages(self._knowledge, self._knowledge.sites[MASTER_SITE], summaries)
        return with_offers(pages, master_offers(self._job))


def removed_keys(job: Job) -> Indexes:
    """Of the pages that have changed or gone, with those of sites that have no page left."""
    state, old = working_state(job), StoredPages(job.database, learnt_before(job).job_id)
    lost = sorted(old.sites().keys() - job.pages.sites().keys())
    refs = [PageRef(site, key) for site in lost for chunk in old.chunks(site) for key in chunk.keys]
    of_batches = (state.get(f"removed/{batch}", np.ndarray) for batch in range(len(site_batches(job))))
    return np.concatenate([_keys(refs), *of_batches])


def _places(chunks: Sequence[Chunk], others: Sequence[Chunk]) -> dict[str, tuple[int, int]]:
    """Where each page is stored, for the chunks that are not among the others as they are."""
    same = {chunk.number: chunk for chunk in others}
    differing = (chunk for chunk in chunks if same.get(chunk.number) != chunk)
    return {key: (own.number, at) for own in differing for key, at in zip(own.keys, own.positions, strict=True)}


def _keys(refs: Sequence[PageRef]) -> Indexes:
    return np.array(list(map(ref_key, refs)), np.int64)
