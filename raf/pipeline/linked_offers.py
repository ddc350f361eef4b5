"""A job's offers, each with its page's place in the result."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from raf.offers.model import Offer
from raf.resolve.result import PageLink


class LinkedOffer(NamedTuple):
    link: PageLink
    offer: Offer

    @property
    def ids(self) -> tuple[str, str]:
        """The offer's product and model. A variant that linking left out has neither."""
        if not self.offer.variant:
            return self.link.product, self.link.model
        return next(((v.product, v.model) for v in self.link.variants if v.gtin == self.offer.variant), ("", ""))


def linked_offers(links: Iterable[PageLink], offers: Iterable[Offer]) -> Iterator[LinkedOffer]:
    """The offers of product pages. Both arguments are in order of page, and every offer's page has a link."""
    remaining, link = iter(links), None
    for offer in offers:
        while link is None or link.ref != offer.ref:
            link = next(remaining)
        if link.product:
            yield LinkedOffer(link, offer)


def main_offers(links: Iterable[PageLink], offers: Iterable[Offer]) -> Iterator[LinkedOffer]:
    """One for each product page."""
    return linked_offers(links, (offer for offer in offers if not offer.variant))
