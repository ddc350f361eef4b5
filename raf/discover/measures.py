"""Columns that measure a product and do not name it: prices, weights, years and counts.

Shops agree on these as they do on identifiers, so other sites cannot expose them. Their labels and shapes must.
"""

import re
from collections.abc import Sequence

from raf.discover.cell_codes import holds_gtins
from raf.offers.titles.codes import is_year
from raf.page.sources import Column
from raf.values.quantities import find_unit
from raf.values.roles import Role, role_by_name
from raf.values.words import PRICE_WORDS

MOST_VALUES = 0.8
"""A column is of one kind if this share of its values are."""

SMALL_NUMBER = 5
SMALL_NUMBER_COVERAGE = 0.5
"""Numbers of up to so many digits are article numbers only if this share of the pages has one. Otherwise they are the
largest values of a measure, such as the page counts above 999: ingest keeps no shorter numbers."""

_PRICES = (Role.PRICE, Role.SALE_PRICE, Role.LIST_PRICE)
_AMOUNTS = (Role.QUANTITY, Role.PACK_COUNT, Role.STOCK, Role.SIZE)
_is_decimal = re.compile(r"\d+[.,]\d\d?").fullmatch


def why_a_measure(column: Column, values: Sequence[str], coverage: float) -> str:
    """In words for people. Empty if the values may be identifiers."""
    if sum(map(str.isdigit, values)) < MOST_VALUES * len(values) or holds_gtins(column):
        return ""
    words, role = column.place.label.split(), role_by_name(f"/{column.place.label}")
    if role in _PRICES or not PRICE_WORDS.isdisjoint(map(str.upper, words)):
        return "its values are prices"
    if sum(map(is_year, values)) >= MOST_VALUES * len(values):
        return "its values are years"
    has_unit = len(words) > 1 and find_unit(words[-1]) is not None
    are_decimals = sum(bool(_is_decimal(text)) for text in column.texts) >= MOST_VALUES * len(column.texts)
    is_small = max(map(len, values)) <= SMALL_NUMBER and coverage < SMALL_NUMBER_COVERAGE
    return "its values are amounts" if role in _AMOUNTS or has_unit or are_decimals or is_small else ""
