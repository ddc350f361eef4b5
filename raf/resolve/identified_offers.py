"""Offers with what the loop found on their pages."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from raf.discover.identified import IdentifiedPage
from raf.match.description import Believed, Description, describe
from raf.offers.model import Offer
from raf.values.placeholders import is_placeholder
from raf.values.tokens import normalise_identifier


class IdentifiedOffer(NamedTuple):
    page: int
    variant: str
    description: Description


def identify_offers(
    pages: Sequence[IdentifiedPage], offers: Iterable[Offer], not_identifiers: frozenset[str] = frozenset()
) -> list[IdentifiedOffer]:
    """Those of the pages that show a product. `not_identifiers` are values that reviewers have ruled out."""
    numbers, twins = {page.ref: at for at, page in enumerate(pages) if page.is_product}, _printed_together(pages)
    return [
        IdentifiedOffer(number, offer.variant, describe_offer(pages[number], offer, twins, not_identifiers))
        for offer in offers
        if (number := numbers.get(offer.ref)) is not None
    ]


def describe_offer(
    page: IdentifiedPage, offer: Offer, twins: Mapping[str, Iterable[str]], not_identifiers: frozenset[str]
) -> Description:
    """As the matcher sees it, in a job and in a look-up alike."""
    said = _without(offer, not_identifiers) if not_identifiers else offer
    return describe(said, believed_of(page, offer, twins))


def believed_of(page: IdentifiedPage, offer: Offer, twins: Mapping[str, Iterable[str]]) -> Believed:
    """The identifiers on a page are those of its main offer. A further variant has its own GTIN."""
    if offer.variant:
        return Believed((offer.variant,), model_name=page.model_name, brand=page.reading.brand)
    codes = tuple(found.value for found in page.identifiers if found.kind != "gtin" and not is_placeholder(found.text))
    stated = tuple(part for part in page.parts if part in page.stated and part in codes)
    printed = tuple(found.text for found in page.identifiers + page.stock_numbers if found.kind != "model")
    others = sorted({twin for gtin in page.gtins for twin in twins.get(gtin, ())}.difference(page.gtins))
    return Believed(page.gtins, stated, codes, page.model_name, page.reading.brand, tuple(others), printed)


def _without(offer: Offer, values: frozenset[str]) -> Offer:
    def kept(text: str) -> str:
        if normalise_identifier(text) in values:
            return ""
        return " ".join(word for word in text.split() if normalise_identifier(word) not in values)

    specifications = tuple((name, kept(value)) for name, value in offer.specifications)
    return replace(offer, title=kept(offer.title), specifications=specifications)


def _printed_together(pages: Iterable[IdentifiedPage]) -> dict[str, set[str]]:
    """A product may have two GTINs, such as a UPC and an EAN. A page with more lists other products."""
    twins = defaultdict(set)
    for one, other in (page.gtins for page in pages if len(page.gtins) == 2):
        twins[one].add(other)
        twins[other].add(one)
    return twins
