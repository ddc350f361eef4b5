"""The master catalogue's part of the resolve stage: each row with the offers that match it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from raf.catalog.master import MasterCounts, MasterProduct, MasterReport, ShopOffer, SuspectedDuplicate
from raf.pipeline.history_tables import with_histories
from raf.pipeline.job import Job
from raf.pipeline.linked_offers import LinkedOffer, linked_offers
from raf.pipeline.master_file import Master, master_offers
from raf.pipeline.offers import read_offers
from raf.resolve.lasting_ids import LastingIds
from raf.resolve.result import PageLink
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
    for linked, is_gone in _shop_offers(job):
        offers += 1
        if row := by_product.get(linked.ids[0]):
            matching[row.product].append(_shop_offer(linked, is_gone, match_probability(linked, row)))
    for found in matching.values():
        found.sort(key=lambda offer: (offer.is_gone, offer.price is None, offer.currency, offer.price or 0))
    products = [
        MasterProduct(row.name, own.title, own.price, own.currency, own.condition, row.product, matching[row.product])
        for row, own in zip(rows, master_offers(job), strict=True)
    ]
    sold, matched = sum(bool(product.listed) for product in products), sum(map(len, matching.values()))
    report = MasterReport(master.file, MasterCounts(len(rows), sold, offers, matched, len(duplicates)), duplicates)
    save_master(job.record, report, zip(rows, products, strict=True))


def match_probability(linked: LinkedOffer, row: PageLink) -> float:
    """A match is as sure as the weaker of two links to their product: the offer's, and the row's."""
    own = None if linked.offer.variant else linked.link.confidence
    return min((sure for sure in (own, row.confidence) if sure is not None), default=1.0)


def match_rows(job: Job) -> Iterator[Row]:
    """Of `matches.csv`."""
    by_product = {
        row.product: (replace(row, offers=[]), {offer.ref: offer.probability for offer in row.offers})
        for row in master_products(job.result())
        if row.product
    }
    for linked, is_gone in _shop_offers(job):
        offer, product = linked.offer, linked.ids[0]
        row, probabilities = by_product.get(product, (None, {}))
        match = (row.id, probabilities[offer.ref]) if row else ("", None)
        terms = offer.price, offer.currency, offer.availability, offer.condition, "gone" if is_gone else "listed"
        own_price = (row.price, row.currency) if row else (None, "")
        yield offer.name, offer.ref.site, *match, product, offer.variant, *terms, *own_price


def _shop_offers(job: Job) -> Iterator[tuple[LinkedOffer, bool]]:
    """Each with whether it is gone."""
    found = with_histories(job.result(), linked_offers(job.result().brief_links(), read_offers(job)))
    return ((linked, bool(history and history.is_gone)) for linked, history in found)


def _shop_offer(linked: LinkedOffer, is_gone: bool, probability: float) -> ShopOffer:
    o = linked.offer
    terms = o.price, o.currency, o.availability, o.condition
    return ShopOffer(o.ref, o.name, o.url or linked.link.url, o.title, *terms, is_gone, probability)
