"""Which rows of a page's specification the catalogue takes, under which names, and which are only the shop's own."""

import re
from collections import defaultdict
from itertools import groupby

from msgspec.structs import replace

from raf.offers.model import Offer
from raf.values.money import find_money
from raf.values.numbers import read_gtins
from raf.values.roles import Role, role_by_name

MAX_MONEY_LABEL = 12
"""Characters before an amount, as in `from €5`. After more, the amount is only mentioned."""

_ROLES_OF_THE_OFFER = frozenset(
    {Role.SKU, Role.PRICE, Role.SALE_PRICE, Role.LIST_PRICE, Role.SALE_PERIOD, Role.CURRENCY, Role.AVAILABILITY}
    | {Role.STOCK, Role.CONDITION, Role.SELLER, Role.MERCHANT, Role.URL, Role.IMAGE}
)
_is_bare_price = re.compile(r"\d+(?:[.,]\d{1,2})?").fullmatch
_is_address = re.compile(
    r"(?:https?://|www\.)\S+|[\w.+-]+@[\w-]+\.[a-z.]+|(?:\+|00)[1-9]\d?[ (][\d ()/-]{7,}"
).fullmatch


def for_catalog(offer: Offer) -> Offer:
    """Without a block about another product, and with the section in each name that the page uses for two things."""
    if not offer.sections:
        return offer
    rows = zip(offer.sections, offer.specifications, strict=True)
    blocks = [list(block) for _, block in groupby(rows, key=lambda row: row[0])]
    kept = [row for block in blocks if not _is_of_another_product(block, offer) for row in block]
    sections_of_name = defaultdict(set)
    for section, (name, _) in kept:
        sections_of_name[name].add(section)
    pairs = tuple(
        (f"{section}: {name}" if section and len(sections_of_name[name]) > 1 else name, text)
        for section, (name, text) in kept
    )
    return replace(offer, specifications=pairs, sections=tuple(section for section, _ in kept))


def is_named_as_shops_own(name: str) -> bool:
    return role_by_name(f"/{name}") in _ROLES_OF_THE_OFFER


def is_shops_own(text: str, offer: Offer) -> bool:
    """Whether a value is money, an address or a telephone number, and so says nothing about the product."""
    if offer.price_text and _is_bare_price(text):  # A feed prints its price with no sign.
        return float(text.replace(",", ".")) == float(offer.price_text)
    if _is_address(text):
        return True
    amounts = find_money(text[: 4 * MAX_MONEY_LABEL])
    return bool(amounts) and len(amounts[0].before) <= MAX_MONEY_LABEL


def _is_of_another_product(block: list[tuple[str, tuple[str, str]]], offer: Offer) -> bool:
    """A part of the page that has a GTIN of its own, and not the page's."""
    if not offer.gtins or 2 * len(block) > len(offer.specifications):
        return False
    gtins = {gtin for _, (name, text) in block if role_by_name(f"/{name}") is Role.GTIN for gtin in read_gtins(text)}
    return bool(gtins) and gtins.isdisjoint(offer.gtins)
