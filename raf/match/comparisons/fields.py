"""Comparisons of what stands beside the title: brand, price, and other fields such as an author or a weight."""

import numpy as np

from raf.arrays import Floats, Indexes, Mask, pair_products
from raf.match.comparisons.comparison import Comparison
from raf.match.description import Description
from raf.match.pairs import NOWHERE, Pairs, first_true, found_in, only_if
from raf.match.search import SAME_GOODS
from raf.match.signals import Outcomes, Scale
from raf.match.table import squashed_title

BRAND_START = 5
"""Shops add `Inc` or a product line to a brand, so its first letters stand for it."""


def _brand_start(offer: Description) -> str:
    return offer.brand.replace(" ", "")[:BRAND_START] or NOWHERE


def _title_and_brand(offer: Description) -> str:
    return f"{squashed_title(offer)} {offer.brand.replace(' ', '')}"


def _has_brand(offer: Description) -> int:
    """2 if the offer states it, and 1 if it was learnt from the title."""
    return bool(offer.brand) + offer.is_brand_stated


def _brand(pairs: Pairs) -> list[Floats]:
    def is_named(offers: Indexes, others: Indexes) -> Mask:
        return found_in(pairs.table.texts(_title_and_brand)[others], pairs.table.texts(_brand_start)[offers])

    named = is_named(pairs.first, pairs.second).astype(int) + is_named(pairs.second, pairs.first)
    one, two = pairs.column(_has_brand)
    less, more = np.minimum(one, two), np.maximum(one, two)
    can_name = pairs.table.has_title[np.where(one < two, pairs.first, pairs.second)]
    return [first_true(named == 2, named == 1, less == 2, less == 1, can_name & (more == 2), can_name & (more == 1))]


BRANDS = Outcomes(
    "brand",
    (
        "the same",
        "one's is named by the other",
        "different",
        "different in the titles",
        "one states a brand that the other does not name",
        "one title has a brand that the other does not name",
    ),
    conflicts=("different",),
)
BRAND = Comparison(
    "brand",
    (BRANDS,),
    _brand,
)


def _community(pairs: Pairs) -> list[Floats]:
    """The paper drops links between communities. Here like titles outweigh that, and 0 is no community."""
    one, two = pairs.table.scopes[pairs.first], pairs.table.scopes[pairs.second]
    return [first_true((one != two) & (one > 0) & (two > 0) & (pairs.cosine < SAME_GOODS))]


_APART = ("their sources sell different kinds of goods",)
COMMUNITY = Comparison("community", (Outcomes("community", _APART, _APART),), _community)


def _price_of(offer: Description) -> float | None:
    return offer.price


def _currency(offer: Description) -> str:
    return offer.currency if offer.currency.isalpha() else ""


def price_gap(pairs: Pairs) -> Floats:
    """The logarithm of the higher price over the lower. Missing between two currencies."""
    (one, two), (currency, other) = pairs.column(_price_of), pairs.labels(_currency)
    return only_if((currency == other) | (currency == 0) | (other == 0), np.abs(np.log(one / two)))


def _price(pairs: Pairs) -> list[Floats]:
    """The root gives small gaps finer steps, so that equal prices stand apart from close ones."""
    return [np.sqrt(price_gap(pairs))]


PRICE = Comparison("price", (Scale("gap between the prices", 0, 1.4, -1),), _price)


def _fields(pairs: Pairs) -> list[Floats]:
    table, specificity = pairs.table, pairs.corpus.value_specificity
    same, different = pairs.fields
    compared = same.count() + different.count()
    has_fields = table.all_words.sizes > table.words.sizes
    cosine = pair_products(pairs.corpus.all_word_vectors, pairs.first, pairs.second)
    return [
        only_if(has_fields[pairs.first] & has_fields[pairs.second], cosine),
        only_if(compared > 0, (same.count() + 0.5) / (compared + 1)),
        only_if(compared > 0, same.max(specificity[same.entries])),
    ]


FIELDS = Comparison(
    "other fields",
    (
        Scale("words in common, with those of the fields", direction=1),
        Scale("share of the common fields that agree", direction=1),
        Scale("most specific value that both have", direction=1),
    ),
    _fields,
)
