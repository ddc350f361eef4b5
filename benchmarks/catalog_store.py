"""A large result and its catalogue, made without crawling or linking: generated products go in with their true links.

`python -m benchmarks.catalog_store link|catalog OUT PAGES [DATABASE_URL]`. Each step is measured alone.
"""

import sys
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from pathlib import Path
from random import Random

from raf.example import Product, Shop, make_products, make_shop, specifications
from raf.example.offers import price, stock_number, title
from raf.example.scale import source_sizes
from raf.offers.model import Offer
from raf.page.model import PageRef
from raf.pipeline.batches import result_batches
from raf.pipeline.catalog_build import FUSE, finish_building, learn_catalog, profile_batch
from raf.pipeline.catalog_files import write_files
from raf.pipeline.folder import create_collection, find_collection, leave_note
from raf.pipeline.job import Job
from raf.pipeline.plan import make_request
from raf.pipeline.state import catalog_state
from raf.pipeline.steps import run_step
from raf.resolve.result import Evidence, Identifier, Linkage, PageLink
from raf.store.finish import finish_job
from raf.store.model import JobSummary
from raf.values.tokens import normalise_identifier

PAGES_PER_SITE = 266
PAGES_PER_MODEL = 8
LARGEST_SITE_SHARE = 10
LISTINGS_SHARE = 25
"""One page in so many is a marketplace's listing of one and the same product."""


def offers(pages: int) -> Iterator[tuple[PageRef, Shop, Product]]:
    """In order of site and key."""
    products, listings = make_products(pages // PAGES_PER_MODEL), pages // LISTINGS_SHARE
    sizes = source_sizes(pages - listings, pages // PAGES_PER_SITE, pages // LARGEST_SITE_SHARE)
    for shop in sorted(map(make_shop, range(len(sizes))), key=lambda shop: shop.site):
        stock = Random(shop.number).sample(products, sizes[shop.number]) + products[:1] * listings * (not shop.number)
        for number, product in enumerate(stock):
            yield PageRef(shop.site, f"{shop.site}/{number:07}/{product.brand.lower()}.html"), shop, product


def save_links(out: Path, pages: int, db: str | None) -> None:
    last_pages: dict[str, PageRef] = {}
    links, random = [], Random(0)
    for ref, shop, product in offers(pages):
        gtin, url = normalise_identifier(product.gtin), f"https://{ref.key}"
        identifiers = (
            Identifier(gtin, product.gtin, "gtin", "global", ""),
            Identifier(normalise_identifier(product.part_number), product.part_number, "part", "global", ""),
            Identifier(sku := stock_number(shop, product), sku, "sku", "local", ""),
        )
        other, last_pages[product.key] = last_pages.get(product.key), ref
        evidence = (Evidence("product", True, "identifier", other, gtin, 1.0),) if other else ()
        described = (ref, url, url, shop.site, title(shop, product), product.key, product.model)
        links.append(PageLink(*described, "identifier", random.uniform(0.5, 1), identifiers, evidence))
    job = Job.submit(create_collection(out, db), make_request((), out), "benchmark")
    job.try_start()
    leave_note(out, job.collection)
    job.save_linkage(Linkage(links, [], [], []))
    summary = JobSummary(job.id, job.collection.name, job.reading(), job.result().counts, 0, {}, str(out), (), ())
    with job.record.write() as connection:
        finish_job(connection, job.record, summary)


def save_catalog(out: Path, pages: int, db: str | None) -> None:
    attributes = (
        Offer(
            ref,
            "",
            brand=product.brand,
            price=Decimal(price(shop, product)),
            currency=shop.currency,
            specifications=pairs,
        )
        for ref, shop, product in offers(pages)
        for pairs in [tuple((name, text) for _, name, text in specifications(shop, product))]
    )
    result = (job := Job.last_finished(find_collection(out, db))).result()
    for number, batch in enumerate(result_batches(result)):
        profile_batch(result, catalog_state(job), number, list(batch.sites), islice(attributes, batch.pages))
    learn_catalog(job)
    run_step(job, FUSE)
    finish_building(job)
    write_files(result, out, json_ld=False)


if __name__ == "__main__":
    step, folder, count, *url = sys.argv[1:]
    {"link": save_links, "catalog": save_catalog}[step](Path(folder).resolve(), int(count), url[0] if url else None)
