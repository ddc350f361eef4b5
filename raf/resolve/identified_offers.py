"""Offers with what the loop found on their pages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from raf.discover.identified import IdentifiedPage
from raf.match.description import Believed, Description, describe
from raf.offers.model import Offer


class IdentifiedOffer(NamedTuple):
    page: int
    variant: str
    description: Description


def identify_offers(pages: Sequence[IdentifiedPage], offers: Iterable[Offer]) -> Iterator[IdentifiedOffer]:
    """Those of the pages that show a product."""
    by_ref, twins = {page.ref: page for page in pages if page.is_product}, _printed_together(pages)
    for offer in offers:
        if page := by_ref.get(offer.ref):
            yield IdentifiedOffer(page.number, offer.variant, describe(offer, believed_of(page, offer, twins)))


def believed_of(page: IdentifiedPage, offer: Offer, twins: Mapping[str, Iterable[str]]) -> Believed:
    """The identifiers on a page are those of its main offer. A further variant has its own GTIN."""
    if offer.variant:
        return Believed((offer.variant,), model_name=page.model_name, brand=page.reading.brand)
    codes = tuple(found.value for found in page.identifiers if found.kind != "gtin")
    stated = tuple(part for part in page.parts if part in page.stated)
    others = sorted({twin for gtin in page.gtins for twin in twins.get(gtin, ())}.difference(page.gtins))
    return Believed(page.gtins, stated, codes, page.model_name, page.reading.brand, tuple(others))


def _printed_together(pages: Iterable[IdentifiedPage]) -> dict[str, set[str]]:
    """A product may have two GTINs, such as a UPC and an EAN. A page with more lists other products."""
    twins = defaultdict(set)
    for one, other in (page.gtins for page in pages if len(page.gtins) == 2):
        twins[one].add(other)
        twins[other].add(one)
    return twins
