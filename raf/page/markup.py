"""What a page's schema.org markup says about its main product."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from lxml import etree

from raf.crawl.urls import page_key
from raf.page.markup_choice import CODES, Surroundings, count_products, main_product, shown_variant
from raf.page.markup_items import Item, Value, element_text, json_ld_items, microdata_items
from raf.page.model import Markup, MarkupValue

MAX_HEADINGS = 5
"""The title and the first `h1` elements. Themes that use more make a heading of every teaser."""
MAX_HEADING_LENGTH = 500

_DESCRIPTIVE = ("name", "brand", "manufacturer", "model", "color", "size", "material", "category")
_SPELLINGS = {"productid": "productID", "pricecurrency": "priceCurrency", "lowprice": "price"}
_VARIANT_IN_URL = re.compile(r"[?&](?:variant|variant_?id|variation_id)=[^&#]+", re.IGNORECASE)


def read_markup(root: etree._Element, scripts: Sequence[etree._Element], has_microdata: bool, url: str) -> Markup:
    """`scripts` are the page's JSON-LD blocks."""
    items = [*json_ld_items(scripts), *(microdata_items(root) if has_microdata else ())]
    if not any(item.properties for item in items):
        return Markup(group=group_of_url(url))
    headings = islice(root.iter("title", "h1"), MAX_HEADINGS)
    page = Surroundings(url, [element_text(heading)[:MAX_HEADING_LENGTH] for heading in headings])
    product = main_product(items, page)
    if not product:
        return Markup(group=group_of_url(url), is_listing=count_products(items) > 1)
    named = _by_id(items)
    values: dict[tuple[str, str, bool], MarkupValue] = {}
    for item in product:
        for value in _describe(item, page, named):
            values.setdefault((value.name, value.text, value.additional), value)
    group = next(filter(None, (_group(item, url) for item in product)), group_of_url(url))
    return Markup(tuple(values.values()), group)


def group_of_url(url: str) -> str:
    """Pages whose URLs differ only in `?variant=` show variants of one model."""
    return _without_variant(url) if "aria" in url and _VARIANT_IN_URL.search(url) else ""


def _without_variant(url: str) -> str:
    address, _, query = page_key(url).partition("?")
    kept = [pair for pair in query.split("&") if pair and not _VARIANT_IN_URL.match(f"&{pair}")]
    return f"{address}?{'&'.join(kept)}".removesuffix("?")


def _group(product: Item, url: str) -> str:
    if declared := product.text("inproductgroupwithid"):
        return declared
    is_group = "productgroup" in product.types or product.items("hasvariant")
    for group in [product] if is_group else product.items("isvariantof"):
        # An `@id` such as `#product` is the same on every page of the shop.
        addresses = (text for name in ("url", "@id") if "/" in (text := group.text(name)))
        if name := group.text("productgroupid") or _without_variant(next(addresses, "")) or group.text("name"):
            return name
    return _without_variant(url) if _differ(_offers(product, {})) else ""


def _by_id(items: Sequence[Item]) -> dict[str, Item]:
    """The nodes of a `@graph`, which may refer to each other by `@id`."""
    nodes = [*items, *(node for item in items for node in item.items("@graph"))]
    return {node.text("@id"): node for node in nodes if node.text("@id") and len(node.properties) > 1}


def _parts(item: Item, name: str, named: dict[str, Item]) -> list[Item]:
    return [named.get(part.text("@id"), part) if len(part.properties) == 1 else part for part in item.items(name)]


def _describe(product: Item, page: Surroundings, named: dict[str, Item]) -> Iterator[MarkupValue]:
    """A variant's own values come before its group's. The codes of a group, or of a sibling, are left out."""
    if variants := _parts(product, "hasvariant", named):
        if variant := shown_variant(variants, page):
            yield from _describe_item(variant, page, named)
        yield from (value for value in _describe_item(product, page, named) if value.name.lower() not in CODES)
    else:
        yield from _describe_item(product, page, named)


def _describe_item(product: Item, page: Surroundings, named: dict[str, Item]) -> Iterator[MarkupValue]:
    offers = _offers(product, named)
    own_codes = list(_statements(product, CODES, named))
    if _differ(offers):
        offer = shown_variant(offers, page)
        offers = [offer] if offer else [offer for offer in offers if _has_any(offer, own_codes)]
        # Such a shop gives the product the codes of its first variant, whichever is asked for.
        if offer and not _has_any(offer, own_codes):
            own_codes = []
    if product.element is not None:
        # What stands in the offer is surely the main product's. The product's own scope may span the whole page.
        own_codes = [code for code in own_codes if not any(offer.text(code.name.lower()) for offer in offers)]
    yield from _statements(product, _DESCRIPTIVE, named)
    yield from own_codes
    for offer in offers:
        yield from _statements(offer, CODES, named)
        for offered in _parts(offer, "itemoffered", named):
            yield from _statements(offered, CODES, named)
    yield from next(filter(None, (_price(offer, named) for offer in (*offers, *_offers(product, named), product))), [])
    for pair in _parts(product, "additionalproperty", named):
        if (name := pair.text("name") or pair.text("propertyid")) and (values := pair.values("value")):
            text = f"{', '.join(value.text for value in values)} {pair.text('unittext')}".strip()
            yield MarkupValue(name, text, values[0].xpath, additional=True)


def _offers(product: Item, named: dict[str, Item]) -> list[Item]:
    outer = _parts(product, "offers", named)
    return [*(inner for offer in outer for inner in _parts(offer, "offers", named)), *outer]


def _differ(offers: Sequence[Item]) -> bool:
    """Whether the offers are of different variants, and not of one product from several sellers."""
    for name in CODES:
        if codes := {text for offer in offers if (text := offer.text(name))}:
            return len(codes) > 1
    return False


def _has_any(offer: Item, codes: Sequence[MarkupValue]) -> bool:
    return any(offer.text(code.name.lower()) == code.text for code in codes)


def _price(offer: Item, named: dict[str, Item]) -> list[MarkupValue]:
    for holder in (offer, *_parts(offer, "pricespecification", named)):
        if prices := list(_statements(holder, ("price", "lowprice"), named)):
            currencies = (value for item in (holder, offer) for value in _statements(item, ("pricecurrency",), named))
            return [prices[0], *islice(currencies, 1)]
    return []


def _statements(item: Item, names: Sequence[str], named: dict[str, Item]) -> Iterator[MarkupValue]:
    """A brand is a text, or an item with a name."""
    for name in names:
        if name in item.properties:
            inner: list[Value] = [value for part in _parts(item, name, named) for value in part.values("name")[:1]]
            # Themes print related products inside the main one's scope, after it and with no scope of their own.
            for value in [*item.values(name), *inner][: None if item.element is None else 1]:
                yield MarkupValue(_SPELLINGS.get(name, name), value.text, value.xpath)
