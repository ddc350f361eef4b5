"""How easily an extractor's values meet their like on an unrelated page."""

import re
from collections.abc import Sequence
from enum import IntEnum
from heapq import nsmallest
from itertools import pairwise
from statistics import median

from raf.offers.titles.codes import is_short_number
from raf.page.places import Place
from raf.values.gtin import is_gtin

FEW_VALUES = 3
"""An extractor with fewer values has only part of a vote on its label, and may be a counter for all we know."""

COUNTER_STEP = 10
"""A counter's values are at most this far apart, which allows for a crawl that has a tenth of the shop."""

_NO_DIGITS = re.compile(r"[^0-9]+")


class Chance(IntEnum):
    COUNTER = 0
    """Short numbers, and values that count up as stock numbers do, meet on unrelated pages without anyone's help."""
    UNKNOWN = 1
    RARE = 2
    GTIN = 3
    """A labelled column of right check digits is no accident."""
    CONFIRMED = 4
    """Of two extractors that give equal values wherever titles match."""


def chance_of(place: Place, values: Sequence[str]) -> Chance:
    if place.kind == "title":
        return Chance.RARE
    sample = values[:20]
    if place.label and sum(map(is_gtin, sample)) > len(sample) / 2:
        return Chance.GTIN
    if len(values) >= FEW_VALUES and all(map(is_short_number, values)):
        return Chance.COUNTER
    numbers = {int(digits) for value in nsmallest(200, values) if (digits := _NO_DIGITS.sub("", value)[-15:])}
    if len(numbers) < FEW_VALUES:
        return Chance.UNKNOWN
    step = median(second - first for first, second in pairwise(sorted(numbers)))
    return Chance.COUNTER if step <= COUNTER_STEP else Chance.RARE
