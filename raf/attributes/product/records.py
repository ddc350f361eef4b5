"""A record needs no wrapper: its fields are named already."""

from functools import lru_cache

from raf.attributes.model import PageAttributes
from raf.attributes.product.labels import is_brand_label
from raf.attributes.product.prices import currency_code, read_declared_price
from raf.attributes.text import squash
from raf.page.model import Page
from raf.page.parse import field_name

_OWN_FIELDS = frozenset({"/id", "/site", "/url"})
_ROLES = {
    **dict.fromkeys(("price", "preis", "prix", "precio", "prezzo", "prijs", "pris", "cena", "preço"), "price"),
    **dict.fromkeys(("currency", "pricecurrency", "currencycode", "währung", "devise", "moneda", "valuta"), "currency"),
}


def record_attributes(page: Page, title: str) -> PageAttributes:
    """Every field is a specification, but for the title and those that only say which record this is."""
    fields: dict[str, str] = {}
    for path, text in zip(page.regions.paths, page.regions.texts, strict=True):
        fields[path] = f"{fields[path]}, {text}" if path in fields else text
    said: dict[str, str] = {}
    pairs = []
    for path, text in fields.items():
        name, role = _meaning(path)
        if role and (role not in said or name.casefold() == role):
            said[role] = text
        if name and text != title:
            pairs.append((name, text))
    price = read_declared_price(said["price"]) if "price" in said else None
    amount, currency = "", ""
    if price and price.amount:
        amount, currency = f"{price.amount:f}", currency_code(said.get("currency", "")) or price.currency
    return PageAttributes(page.ref, page.name, title, said.get("brand", ""), amount, currency, tuple(pairs))


@lru_cache(maxsize=1 << 14)
def _meaning(path: str) -> tuple[str, str]:
    """A field's name, and its role if it is the brand, the price or the currency."""
    name = field_name(path)
    if path.casefold() in _OWN_FIELDS:
        return "", ""
    is_brand = is_brand_label(name) or (name == "name" and is_brand_label(field_name(path.rpartition("/")[0])))
    return name, "brand" if is_brand else _ROLES.get(squash(name), "")
