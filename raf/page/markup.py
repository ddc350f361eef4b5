"""What a page's schema.org markup says about its main product."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from lxml import etree
from msgspec.structs import replace

from raf.crawl.urls import page_key
from raf.page.json_ld import json_ld_items
from raf.page.markup_choice import Surroundings, count_products, main_product, shown_variant
from raf.page.markup_codes import CODES, GTINS, gather_codes
from raf.page.markup_items import MarkupItem, MarkupText, attach_offers, connect, element_text
from raf.page.markup_terms import terms_of_sale
from raf.page.microdata import Syntax, marked_items
from raf.page.model import Markup, MarkupValue
from raf.page.state import state_product

MAX_HEADINGS = 5
"""The title and the first `h1` elements. Themes that use more make a heading of every teaser."""
MAX_HEADING_LENGTH = 500
MAX_DESCRIPTIONS = 10
"""Of one product on one page. Themes and widgets make two or three."""
MAX_VARIANTS = 500
"""Of one page: a shoe in 20 sizes and 25 colours."""

_DESCRIPTIVE = ("name", "brand", "manufacturer", "model", "color", "size", "material", "category")
_SPELLINGS = {"productid": "productID"}
_VARIANT_IN_URL = re.compile(r"[?&](?:variant|variant_?id|variation_id)=[^&#]+", re.IGNORECASE)


def read_markup(
    root: etree._Element, scripts: Sequence[etree._Element], syntaxes: Sequence[Syntax], url: str
) -> Markup:
    """The state of the page's scripts adds what its markup leaves out."""
    blocks = [script for script in scripts if "ld+json" in script.get("type", "").lower()]
    items = [*json_ld_items(blocks), *(item for syntax in syntaxes for item in marked_items(root, syntax))]
    headings = islice(root.iter("title", "h1"), MAX_HEADINGS)
    page = Surroundings(url, [element_text(heading)[:MAX_HEADING_LENGTH] for heading in headings])
    connect(items)
    gather_codes(items)
    attach_offers(items)
    product = main_product(items, page)[:MAX_DESCRIPTIONS]
    if not product and count_products(items) > 1:
        markup = Markup(group=group_of_url(url), is_listing=True)
    else:
        markup = _markup(product, page)
    names = {value.name for value in markup.values if not value.additional}
    if "price" in names and (markup.variants or not names.isdisjoint(GTINS)):
        return markup
    others = [(number, script) for number, script in enumerate(scripts, 1) if script not in blocks]
    embedded = state_product(others, page.headings, has_price="price" in names)
    return _with_state(markup, names, _markup([embedded], page)) if embedded else markup


def _markup(product: Sequence[MarkupItem], page: Surroundings) -> Markup:
    values: dict[tuple[str, str, bool], MarkupValue] = {}
    for item in product:
        for value in _describe(item, page):
            values.setdefault((value.name, value.text, value.additional), value)
    group = next(filter(None, (_group(item, page.url) for item in product)), group_of_url(page.url))
    variants = next(filter(None, (_further_variants(item, page) for item in product)), ())
    return Markup(tuple(values.values()), group, variants=variants)


def _with_state(markup: Markup, names: set[str], state: Markup) -> Markup:
    """Where the markup offers a choice of variants, the codes in the state are just those of the first."""
    known = names | set(GTINS if not names.isdisjoint(GTINS) else ()) | set(CODES if markup.group and names else ())
    added = tuple(replace(value, embedded=True) for value in state.values if value.name not in known)
    variants = tuple(tuple(replace(value, embedded=True) for value in variant) for variant in state.variants)
    return Markup(markup.values + added, markup.group, False, markup.variants or variants)


def group_of_url(url: str) -> str:
    """Pages whose URLs differ only in `?variant=` show variants of one model."""
    return _without_variant(url) if "aria" in url and _VARIANT_IN_URL.search(url) else ""


def _without_variant(url: str) -> str:
    address, _, query = page_key(url).partition("?")
    kept = [pair for pair in query.split("&") if pair and not _VARIANT_IN_URL.match(f"&{pair}")]
    return f"{address}?{'&'.join(kept)}".removesuffix("?")


def _group(product: MarkupItem, url: str) -> str:
    if declared := product.text("inproductgroupwithid"):
        return declared
    is_group = "productgroup" in product.types or product.items("hasvariant")
    for group in [product] if is_group else product.items("isvariantof"):
        # An `@id` such as `#product` is the same on every page of the shop.
        addresses = (text for name in ("url", "@id") if "/" in (text := group.text(name)))
        if name := group.text("productgroupid") or _without_variant(next(addresses, "")) or group.text("name"):
            return name
    return _without_variant(url) if _offers_variants(product) else ""


def _describe(product: MarkupItem, page: Surroundings) -> Iterator[MarkupValue]:
    """A variant's own values come before its group's. The codes of a group, or of a sibling, are left out."""
    variants = product.items("hasvariant")
    if not variants:
        yield from _describe_item(product, page)
        return
    if variant := shown_variant(variants, page):
        yield from _describe_item(variant, page)
    elif not _offers(product):
        yield from terms_of_sale([offer for variant in variants for offer in _offers(variant)], product)
    yield from (value for value in _describe_item(product, page) if value.name.lower() not in CODES)
    if not variant:
        numbers = [*product.values("sku"), *product.values("productgroupid")]
        yield from (MarkupValue("productGroupID", *number) for number in numbers[:1])


def _further_variants(product: MarkupItem, page: Surroundings) -> tuple[tuple[MarkupValue, ...], ...]:
    """Each variant, or each offer of another variant, that has a GTIN. One may be the variant that the page shows."""
    described = [tuple(_describe_item(variant, page)) for variant in product.items("hasvariant")[:MAX_VARIANTS]]
    if not described and _offers_variants(product):
        for offer in _offers(product)[:MAX_VARIANTS]:
            own = (_statements(holder, (*_DESCRIPTIVE, *CODES)) for holder in (*offer.items("itemoffered"), offer))
            described.append((*chain.from_iterable(own), *terms_of_sale([offer], product)))
    with_gtin = tuple(values for values in described if any(value.name in GTINS for value in values))
    return with_gtin if len(described) > 1 else ()


def _describe_item(product: MarkupItem, page: Surroundings) -> Iterator[MarkupValue]:
    own_codes, offers = _shown(product, page)
    yield from _statements(product, _DESCRIPTIVE)
    # What stands in a microdata offer is surely the main product's. The product's own scope may span the whole page.
    in_offers = {name for offer in offers for name in offer.properties if product.element is not None}
    yield from (code for code in own_codes if code.name.lower() not in in_offers)
    differing = _differing_codes(offers)
    for holder in (*offers, *(offered for offer in offers[:1] for offered in offer.items("itemoffered"))):
        yield from _statements(holder, [name for name in CODES if name not in differing])
    yield from terms_of_sale(offers or _offers(product), product)
    for pair in product.items("additionalproperty"):
        if (name := pair.text("name") or pair.text("propertyid")) and (values := pair.values("value")):
            text = f"{', '.join(value.text for value in values)} {pair.text('unittext')}".strip()
            yield MarkupValue(name, text, values[0].xpath, additional=True)


def _shown(product: MarkupItem, page: Surroundings) -> tuple[list[MarkupValue], list[MarkupItem]]:
    """Those of a product's own codes, and of its offers, that belong to the variant on the page."""
    own_codes, offers = list(_statements(product, CODES)), _offers(product)
    if not _offers_variants(product):
        return own_codes, offers
    # Such a shop may give the product the codes of its first variant, whichever is asked for.
    default = _default_offers(product)
    if offer := shown_variant(offers, page):
        return own_codes if offer in default else [], [offer]
    return own_codes, default


def _offers(product: MarkupItem) -> list[MarkupItem]:
    outer = product.items("offers")
    return [*(inner for offer in outer for inner in offer.items("offers")), *outer]


def _offers_variants(product: MarkupItem) -> bool:
    """Whether its offers are of different variants, and not of one product from sellers with their own numbers."""
    offers = _offers(product)
    differing = _differing_codes(offers)
    return bool(differing) and (
        not any(map(product.text, CODES))
        or not differing <= {"sku", "productid"}
        or bool(_default_offers(product))
        or any(group_of_url(offer.text("url")) for offer in offers)
    )


def _default_offers(product: MarkupItem) -> list[MarkupItem]:
    """Those that have the product's own value of a code in which the offers differ."""
    offers = _offers(product)
    codes = [(name, text) for name in _differing_codes(offers) if (text := product.text(name))]
    return [offer for offer in offers if any(offer.text(name) == text for name, text in codes)]


def _differing_codes(offers: Sequence[MarkupItem]) -> set[str]:
    holders = [holder for offer in offers for holder in (offer, *offer.items("itemoffered"))] if len(offers) > 1 else []
    texts = {name: {text for holder in holders if (text := holder.text(name))} for name in CODES}
    return {name for name, distinct in texts.items() if len(distinct) > 1}


def _statements(item: MarkupItem, names: Sequence[str]) -> Iterator[MarkupValue]:
    """A brand is a text, or an item with a name."""
    for name in names:
        if name in item.properties:
            inner: list[MarkupText] = [value for part in item.items(name) for value in part.values("name")[:1]]
            # Themes print related products inside the main one's scope, after it and with no scope of their own.
            for value in [*item.values(name), *inner][: None if item.element is None else 1]:
                yield MarkupValue(_SPELLINGS.get(name, name), value.text, value.xpath)
