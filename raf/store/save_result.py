"""Saving a linkage as a job's result, under lasting ids."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate

import numpy as np
from msgspec.structs import replace
from sqlalchemy import Connection, delete, insert

from raf.arrays import Mask, extremes
from raf.resolve.lasting_ids import LastingIds, Succession, holders
from raf.resolve.result import Linkage, PageLink
from raf.resolve.source_graph import recounted
from raf.store.bulk import insert_rows
from raf.store.columns import pack, text_hash
from raf.store.continuity import previous_links, read_absent, save_absent
from raf.store.jobs import JobRecord
from raf.store.model import ResultCounts
from raf.store.result import LINKS_PER_BLOCK
from raf.store.tables import id_history, link_blocks, links, results
from raf.work import batched

BLOCKS_PER_INSERT = 64


def save_result(job: JobRecord, linkage: Linkage) -> tuple[LastingIds, LastingIds]:
    """Gives the ids of the products and of the models."""
    job_id, previous, census = job.id, job.collection.last_result(), _Census()
    pages = census.watch(linkage.pages)
    keys_last = not (job.request.withdrawn and job.request.crawls)  # A withdrawal frees keys for the job's crawls.
    succession = Succession(previous_links(job, previous), pages, read_absent(job, previous), keys_last=keys_last)
    products = succession.assign("product", previous.counts.last_product_number if previous else 0)
    models = succession.assign("model", previous.counts.last_model_number if previous else 0)
    changes = products.changes + models.changes
    linkage = recounted(linkage, census.sources)
    reports = {
        "counts": census.counts(products, models),
        "sites": census.site_spans(),
        "sources": linkage.sources,
        "extractors": linkage.extractors,
        "similarities": linkage.similarities,
    }
    packed = {name: pack(report) for name, report in reports.items()}
    named = (_named(page, products, models) for page in linkage.pages)
    with job.write() as connection:
        connection.execute(delete(results).where(results.c.job_id == job_id))
        connection.execute(delete(id_history).where(id_history.c.job_id == job_id))
        connection.execute(insert(results).values(job_id=job_id, previous_id=previous and previous.job_id, **packed))
        insert_rows(connection, id_history, ((job_id, *change) for change in changes))
        save_absent(connection, job, succession.absent(changes))
        _insert_links(connection, job_id, named)
    job.collection.database.analyse(links, link_blocks)
    return products, models


def _named(page: PageLink, products: LastingIds, models: LastingIds) -> PageLink:
    variants = tuple([replace(v, product=products.of(v.product), model=models.of(v.model)) for v in page.variants])
    return replace(page, product=products.of(page.product), model=models.of(page.model), variants=variants)


def _insert_links(connection: Connection, job_id: int, pages: Iterable[PageLink]) -> None:
    for blocks in batched(enumerate(batched(pages, LINKS_PER_BLOCK)), BLOCKS_PER_INSERT):
        insert_rows(connection, link_blocks, ((job_id, number, pack(block)) for number, block in blocks))
        rows = (
            (job_id, position, text_hash(*page.ref), text_hash(page.name), *_columns(page))
            for number, block in blocks
            for position, page in enumerate(block, number * LINKS_PER_BLOCK)
        )
        insert_rows(connection, links, rows)


def _columns(page: PageLink) -> tuple[object, ...]:
    return page.name, page.ref.site, page.url, page.title, page.product, page.model, page.basis, page.confidence


class _Census:
    """Counts the pages as they pass, and notes for each offer its site and whether it is its page's main one."""

    def __init__(self) -> None:
        self.sources: Counter[tuple[str, str]] = Counter()
        self._site_sizes: Counter[str] = Counter()
        self._sites, self._are_main = array("i"), array("b")

    def watch(self, pages: Iterable[PageLink]) -> Iterator[PageLink]:
        last = None
        for page in pages:
            if last is not None and last >= page.ref:
                raise ValueError("a linkage must hold each page once, in order of ref")
            last = page.ref
            self.sources[last.site, page.source] += 1
            self._site_sizes[last.site] += 1
            for holder in holders(page):
                self._sites.append(len(self._site_sizes))
                self._are_main.append(not holder.variant)
            yield page

    def site_spans(self) -> dict[str, tuple[int, int]]:
        sizes = self._site_sizes
        return {site: (end - sizes[site], end) for site, end in zip(sizes, accumulate(sizes.values()), strict=True)}

    def counts(self, products: LastingIds, models: LastingIds) -> ResultCounts:
        is_main, changes = np.array(self._are_main, bool), Counter(change.change for change in products.changes)
        return ResultCounts(
            pages=self._site_sizes.total(),
            sites=len(self._site_sizes),
            product_pages=int(is_main.sum()),
            linked_pages=int(self._on_several_sites(models)[models.of_offers[is_main]].sum()),
            products=len(products.groups),
            linked_products=int(self._on_several_sites(products).sum()),
            models=len(models.groups),
            linked_models=int(self._on_several_sites(models).sum()),
            largest_product=int(np.bincount(products.of_offers[is_main]).max(initial=0)),
            merges=changes["merged"],
            splits=changes["split"],
            last_product_number=products.last_number,
            last_model_number=models.last_number,
        )

    def _on_several_sites(self, ids: LastingIds) -> Mask:
        lowest, highest = extremes(ids.of_offers, np.array(self._sites, np.int64), len(ids.numbers))
        return lowest < highest
