"""The master catalogue's part of the resolve stage: each row with the offers that match it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from raf.catalog.master import MasterCounts, MasterProduct, MasterReport, ShopOffer, SuspectedDuplicate
from raf.offers.model import Offer
from raf.pipeline.job import Job
from raf.pipeline.master_file import Master, master_offers
from raf.pipeline.result_pages import ResultPage, result_pages
from raf.resolve.lasting_ids import LastingIds
from raf.resolve.result import BriefLink, PageLink
from raf.store.master import master_products, save_master
from raf.tabular.write import Row


def record_master(
    job: Job,
    master: Master,
    rows: Sequence[PageLink],
    ids: tuple[LastingIds, LastingIds],
    duplicates: list[SuspectedDuplicate],
) -> None:
    """After the job has saved its linkage, in whose labels the `rows` are, under these `ids` of products and models.

    A product or a model that no shop has gets no id, so the master leaves no trace in the history of ids.
    """
    rows = [replace(row, product=ids[0].of(row.product), model=ids[1].of(row.model)) for row in rows]
    by_product, offers = {row.product: row for row in rows if row.product}, 0
    matching: defaultdict[str, list[ShopOffer]] = defaultdict(list)
    for page, offer in _shop_offers(job):
        offers += 1
        if row := by_product.get(page.ids(offer.variant)[0]):
            matching[row.product].append(_shop_offer(page, offer, row))
    for found in matching.values():
        found.sort(key=lambda offer: (offer.is_gone, offer.price is None, offer.currency, offer.price or 0))
    products = [
        MasterProduct(row.name, own.title, own.price, own.currency, own.condition, row.product, matching[row.product])
        for row, own in zip(rows, master_offers(job), strict=True)
    ]
    sold, matched = sum(bool(product.listed) for product in products), sum(map(len, matching.values()))
    report = MasterReport(master.file, MasterCounts(len(rows), sold, offers, matched, len(duplicates)), duplicates)
    save_master(job.record, report, zip(rows, products, strict=True))


def match_rows(job: Job) -> Iterator[Row]:
    """Of `matches.csv`."""
    by_product = {
        row.product: (replace(row, offers=[]), {offer.ref: offer.probability for offer in row.offers})
        for row in master_products(job.result())
        if row.product
    }
    for page, offer in _shop_offers(job):
        product, is_gone = page.ids(offer.variant)[0], page.is_gone(offer.variant)
        row, probabilities = by_product.get(product, (None, {}))
        match = (row.id, probabilities[offer.ref]) if row else ("", None)
        terms = offer.price, offer.currency, offer.availability, offer.condition, "gone" if is_gone else "listed"
        own_price = (row.price, row.currency) if row else (None, "")
        yield offer.name, offer.ref.site, *match, product, offer.variant, *terms, *own_price


def _shop_offers(job: Job) -> Iterator[tuple[ResultPage, Offer]]:
    return ((page, offer) for page in result_pages(job, kind=list[BriefLink]) for offer in page.offers)


def _shop_offer(page: ResultPage, o: Offer, row: PageLink) -> ShopOffer:
    """A match is as sure as the weaker of two links to their product: the offer's, and the row's."""
    own = None if o.variant else page.link.confidence
    probability = min((sure for sure in (own, row.confidence) if sure is not None), default=1.0)
    terms = o.price, o.currency, o.availability, o.condition
    return ShopOffer(o.ref, o.name, o.url or page.link.url, o.title, *terms, page.is_gone(o.variant), probability)
