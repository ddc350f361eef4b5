"""Knowing a column by its values, where no column has a usual name for the role."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from raf.values.gtin import long_gtin
from raf.values.numbers import without_number_format
from raf.values.roles import Role, is_about_other_things, plain_name

FITTING_SHARE = 0.8
"""Of a column's values. The rest may be typing errors, or notes such as `n/a`."""
FEWEST_VALUES = 3
"""One number in ten has a right check digit by chance, and three in a row hardly ever."""
TITLE_WORDS = range(2, 41)

_SIGN = r"(?:[€$£¥₹₽]|R\$|zł|Kč|kr\.?|EUR|USD|GBP|CHF|PLN|CZK|SEK|NOK|DKK|HUF|RON|BRL|CAD|AUD|JPY|CNY|INR|RUB|TRY|MXN)"
_AMOUNT = r"\d[\d.,'\s]*"
_NOT_THE_PRICE = re.compile(
    r"ship|porto|fee|unit|old|was|before|save|saving|discount|rabatt|deposit|pfand|month|min|max"
)
_IMAGE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|pdf)\b|/(?:images?|img|media)/", re.IGNORECASE)


def _is_gtin(value: str) -> bool:
    return long_gtin(without_number_format(value).zfill(12)) is not None and len(value) >= 11


def _is_page_url(value: str) -> bool:
    return value.startswith(("http://", "https://")) and not _IMAGE.search(value)


def _is_title(value: str) -> bool:
    words = value.split()
    return len(words) in TITLE_WORDS and any(len(word) > 3 and word.isalpha() for word in words) and "://" not in value


def _matches(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern, re.IGNORECASE).fullmatch


_TESTS: dict[Role, Callable[[str], object]] = {
    Role.GTIN: _is_gtin,
    Role.URL: _is_page_url,
    Role.PRICE: _matches(rf"{_SIGN}\s?{_AMOUNT}|{_AMOUNT}{_SIGN}"),
    Role.CURRENCY: _matches(_SIGN),
    Role.AVAILABILITY: _matches(r"(?:.*/)?(?:in|out[ _]?of)[ _]?stock|sold[ _]?out|(?:pre|back)[ _-]?order|auf lager"),
    Role.CONDITION: _matches(r"(?:.*/)?(?:new|used|refurbished)(?:condition)?|neu|gebraucht|neuf|occasion|nuevo|usado"),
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
    if role is Role.PRICE and _NOT_THE_PRICE.search(plain_name(path)):
        return False
    return sum(bool(_TESTS[role](value)) for value in values) >= FITTING_SHARE * len(values)
