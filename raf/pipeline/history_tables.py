"""The rows that tell a job's offers over time."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from raf.catalog.history.offers import OfferHistory
from raf.pipeline.linked_offers import LinkedOffer
from raf.resolve.result import PageLink
from raf.store.histories import histories_by_site
from raf.store.result import Result
from raf.tabular.write import Row


def with_histories(result: Result, offers: Iterable[LinkedOffer]) -> Iterator[tuple[LinkedOffer, OfferHistory | None]]:
    """The offers are in order of site. A result of release 0.1.0 has no histories."""
    stored = histories_by_site(result)
    for site, of_site in groupby(offers, key=lambda linked: linked.link.ref.site):
        histories = {(history.key, history.variant): history for history in _skip_to(site, stored)}
        yield from ((linked, histories.get((linked.link.ref.key, linked.offer.variant))) for linked in of_site)


def change_rows(result: Result) -> Iterator[Row]:
    for link, history in _product_histories(result):
        offer = link.name, link.ref.site, _product(link, history)
        for c in history.news:
            yield *offer, c.kind, c.old, c.new, c.seen, c.currency, history.variant


def period_rows(result: Result) -> Iterator[Row]:
    for link, history in _product_histories(result):
        offer = link.name, link.ref.site, _product(link, history), history.variant
        for period in history.periods:
            t, times = period.terms, (period.first_seen, period.last_seen)
            terms = (t.price, t.currency, t.availability, t.condition) if t else (None, "", "", "")
            amount = (t.net_quantity, t.net_unit, t.pack_count) if t else (None, "", None)
            yield *offer, *times, "listed" if t else "gone", *terms, *amount


def _product_histories(result: Result) -> Iterator[tuple[PageLink, OfferHistory]]:
    stored = histories_by_site(result)
    for site, links in groupby(result.brief_links(), key=lambda link: link.ref.site):
        histories = {key: list(same) for key, same in groupby(_skip_to(site, stored), attrgetter("key"))}
        yield from ((link, history) for link in links if link.product for history in histories.get(link.ref.key, ()))


def _skip_to(site: str, stored: Iterator[tuple[str, Iterator[OfferHistory]]]) -> Iterator[OfferHistory]:
    return next(histories for name, histories in stored if name == site)


def _product(link: PageLink, history: OfferHistory) -> str:
    """A variant that the page has dropped has none."""
    products = {"": link.product} | {variant.gtin: variant.product for variant in link.variants}
    return products.get(history.variant, "")
