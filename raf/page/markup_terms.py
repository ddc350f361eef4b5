"""The terms of sale in markup: which of a product's offers counts, and which of that offer's prices."""

from collections.abc import Iterator, Sequence

from raf.page.markup_items import MarkupItem, MarkupText, term
from raf.page.model import MarkupValue
from raf.values.availability import OUT_OF_STOCK, read_availability
from raf.values.condition import NEW, read_condition
from raf.values.money import read_declared_money

_NOT_CHARGED = frozenset({"listprice", "strikethroughprice", "msrp", "srp", "invoiceprice", "minimumadvertisedprice"})
_FEES = frozenset({"deliverychargespecification", "paymentchargespecification"})
_FOR_SOME_ONLY = ("validformembertier", "pricecomponenttype", "billingduration", "billingincrement")
_ONE_PIECE = ("", "c62", "h87", "ea")
"""The UN/CEFACT codes of a unit price that is the price of the item."""


def terms_of_sale(offers: Sequence[MarkupItem], product: MarkupItem) -> Iterator[MarkupValue]:
    """Price, currency, availability, condition and seller of the first offer that is new, priced and in stock.

    What that offer does not say may stand in an `AggregateOffer` around it, or in the product itself.
    """
    best = min(offers, key=_drawbacks, default=product)
    around = [offer for offer in product.items("offers") if best in offer.items("offers")]
    holders = [best, *around, product]
    if priced := next(filter(None, map(_price, holders)), None):
        price, specification = priced
        yield MarkupValue("price", *price)
        yield from _first("priceCurrency", [specification, *holders])
    yield from _first("availability", holders)
    yield from _first("itemCondition", holders)
    yield from _first("seller", holders)


def _drawbacks(offer: MarkupItem) -> tuple[bool, bool, bool]:
    is_used = read_condition(_text(offer, "itemcondition")) not in ("", NEW)
    return is_used, _price(offer) is None, read_availability(_text(offer, "availability")) == OUT_OF_STOCK


def _price(offer: MarkupItem) -> tuple[MarkupText, MarkupItem] | None:
    """With the item that holds it. A sale price goes first, and a price without tax last."""
    holders = [offer, *filter(_is_charged, offer.items("pricespecification"))]
    holders.sort(key=lambda h: (_price_type(h) != "saleprice", h.text("valueaddedtaxincluded").lower() == "false"))
    for holder in holders:
        for name in ("price", "lowprice", "minprice"):
            for value in holder.values(name)[:1]:
                if (money := read_declared_money(value.text)) and money.amount:
                    return value, holder
    return None


def _is_charged(specification: MarkupItem) -> bool:
    """Whether any buyer of one item pays this."""
    per_measure = any(
        quantity.text("unitcode").lower() not in _ONE_PIECE for quantity in specification.items("referencequantity")
    )
    in_bulk = any(
        quantity.text("minvalue") not in ("", "0", "1") for quantity in specification.items("eligiblequantity")
    )
    for_some = any(specification.properties.get(name) for name in _FOR_SOME_ONLY)
    is_other = _price_type(specification) in _NOT_CHARGED or bool(specification.types & _FEES)
    return not (per_measure or in_bulk or for_some or is_other)


def _price_type(specification: MarkupItem) -> str:
    return term(_text(specification, "pricetype"))


def _first(name: str, holders: Sequence[MarkupItem]) -> list[MarkupValue]:
    return [MarkupValue(name, *value) for holder in holders for value in _values(holder, name.lower())][:1]


def _text(item: MarkupItem, name: str) -> str:
    return next((value.text for value in _values(item, name)), "")


def _values(item: MarkupItem, name: str) -> list[MarkupText]:
    """A seller or a member of an enumeration is a text, or an item with a name or an `@id`."""
    if name not in item.properties:
        return []
    keys = ("name",) if name == "seller" else ("name", "@id")
    return [*item.values(name), *(value for inner in item.items(name) for key in keys for value in inner.values(key))]
