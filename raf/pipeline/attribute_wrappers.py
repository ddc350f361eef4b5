"""The wrappers of a site's sources: kept from the last job while they match, else learnt from a sample."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from raf.offers.drift import Learnt, drifted_pages, learn
from raf.offers.wrappers import SAMPLE_SIZE, Sampled
from raf.page.model import Page, PageRef
from raf.page.summary import summarise
from raf.pipeline.job import Job
from raf.store.pages import Chunk
from raf.wrappers.sampling import sample_order

WITNESSES = 4
"""For so many pages of a sample a linked page is read too. Each costs a chunk of another site."""


class ProductPage(NamedTuple):
    source: str
    title: str
    partner: PageRef | None
    """A page on another site that linking joined this one to."""


def product_pages(job: Job, site: str) -> dict[str, ProductPage]:
    """By key."""
    pages = {}
    for link in job.result().links(site):
        if link.product:
            partner = next((e.other for e in link.evidence if e.joins and e.other.site != site), None)
            pages[link.ref.key] = ProductPage(link.source, link.title, partner)
    return pages


def source_wrappers(
    job: Job, pages: dict[str, ProductPage], chunks: list[Chunk], earlier: dict[str, Learnt], new: list[Chunk]
) -> dict[str, Learnt]:
    """`new` are the chunks that the job which learnt the `earlier` wrappers did not see."""
    members = _by_source(pages, pages)
    kept = {s: earlier[s] for s in members if s in earlier and earlier[s].sampled >= min(len(members[s]), SAMPLE_SIZE)}
    drifted = _drifted(job, pages, kept, new)
    samples = {}
    for source, keys in members.items():
        if source not in kept or drifted.get(source):
            # The old pages stay in the collection, so the new wrappers must fit both designs.
            missed = drifted.get(source, [])[: SAMPLE_SIZE // 2]
            samples[source] = [*missed, *(key for key in _sample(keys) if key not in missed)][:SAMPLE_SIZE]
    loaded = _read(job, chunks, {key for keys in samples.values() for key in keys})
    return kept | {source: learn(_witnessed(job, [loaded[k] for k in keys], pages)) for source, keys in samples.items()}


def _drifted(
    job: Job, pages: dict[str, ProductPage], kept: dict[str, Learnt], new: list[Chunk]
) -> dict[str, list[str]]:
    """For each source, the keys of sampled new pages on which its wrappers have stopped matching."""
    arrivals = _by_source((key for chunk in new for key in chunk.keys if key in pages), pages)
    samples = {source: _sample(keys) for source, keys in arrivals.items() if source in kept and kept[source].coverage}
    loaded = _read(job, new, {key for keys in samples.values() for key in keys})
    return {s: [page.key for page in drifted_pages(kept[s], [loaded[k] for k in keys])] for s, keys in samples.items()}


def _by_source(keys: Iterable[str], pages: dict[str, ProductPage]) -> dict[str, list[str]]:
    members = defaultdict(list)
    for key in keys:
        members[pages[key].source].append(key)
    return members


def _sample(keys: Iterable[str]) -> list[str]:
    return nsmallest(SAMPLE_SIZE, keys, key=sample_order)


def _read(job: Job, chunks: list[Chunk], keys: Collection[str]) -> dict[str, Page]:
    return {page.key: page for chunk in chunks for page in job.pages.read(chunk, keys)} if keys else {}


def _witnessed(job: Job, sample: list[Page], pages: dict[str, ProductPage]) -> list[Sampled]:
    partners = [(page.key, partner) for page in sample if not page.is_record and (partner := pages[page.key].partner)]
    witnesses = {key: _witness(job, partner) for key, partner in partners[:WITNESSES]}
    return [Sampled(page, pages[page.key].title, witnesses.get(page.key)) for page in sample]


def _witness(job: Job, ref: PageRef) -> tuple[Page, str]:
    page = job.pages.read(_chunk_by_key(job, ref.site)[ref.key], {ref.key})[0]
    return page, summarise(page).title


@lru_cache(maxsize=8)
def _chunk_by_key(job: Job, site: str) -> dict[str, Chunk]:
    """Cached, because a large site is the partner of most small ones."""
    return {key: chunk for chunk in job.pages.chunks(site) for key in chunk.keys}
