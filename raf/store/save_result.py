"""Saving a linkage as a job's result, under lasting ids."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace
from sqlalchemy import Connection, delete, insert

from raf.resolve.lasting_ids import LastingIds, Succession, holders
from raf.resolve.result import Linkage, PageLink
from raf.store.bulk import insert_rows
from raf.store.columns import pack, text_hash
from raf.store.continuity import previous_links, read_absent, save_absent
from raf.store.jobs import JobRecord
from raf.store.model import ResultCounts
from raf.store.result import LINKS_PER_BLOCK
from raf.store.tables import id_history, link_blocks, links, results
from raf.work import batched

BLOCKS_PER_INSERT = 64


def save_result(job: JobRecord, linkage: Linkage) -> None:
    job_id, pages, previous = job.id, linkage.pages, job.collection.last_result()
    if any(first.ref >= second.ref for first, second in pairwise(pages)):
        raise ValueError("a linkage must hold each page once, in order of ref")
    keys_last = not (job.request.withdrawn and job.request.crawls)  # A withdrawal frees keys for the job's crawls.
    succession = Succession(previous_links(job, previous), pages, read_absent(job, previous), keys_last=keys_last)
    products = succession.assign("product", previous.counts.last_product_number if previous else 0)
    models = succession.assign("model", previous.counts.last_model_number if previous else 0)
    changes = products.changes + models.changes
    reports = {
        "counts": _count(pages, products, models),
        "sites": _site_spans(pages),
        "sources": linkage.sources,
        "extractors": linkage.extractors,
        "similarities": linkage.similarities,
    }
    packed = {name: pack(report) for name, report in reports.items()}
    named = (_named(page, products.by_label, models.by_label) for page in pages)
    with job.write() as connection:
        connection.execute(delete(results).where(results.c.job_id == job_id))
        connection.execute(delete(id_history).where(id_history.c.job_id == job_id))
        connection.execute(insert(results).values(job_id=job_id, previous_id=previous and previous.job_id, **packed))
        insert_rows(connection, id_history, ((job_id, *change) for change in changes))
        save_absent(connection, job, succession.absent(changes))
        _insert_links(connection, job_id, named)
    job.collection.database.analyse(links, link_blocks)


def _named(page: PageLink, products: Mapping[str, str], models: Mapping[str, str]) -> PageLink:
    variants = tuple(replace(v, product=products[v.product], model=models[v.model]) for v in page.variants)
    return replace(page, product=products[page.product], model=models[page.model], variants=variants)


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


def _site_spans(pages: Sequence[PageLink]) -> dict[str, tuple[int, int]]:
    sizes = Counter(page.ref.site for page in pages)
    return {site: (end - sizes[site], end) for site, end in zip(sizes, accumulate(sizes.values()), strict=True)}


def _count(pages: Sequence[PageLink], products: LastingIds, models: LastingIds) -> ResultCounts:
    linked_products = _on_several_sites((offer.product, offer.ref.site) for page in pages for offer in holders(page))
    linked_models = _on_several_sites((offer.model, offer.ref.site) for page in pages for offer in holders(page))
    sizes = Counter(page.product for page in pages if page.product)
    changes = Counter(change.change for change in products.changes)
    return ResultCounts(
        pages=len(pages),
        sites=len({page.ref.site for page in pages}),
        product_pages=sizes.total(),
        linked_pages=sum(page.model in linked_models for page in pages),
        products=len(products.by_label) - 1,
        linked_products=len(linked_products),
        models=len(models.by_label) - 1,
        linked_models=len(linked_models),
        largest_product=max(sizes.values(), default=0),
        merges=changes["merged"],
        splits=changes["split"],
        last_product_number=products.last_number,
        last_model_number=models.last_number,
    )


def _on_several_sites(sightings: Iterable[tuple[str, str]]) -> set[str]:
    first_site: dict[str, str] = {}
    return {group for group, site in sightings if group and first_site.setdefault(group, site) != site}
