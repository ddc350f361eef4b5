"""The page's product in the JSON that a page holds for its scripts, such as `__NEXT_DATA__`.

No standard names its keys. The product is the object that has the page's heading, and its keys are read like a feed's.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from lxml import etree

from raf.page.json_ld import plain_text
from raf.page.markup_items import MarkupItem, MarkupText
from raf.text import storable
from raf.values.money import read_declared_money
from raf.values.roles import Role, field_roles
from raf.values.tokens import atoms, fold

MAX_STATE_LENGTH = 4 << 20
"""Of a page's scripts together."""
MAX_FIELD_DEPTH = 3
"""As in `prices/price/value`. What lies deeper describes something else."""
MIN_NAME_IN_HEADING = 0.75
MIN_HEADING_IN_NAME = 0.5
"""Shares of words. A heading may add the brand and the shop, but a category's name is only a small part of it."""

JsonObject = dict[str, Any]

_NAME_KEYS = ("name", "title", "productName", "product_name", "productTitle", "displayName")
_VARIANT_KEYS = ("variants", "skus", "sizes", "variations")
_OF_PRODUCT = {
    Role.BRAND: "brand",
    Role.GTIN: "gtin",
    Role.MPN: "mpn",
    Role.SKU: "sku",
    Role.COLOUR: "color",
    Role.SIZE: "size",
}
_OF_OFFER = {Role.CURRENCY: "pricecurrency", Role.AVAILABILITY: "availability", Role.CONDITION: "itemcondition"}
_ASSIGNMENT = re.compile(r"""\s*(?:(?:var|let|const) )?[\w$.\[\]"']{1,80}\s*=\s*(JSON\.parse\(\s*)?(?=[{"])""")
_WRAPPING = re.compile(r"\s*(?:<!--|<!\[CDATA\[)?\s*")
_has_price = re.compile(r'rice\\?"').search
_has_gtin = re.compile(r'"(?:ean|EAN|gtin|GTIN|upc|UPC|isbn|barcode)\w{0,6}\\?"').search


def state_product(
    scripts: Sequence[tuple[int, etree._Element]], headings: Sequence[str], has_price: bool
) -> MarkupItem | None:
    """`scripts` come with their number in the page. Where markup `has_price`, only a GTIN is worth the search."""
    heading_words = [set(atoms(fold(heading))) for heading in headings]
    found: list[MarkupItem] = []
    room = MAX_STATE_LENGTH
    for number, script in scripts:
        text = script.text or ""
        start = _WRAPPING.match(text) if "json" in script.get("type", "") else _ASSIGNMENT.match(text)
        if start and len(text) <= room and (_has_gtin(text) or (not has_price and _has_price(text))):
            room -= len(text)
            named = [(name, node) for name, node in _named_objects(text, start) if _is_heading(name, heading_words)]
            found += [_product(node, f"(//script)[{number}]", name) for name, node in named]
    return max(filter(_is_for_sale, found), key=_richness, default=None)


def _named_objects(text: str, start: re.Match[str]) -> list[tuple[str, JsonObject]]:
    """Collected while the text is decoded, which spares a walk through all of it."""
    named: list[tuple[str, JsonObject]] = []

    def collect(node: JsonObject) -> JsonObject:
        for key in _NAME_KEYS:
            if type(name := node.get(key)) is str:
                named.append((name, node))
                break
        return node

    decoder = json.JSONDecoder(object_hook=collect, parse_float=str, strict=False)
    with suppress(ValueError, RecursionError):  # JavaScript that is no JSON. The objects before that place still count.
        value, _ = decoder.raw_decode(text, start.end())
        if start.lastindex and isinstance(value, str):
            decoder.decode(value)
    return named


def _is_heading(name: str, headings: list[set[str]]) -> bool:
    words = set(atoms(fold(name[:500])))
    return bool(words) and any(
        len(words & heading) >= max(MIN_NAME_IN_HEADING * len(words), MIN_HEADING_IN_NAME * len(heading))
        for heading in headings
    )


def _product(node: JsonObject, xpath: str, name: str) -> MarkupItem:
    product = _item(node, xpath)
    product.properties["name"] = [MarkupText(storable(plain_text(name)), xpath)]
    listed = (inner for key in _VARIANT_KEYS if isinstance(node.get(key), list) for inner in node[key])
    if variants := [v for inner in listed if isinstance(inner, dict) and (v := _item(inner, xpath)).text("gtin")]:
        product.properties["hasvariant"] = [*variants]
    return product


def _item(node: JsonObject, xpath: str) -> MarkupItem:
    fields = dict(_fields("", node, MAX_FIELD_DEPTH))
    said = {role: [MarkupText(fields[paths[0]], xpath)] for role, paths in field_roles(tuple(fields)).items()}
    offer = MarkupItem(frozenset({"offer"}), {name: [*said[role]] for role, name in _OF_OFFER.items() if role in said})
    prices = [*said.get(Role.SALE_PRICE, ()), *said.get(Role.PRICE, ())]
    offer.properties["price"] = [p for p in prices if (money := read_declared_money(p.text)) and money.amount]
    product = MarkupItem(
        frozenset({"product"}), {name: [*said[role]] for role, name in _OF_PRODUCT.items() if role in said}
    )
    product.properties["offers"] = [offer]
    return product


def _fields(path: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
    """A list of several values is a choice, or other things."""
    if isinstance(value, list) and len(value) == 1 and depth:
        yield from _fields(path, value[0], depth - isinstance(value[0], list))
    elif isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from _fields(f"{path}/{key}", inner, depth - 1)
    elif isinstance(value, str | int) and (text := storable(plain_text(value))):
        yield path, text


def _is_for_sale(product: MarkupItem) -> bool:
    return bool(product.text("gtin") or product.items("hasvariant") or product.items("offers")[0].text("price"))


def _richness(product: MarkupItem) -> int:
    return sum(bool(values) for item in (product, *product.items("offers")) for values in item.properties.values())
