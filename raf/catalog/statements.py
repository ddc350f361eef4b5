"""Which rows of a page's specification the catalogue takes, under which names, and which are only the shop's own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from msgspec.structs import replace

from raf.offers.model import Offer
from raf.values.money import find_money
from raf.values.numbers import read_gtins
from raf.values.roles import Role, role_by_name

T = TypeVar("T")

MAX_MONEY_LABEL = 12
"""Characters before an amount, as in `from €5`. After more, the amount is only mentioned."""

_ROLES_OF_THE_OFFER = frozenset(
    {Role.SKU, Role.PRICE, Role.SALE_PRICE, Role.LIST_PRICE, Role.SALE_PERIOD, Role.CURRENCY, Role.AVAILABILITY}
    | {Role.STOCK, Role.CONDITION, Role.SELLER, Role.MERCHANT}
)
_is_bare_price = re.compile(r"\d+(?:[.,]\d{1,2})?").fullmatch
_is_address = re.compile(
    r"(?:https?://|www\.)\S+|[\w.+-]+@[\w-]+\.[a-z.]+|(?:\+|00)[1-9]\d?[ (][\d ()/-]{7,}"
).fullmatch


def with_sections(pages: Iterable[tuple[T, Offer]]) -> Iterator[tuple[T, Offer]]:
    """One site's pages. A name that the site has used under another heading gets its own before it: `Audio: Type`."""
    first_sections: dict[str, str] = {}

    def named(section: str, name: str) -> str:
        return f"{section}: {name}" if section and first_sections.setdefault(name, section) != section else name

    for link, offer in pages:
        rows = zip(offer.sections, offer.specifications, strict=False)
        pairs = tuple((named(section, name), text) for section, (name, text) in rows)
        yield link, replace(offer, specifications=pairs) if pairs else offer


def without_other_products(offers: Sequence[Offer]) -> list[Offer]:
    """One product's offers, less any section that has a GTIN of its own, beside the one that other sites confirm."""
    sites = Counter(gtin for gtin, _ in {(gtin, offer.ref.site) for offer in offers for gtin in offer.gtins})
    confirmed = {gtin for gtin, count in sites.items() if count > 1}
    return [
        _without_foreign_sections(offer, confirmed) if offer.sections and confirmed.intersection(offer.gtins) else offer
        for offer in offers
    ]


def is_named_as_shops_own(name: str) -> bool:
    return _role(name) in _ROLES_OF_THE_OFFER


def is_shops_own(text: str, offer: Offer) -> bool:
    """Whether a value is money, an address or a telephone number, and so says nothing about the product."""
    if offer.price_text and _is_bare_price(text):  # A feed prints its price with no sign.
        return float(text.replace(",", ".")) == float(offer.price_text)
    if _is_address(text):
        return True
    amounts = find_money(text[: 4 * MAX_MONEY_LABEL])
    return bool(amounts) and len(amounts[0].before) <= MAX_MONEY_LABEL


def _without_foreign_sections(offer: Offer, own_gtins: set[str]) -> Offer:
    kept: list[tuple[str, str]] = []
    for _, rows in groupby(zip(offer.sections, offer.specifications, strict=True), key=lambda row: row[0]):
        pairs = [pair for _, pair in rows]
        gtins = {gtin for name, text in pairs if _role(name) is Role.GTIN for gtin in read_gtins(text)}
        if not gtins or not gtins.isdisjoint(own_gtins):
            kept += pairs
    return replace(offer, specifications=tuple(kept), sections=())


def _role(name: str) -> Role | None:
    """Its section does not count, and the slash of `EAN/UPC` must not part it like a field's path."""
    return role_by_name("/" + name.rpartition(": ")[2].replace("/", " "))
