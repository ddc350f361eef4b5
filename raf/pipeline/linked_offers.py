"""A job's main offers, each with its page's place in the result."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from raf.offers.model import Offer
from raf.resolve.result import PageLink


class LinkedOffer(NamedTuple):
    link: PageLink
    offer: Offer


def main_offers(links: Iterable[PageLink], offers: Iterable[Offer]) -> Iterator[LinkedOffer]:
    """One for each product page. Both arguments are in order of page, and every offer's page has a link."""
    remaining, link = iter(links), None
    for offer in offers:
        while link is None or link.ref != offer.ref:
            link = next(remaining)
        if link.product and not offer.variant:
            yield LinkedOffer(link, offer)
