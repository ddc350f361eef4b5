"""What a page tells machines about its offer, in markup and in meta tags."""

from collections.abc import Iterable
from typing import NamedTuple

from raf.page.markup_codes import GTINS
from raf.page.model import MarkupValue, Meta
from raf.values.availability import read_availability
from raf.values.condition import read_condition
from raf.values.currencies import currency_code
from raf.values.gtin import long_gtin
from raf.values.money import Money, read_declared_money
from raf.values.numbers import read_gtins
from raf.values.placeholders import is_placeholder

_META_PROPERTIES = {
    **dict.fromkeys(("product:price:amount", "og:price:amount", "product:price", "og:price"), "price"),
    **dict.fromkeys(("product:price:currency", "og:price:currency", "priceCurrency"), "priceCurrency"),
    **dict.fromkeys(("product:availability", "og:availability"), "availability"),
    **dict.fromkeys(("product:condition", "og:condition"), "itemCondition"),
    **dict.fromkeys(
        ("product:ean", "product:upc", "product:isbn", "product:gtin", "og:upc", "og:ean", "book:isbn"), "gtin"
    ),
    "product:sale_price:amount": "salePrice",
    "product:retailer_item_id": "retailerItemID",
    "product:mfr_part_no": "mpn",
    "product:color": "color",
}


class Declared(NamedTuple):
    """What is not said is empty."""

    title: str
    price: Money | None
    is_price_embedded: bool
    currency: str
    availability: str
    condition: str
    seller: str
    sku: str
    other_number: str
    """A number of the shop's that may be a database key or a whole group's. A printed one goes before it."""
    gtins: tuple[str, ...]
    part_numbers: tuple[str, ...]
    colour: str
    size: str


def declared(values: Iterable[MarkupValue], metas: Iterable[Meta] = ()) -> Declared:
    """Markup goes before meta tags, and those before the state of the page's scripts."""
    own = [value for value in values if not value.additional]
    tagged = [MarkupValue(name, m.content.strip(), "") for m in metas if (name := _META_PROPERTIES.get(m.name))]
    tagged.sort(key=lambda value: value.name != "salePrice")
    said = sorted(
        (value for value in (*own, *tagged) if not is_placeholder(value.text)), key=lambda value: value.embedded
    )

    def texts(*names: str) -> list[str]:
        return [value.text for value in said if value.name in names]

    def first(name: str) -> str:
        return next((value.text for value in said if value.name == name), "")

    amounts = ((read_declared_money(v.text), v.embedded) for v in said if v.name in ("price", "salePrice"))
    price, is_embedded = next((found for found in amounts if found[0] and found[0].amount), (None, False))
    return Declared(
        title=next((value.text for value in own if value.name == "name" and not value.embedded), ""),
        price=price,
        is_price_embedded=is_embedded,
        currency=currency_code(first("priceCurrency")),
        availability=read_availability(first("availability")),
        condition=read_condition(first("itemCondition")),
        seller=first("seller"),
        sku=next((value.text for value in own if value.name == "sku" and not value.embedded), ""),
        other_number=first("productGroupID") or first("productID") or first("retailerItemID") or first("sku"),
        gtins=tuple(dict.fromkeys(gtin for text in texts(*GTINS) for gtin in read_gtins(text))),
        part_numbers=tuple(dict.fromkeys(text for text in texts("mpn") if not long_gtin(text))),
        colour=first("color"),
        size=first("size"),
    )
