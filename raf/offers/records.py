"""A record needs no wrapper: its fields are named already."""

from collections import defaultdict
from functools import lru_cache

from raf.offers.labels import is_brand_label
from raf.offers.model import Offer
from raf.offers.prices import currency_code, read_declared_price
from raf.page.model import Page, Regions
from raf.page.parse import field_name
from raf.values.money import as_price
from raf.values.words import PRICE_WORDS
from raf.wrappers.text import squash

_OWN_FIELDS = frozenset({"/id", "/site", "/url", "/title", "/name"})
_ROLES = {
    **dict.fromkeys(map(str.casefold, PRICE_WORDS), "price"),
    **dict.fromkeys(("currency", "pricecurrency", "currencycode", "währung", "devise", "moneda", "valuta"), "currency"),
}


def record_offer(page: Page, title: str) -> Offer:
    """Every field is a specification, but for the title and those that only say which record this is."""
    fields = _fields(page.regions)
    said: dict[str, str] = {}
    for path in filter(_role, fields):
        if _role(path) not in said or _name(path).casefold() == _role(path):
            said[_role(path)] = fields[path]
    price = read_declared_price(said["price"]) if "price" in said else None
    amount, currency = None, ""
    if price and price.amount:
        amount, currency = as_price(price.amount), currency_code(said.get("currency", "")) or price.currency
    pairs = [pair for pair in zip(map(_name, fields), fields.values(), strict=True) if pair[0] and pair[1] != title]
    return Offer(
        page.ref,
        page.name,
        page.url,
        title=title,
        brand=said.get("brand", ""),
        price=amount,
        currency=currency,
        specifications=tuple(pairs),
    )


def _fields(regions: Regions) -> dict[str, str]:
    """By path. The items of a list are joined."""
    fields = dict(zip(regions.paths, regions.texts, strict=True))
    if len(fields) == len(regions.paths):
        return fields
    items = defaultdict(list)
    for path, text in zip(regions.paths, regions.texts, strict=True):
        items[path].append(text)
    return {path: ", ".join(texts) for path, texts in items.items()}


@lru_cache(maxsize=1 << 14)
def _name(path: str) -> str:
    return "" if path.casefold() in _OWN_FIELDS else field_name(path)


@lru_cache(maxsize=1 << 14)
def _role(path: str) -> str:
    """Whether the field is the brand, the price or the currency."""
    name = field_name(path)
    is_brand = is_brand_label(name) or (name == "name" and is_brand_label(field_name(path.rpartition("/")[0])))
    return "brand" if is_brand else _ROLES.get(squash(name), "")
