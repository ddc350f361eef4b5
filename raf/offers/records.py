"""A record needs no wrapper: its fields are named already."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache

from raf.offers.amounts import completed
from raf.offers.minor_units import in_main_unit
from raf.offers.model import Offer
from raf.offers.prices import price_in_text
from raf.offers.sale_periods import is_sale_running
from raf.page.labelled import field_values
from raf.page.model import Page, Regions
from raf.page.parse import field_name
from raf.values.availability import read_availability
from raf.values.brands import read_brand
from raf.values.condition import read_condition
from raf.values.currencies import SIGN, currency_code
from raf.values.money import Money, as_price, find_money, read_declared_money
from raf.values.numbers import read_gtins
from raf.values.placeholders import is_placeholder
from raf.values.roles import Role, field_roles, includes_tax

_SAYS_WHICH_RECORD = (Role.ID, Role.SITE, Role.MERCHANT, Role.URL)
_OWN_FIELDS = frozenset({"/title", "/name"})
_currency_in_name = re.compile(rf"[\W_]({SIGN}|(?i:usd|eur|gbp|chf|pln))\W*$").search

Fields = Mapping[Role, list[str]]


def record_offer(page: Page, title: str, decimal_mark: str = "", today: date | None = None) -> Offer:
    """Every field is also a specification, but for the title and those that only say which record this is."""
    fields, roles = field_values(page), field_roles(tuple(page.regions.paths), page.roles)
    own = [path for role in _SAYS_WHICH_RECORD for path in roles.get(role, ())]
    pairs = [(_name(path), text) for path, text in _joined(page.regions).items() if path not in own and text != title]
    if today and not is_sale_running(_first(fields.get(Role.SALE_PERIOD, ())), today):
        fields.pop(Role.SALE_PRICE, None)
    for role in fields.keys() & {Role.PRICE, Role.SALE_PRICE}:
        fields[role] = [in_main_unit(path, page.regions) for path in roles[role]]
    fields[Role.PRICE] = _with_tax_first(roles.get(Role.PRICE, ()), fields.get(Role.PRICE, []), decimal_mark)
    price = _price(fields, decimal_mark)
    currency = _first(map(currency_code, fields.get(Role.CURRENCY, ())))
    named = (found[1] for path in roles.get(Role.PRICE, ()) if (found := _currency_in_name(path)))
    stock = [*fields.get(Role.AVAILABILITY, ()), *fields.get(Role.STOCK, ())]
    offer = Offer(
        page.ref,
        page.name,
        page.url,
        title=title,
        brand=_first(map(read_brand, fields.get(Role.BRAND, ()))),
        sku=_first(sku for sku in fields.get(Role.SKU, ()) if not is_placeholder(sku)),
        gtins=tuple(dict.fromkeys(gtin for text in fields.get(Role.GTIN, ()) for gtin in read_gtins(text))),
        part_numbers=tuple(dict.fromkeys(text for text in fields.get(Role.MPN, ()) if not is_placeholder(text))),
        colour=_first(fields.get(Role.COLOUR, ())),
        size=_first(fields.get(Role.SIZE, ())),
        specifications=tuple(pair for pair in pairs if pair[0]),
        price=as_price(price.amount) if price else None,
        currency=(currency or price.currency or _first(map(currency_code, named))) if price else "",
        availability=_first(map(read_availability, stock)),
        condition=_first(map(read_condition, fields.get(Role.CONDITION, ()))),
        seller=_first(fields.get(Role.SELLER, ())),
    )
    return completed(offer, _first(fields.get(Role.QUANTITY, ())), _first(fields.get(Role.PACK_COUNT, ())))


def record_prices(page: Page) -> list[str]:
    fields = field_values(page)
    return [text for role in (Role.PRICE, Role.SALE_PRICE, Role.LIST_PRICE) for text in fields.get(role, ())]


def _price(fields: Fields, decimal_mark: str) -> Money | None:
    """The sale price where there is one, unless it is higher. It may leave the currency to the regular price."""
    regular, sale = (_money(fields.get(role, ()), decimal_mark) for role in (Role.PRICE, Role.SALE_PRICE))
    if sale and regular:
        return Money(min(sale.amount, regular.amount), sale.currency or regular.currency)
    return sale or regular


def _with_tax_first(paths: Sequence[str], texts: list[str], decimal_mark: str) -> list[str]:
    """`price_vat` beside `price` is what the buyer pays, unless it is the lower. Then it is the tax alone."""
    if len(texts) < 2 or not (first := _money(texts, decimal_mark)):
        return texts
    taxed = (text for path, text in zip(paths, texts, strict=True) if includes_tax(path))
    return [text for text in taxed if (gross := _money([text], decimal_mark)) and gross.amount > first.amount] + texts


def _money(texts: Iterable[str], decimal_mark: str) -> Money | None:
    for text in texts:
        is_phrase = len(find_money(text)) > 1
        money = price_in_text(text, decimal_mark) if is_phrase else read_declared_money(text, decimal_mark)
        if money and money.amount:
            return money
    return None


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, texts), "")


def _joined(regions: Regions) -> dict[str, str]:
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
