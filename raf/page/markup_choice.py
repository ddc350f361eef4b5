"""Which of the products in a page's markup is the page's own, and which of its variants the page shows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeVar
from urllib.parse import urljoin

from raf.crawl.urls import page_key
from raf.page.markup_codes import CODES
from raf.page.markup_items import MarkupItem, MarkupText

PRODUCT_TYPES = frozenset(
    {"product", "productgroup", "productmodel", "individualproduct", "someproducts", "book", "car", "vehicle"}
)
MIN_NAME_AGREEMENT = 0.75
"""The share of a name's words that a heading must have, for it to be the page's among several. It lets a heading
lack the brand. A list's heading has only the brand or the category."""

# Through any other property, such as `isRelatedTo` or `isAccessoryOrSparePartFor`, lies some other product.
_TO_THE_SUBJECT = ("@graph", "mainentity", "mainentityofpage", "about", "object", "itemoffered")
_TO_A_LIST = ("@graph", "mainentity", "itemlistelement", "item", "itemoffered")
_WORD = re.compile(r"\w+")

T = TypeVar("T")


class Surroundings(NamedTuple):
    """What a page says of itself outside its markup."""

    url: str
    headings: Sequence[str]


def main_product(items: Sequence[MarkupItem], page: Surroundings) -> list[MarkupItem]:
    """The items that describe the page's product. Review widgets and themes often describe it once each."""
    candidates = list(_reach(items, _TO_THE_SUBJECT))
    variants = {variant for item in candidates for variant in item.items("hasvariant")}
    products = _same_products([item for item in candidates if item not in variants and not _is_teaser(item, page)])
    if len(products) <= 1:
        return products[0] if products else []
    if len(products) == 2 and _are_halves(*products):
        return products[0] + products[1]
    addresses = [max(_address_score(item, page.url) for item in product) for product in products]
    group = _as_group([product[0] for product in products], page)
    if addressed := _best(products, addresses, least=1):
        return group if group and len(addressed) == 1 and addressed[0] in group[0].items("hasvariant") else addressed
    scores = [max(_name_score(item, page.headings) for item in product) for product in products]
    return _best(products, scores, least=MIN_NAME_AGREEMENT) or group


def count_products(items: Sequence[MarkupItem]) -> int:
    return len(_same_products(list(_reach(items, _TO_A_LIST))))


def shown_variant(variants: Sequence[MarkupItem], page: Surroundings) -> MarkupItem | None:
    """The one that the URL names, or else the heading. A page that offers a choice shows none."""
    if addressed := _best(variants, [_address_score(variant, page.url) for variant in variants], least=1):
        return addressed
    # Variants that have pages of their own may be listed by their URL alone.
    variants = [variant for variant in variants if variant.text("name") or _codes(variant)]
    if len(variants) == 1:
        return variants[0]
    asked = set(re.findall(r"=([^&#]+)", page.url))
    named = [variant for variant in variants if not asked.isdisjoint(_codes(variant).values())]
    if len(named) == 1:
        return named[0]
    return _best(variants, [_name_score(variant, page.headings) for variant in variants], least=1)


def _reach(items: Iterable[MarkupItem], properties: Sequence[str]) -> Iterator[MarkupItem]:
    waiting = list(items)[::-1]
    seen: set[MarkupItem] = set()
    while waiting:
        item = waiting.pop()
        if item in seen:
            continue
        seen.add(item)
        if item.types & PRODUCT_TYPES:
            yield item
        else:
            waiting += [inner for name in properties for inner in item.items(name)][::-1]


def _as_group(products: Sequence[MarkupItem], page: Surroundings) -> list[MarkupItem]:
    """Some themes describe each size as a product, with no group around them. They have the page's name or address."""
    named = [product for product in products if _name_score(product, page.headings)[0] >= MIN_NAME_AGREEMENT]
    if len({product.text("name") for product in named}) != 1:
        openings = [words for heading in page.headings if (words := _words(heading))]
        named = [
            product
            for product in products
            if _has_path_of(product, page.url) and any(_words(product.text("name"))[: len(o)] == o for o in openings)
        ]
    if len(named) < 2:
        return []
    shared: dict[str, list[MarkupText | MarkupItem]]
    shared = {name: named[0].properties[name] for name in ("name", "brand") if name in named[0].properties}
    if len({product.text("name") for product in named}) > 1:
        del shared["name"]
    return [
        MarkupItem(frozenset({"productgroup"}), {**shared, "url": [MarkupText(page.url, "")], "hasvariant": [*named]})
    ]


def _is_teaser(item: MarkupItem, page: Surroundings) -> bool:
    """A microdata product without the page's heading, whose name is a link to another page."""
    if item.element is None or next(item.element.iter("h1"), None) is not None:
        return False
    if _address_score(item, page.url)[0] or _name_score(item, page.headings)[0] == 1:
        return False
    name = next(
        (inner for inner in item.element.iter() if "name" in (inner.get("itemprop"), inner.get("property"))), None
    )
    links = () if name is None else (*name.iterancestors("a"), *name.iter("a"))
    return any(not link.get("href", "#").startswith("#") for link in links)


def _same_products(items: Sequence[MarkupItem]) -> list[list[MarkupItem]]:
    """Items with one name, code or `@id` describe one product, unless their codes differ."""
    products: list[list[MarkupItem]] = []
    known: dict[str, list[MarkupItem]] = {}
    for item in items:
        codes = _codes(item)
        marks = [mark for mark in (item.text("@id"), " ".join(_words(item.text("name"))), *codes.values()) if mark]
        if not marks and not item.items("offers"):
            continue
        same = (known[mark] for mark in marks if mark in known)
        product = next((found for found in same if not _conflict(codes, _codes(found[0]))), None)
        if product is None:
            products.append(product := [])
        product.append(item)
        known.update(dict.fromkeys(marks, product))
    return products


def _are_halves(one: list[MarkupItem], other: list[MarkupItem]) -> bool:
    """Some themes open one scope for the name and another for the offer."""
    named = [any(item.text("name") for item in product) for product in (one, other)]
    return sum(named) == 1 and not _conflict(_codes(one[0]), _codes(other[0]))


def _codes(item: MarkupItem) -> dict[str, str]:
    return {name: text for name in CODES if (text := item.text(name))}


def _conflict(one: dict[str, str], other: dict[str, str]) -> bool:
    """Widgets put their own number in `sku`, so one code in common outweighs the others."""
    return bool(one.keys() & other.keys()) and set(one.values()).isdisjoint(other.values())


def _address_score(item: MarkupItem, url: str) -> tuple[float, int]:
    """1 if the item's URL is the page's, which may have further parameters. Then the number of those in common."""
    path, parameters = _address(url, "")
    addresses = _addresses(item, url)
    return max(((1, len(given)) for at, given in addresses if at == path and given <= parameters), default=(0, 0))


def _has_path_of(item: MarkupItem, url: str) -> bool:
    return any(path == _address(url, "")[0] for path, _ in _addresses(item, url))


def _addresses(item: MarkupItem, url: str) -> list[tuple[str, frozenset[str]]]:
    own = (part.text(name) for part in (item, *item.items("offers")) for name in ("url", "@id"))
    return [_address(url, address) for address in own if url and address and not address.startswith("#")]


@lru_cache(maxsize=256)
def _address(base: str, url: str) -> tuple[str, frozenset[str]]:
    with suppress(ValueError):
        url = urljoin(base, url)
    path, _, query = page_key(url).partition("?")
    return path, frozenset(filter(None, query.split("&")))


def _name_score(item: MarkupItem, headings: Sequence[str]) -> tuple[float, int]:
    """The largest share of the name's words that one heading has, and then their number."""
    words = set(_words(item.text("name")))
    shared = max((len(words.intersection(_words(heading))) for heading in headings), default=0)
    return shared / max(1, len(words)), shared


def _best(choices: Sequence[T], scores: list[tuple[float, int]], least: float) -> T | None:
    """The choice with the best score, if that is good enough and no other has it."""
    best = max(scores, default=(0.0, 0))
    return choices[scores.index(best)] if best[0] >= least and scores.count(best) == 1 else None


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
