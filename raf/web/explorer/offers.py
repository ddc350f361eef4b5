"""A product's offers in order of price."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from raf.catalog.history.offers import OfferHistory, Terms
from raf.page.model import PageRef
from raf.resolve.result import PageLink
from raf.store.histories import page_histories
from raf.store.result import Result

_IN_STOCK = frozenset({"InStock", "LimitedAvailability", "OnlineOnly"})


class Listing(NamedTuple):
    """A page's main offer as it was last seen."""

    link: PageLink
    history: OfferHistory | None

    @property
    def terms(self) -> Terms | None:
        """None if it is gone, or if the result keeps no histories."""
        return self.history.periods[-1].terms if self.history else None


def read_listing(result: Result, link: PageLink) -> Listing:
    return Listing(link, next((past for past in page_histories(result, link.ref) if not past.variant), None))


def price_order(listings: Sequence[Listing]) -> list[int]:
    """The commonest currency first, and within it the cheapest. Those with no price come last, in their order."""
    priced = {at: one.terms for at, one in enumerate(listings) if one.terms and one.terms.price is not None}
    counts = Counter(terms.currency for terms in priced.values())
    order = sorted(priced, key=lambda at: (-counts[priced[at].currency], priced[at].currency, priced[at].price))
    return order + [at for at in range(len(listings)) if at not in priced]


def cheapest_in_stock(in_order: Sequence[Listing]) -> dict[PageRef, str]:
    """For each currency with several prices, its first offer that is in stock, and not used or refurbished.

    Each comes with its badge, which names the currency if others are on the page.
    """
    counts = Counter(one.terms.currency for one in in_order if one.terms and one.terms.price)
    cheapest: dict[str, PageLink] = {}
    for listing in in_order:
        terms = listing.terms
        if terms and terms.price and terms.availability in _IN_STOCK and terms.condition in ("", "New"):
            cheapest.setdefault(terms.currency, listing.link)
    return {
        link.ref: f"cheapest in {currency or 'no stated currency'}" if len(counts) > 1 else "cheapest"
        for currency, link in cheapest.items()
        if counts[currency] > 1
    }
