"""Knowing a column by its values, where no column has a usual name for the role."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from raf.crawl.urls import site_of
from raf.values.availability import read_availability
from raf.values.condition import read_condition
from raf.values.currencies import currency_code
from raf.values.gtin import long_gtin
from raf.values.money import find_money
from raf.values.numbers import without_number_format
from raf.values.price_names import names_another_amount
from raf.values.roles import Role, is_about_other_things, plain_name

FITTING_SHARE = 0.8
"""Of a column's values. The rest may be typing errors, or notes such as `n/a`."""
FEWEST_VALUES = 3
"""One number in ten has a right check digit by chance, and three in a row hardly ever."""
TITLE_WORDS = range(2, 41)
LONGEST_WORDS = 45
"""Of a price, an availability or a condition, which may be written as a schema.org URL."""

_NAMES_AGAINST = {
    Role.PRICE: re.compile("ship|porto|fee|unit|old|was|before|sav[ei]|discount|rabatt|deposit|pfand|month|min|max"),
    Role.URL: re.compile("manufact|maker|brand|hersteller|fabri|video|manual|sheet|blatt|review|energ"),
    Role.GTIN: re.compile("case|carton|outer|parent|pallet|umverpack|succ|nachfolg|replac"),
    Role.TITLE: re.compile("author|autor|publisher|address|note|comment|keyword|tags"),
}
"""Columns whose values look right, and whose names say that they are something else."""
_IMAGE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|pdf)\b|/(?:images?|img|media)/", re.IGNORECASE)


def _is_gtin(value: str) -> bool:
    return long_gtin(without_number_format(value).zfill(12)) is not None and len(value) >= 11


def _is_page_url(value: str) -> bool:
    return value.startswith(("http://", "https://")) and not _IMAGE.search(value)


def _is_title(value: str) -> bool:
    words = value.split()
    return len(words) in TITLE_WORDS and any(len(word) > 3 and word.isalpha() for word in words) and "://" not in value


def _is_price(value: str) -> bool:
    """A bare number may be anything, so it needs its currency."""
    found = find_money(value) if len(value) <= LONGEST_WORDS else ()
    return len(found) == 1 and not any(map(str.isalpha, found[0].before + found[0].after))


def _is_currency(value: str) -> bool:
    return bool(currency_code(value)) and not value.islower()


def _is_availability(value: str) -> bool:
    """`yes` and `12` give it only under a known name."""
    return len("false") < len(value) <= LONGEST_WORDS and not value.isdigit() and bool(read_availability(value))


def _is_condition(value: str) -> bool:
    return len(value) <= LONGEST_WORDS and len(value.split()) <= 2 and bool(read_condition(value))


_TESTS: dict[Role, Callable[[str], bool]] = {
    Role.GTIN: _is_gtin,
    Role.URL: _is_page_url,
    Role.PRICE: _is_price,
    Role.CURRENCY: _is_currency,
    Role.AVAILABILITY: _is_availability,
    Role.CONDITION: _is_condition,
    Role.TITLE: _is_title,
}
_DIFFERS_BY_OFFER = (Role.GTIN, Role.URL, Role.TITLE)


def roles_by_values(sample: Sequence[Mapping[str, str]], named: Mapping[Role, Collection[str]]) -> dict[str, Role]:
    """By path, for the roles that are not `named`. Where two columns fit a role, neither gets it."""
    taken = {path for paths in named.values() for path in paths}
    columns = defaultdict(list)
    for values in sample:
        for path, value in values.items():
            if path.count("/") == 1 and path not in taken and not is_about_other_things(path):
                columns[path].append(value)
    found: dict[str, Role] = {}
    for role in _TESTS:
        if role in named or (role is Role.PRICE and Role.SALE_PRICE in named):
            continue
        fitting = [path for path in columns if path not in found and _fits(role, path, columns[path], len(sample))]
        if role is Role.TITLE:  # A description fits too, and comes later.
            del fitting[1:]
        if len(fitting) == 1:
            found[fitting[0]] = role
    return found


def _fits(role: Role, path: str, values: list[str], records: int) -> bool:
    if len(values) < min(FEWEST_VALUES, records + (role is Role.GTIN)):
        return False
    if role is not Role.GTIN and len(values) < FITTING_SHARE * records:
        return False
    if role in _DIFFERS_BY_OFFER and 2 * len(set(values)) <= len(values):
        return False
    if role in _NAMES_AGAINST and _NAMES_AGAINST[role].search(plain_name(path)):
        return False
    if role is Role.PRICE and names_another_amount(path):
        return False
    if role is Role.URL and len(set(map(site_of, values))) > 1:  # Such links lead to makers or reviews.
        return False
    return sum(map(_TESTS[role], values)) >= FITTING_SHARE * len(values)
