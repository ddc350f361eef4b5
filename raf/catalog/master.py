"""The user's own products, each with what the shops ask for it."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from raf.page.model import PageRef
from raf.values.availability import UNAVAILABLE

Standing = Literal["undercut", "lowest", "uncompared", "alone"]
"""A shop is cheaper; none is; shops sell it but at no price that compares; no shop sells it."""


class ShopOffer(Struct, frozen=True, array_like=True, gc=False):
    ref: PageRef
    name: str
    url: str
    title: str
    price: Decimal | None
    currency: str
    availability: str
    condition: str
    is_gone: bool
    probability: float


class MasterProduct(Struct, frozen=True, array_like=True, gc=False):
    """A row of the master catalogue."""

    id: str
    title: str
    price: Decimal | None
    currency: str
    condition: str
    product: str
    """Empty if no shop's offer matches it."""
    offers: list[ShopOffer]
    """In order of currency and price."""

    @property
    def listed(self) -> list[ShopOffer]:
        return [offer for offer in self.offers if not offer.is_gone]

    @property
    def rivals(self) -> list[ShopOffer]:
        """The offers that a buyer could take instead, cheapest first: available, and of this condition and currency."""
        priced = [offer for offer in self.listed if offer.price]
        # A price with no currency is in that of the others, if they all have one.
        is_one_currency = len({self.currency, *(offer.currency for offer in priced)} - {""}) <= 1
        found = (
            offer
            for offer in priced
            if is_one_currency or (offer.currency and offer.currency == self.currency)
            if offer.availability not in UNAVAILABLE and (offer.condition or "New") == (self.condition or "New")
        )
        return sorted(found, key=lambda offer: offer.price or 0)

    @property
    def rivals_first(self) -> list[ShopOffer]:
        """All that are listed."""
        return list(dict.fromkeys([*self.rivals, *self.listed]))

    def gap(self, offer: ShopOffer) -> float | None:
        """By what share of the user's price one of the `rivals` is dearer. Negative if it is cheaper."""
        return float(offer.price / self.price - 1) if offer.price and self.price else None

    @property
    def standing(self) -> Standing:
        if not self.listed:
            return "alone"
        if not self.rivals or (gap := self.gap(self.rivals[0])) is None:
            return "uncompared"
        return "undercut" if gap < 0 else "lowest"


class SuspectedDuplicate(Struct, frozen=True, array_like=True, gc=False):
    id: str
    other_id: str
    probability: float
    reason: str
    title: str
    other_title: str


class MasterCounts(Struct, frozen=True):
    rows: int
    sold_elsewhere: int
    """Rows with an offer that is listed."""
    offers: int
    matched_offers: int
    duplicates: int


class MasterReport(Struct, frozen=True):
    file: str
    counts: MasterCounts
    duplicates: list[SuspectedDuplicate]
