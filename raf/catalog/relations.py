"""How two values of one fact relate: one says all that the other says, or they cannot both be right, or neither.

Shops that describe one product seldom use the same words, so different text is not yet a conflict.
"""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product

from raf.catalog.values import AttributeValue, ValueItem
from raf.values.measures import Measure
from raf.values.units import NO_UNIT
from raf.values.variants import find_colours

MAX_COARSE_ROUNDING = 0.05
"""A 21.5 inch screen is also sold as 22 inches. That is another number, but no contradiction."""
MAX_CONVERSION_ERROR = 0.01
"""A shop that converts a rounded number is off by about this much: 503.5 mm is 19.8 in, and that is 502.9 mm."""
MAX_PHRASE_WORDS = 6
"""A longer text is prose, which says many things, and leaves out many."""
MAX_PHRASE_LENGTH = 40
OTHER_SCALE = 10
"""Amounts so many times apart, of which one has a word to qualify it, are two facts and no slip."""
OTHER_BARE_SCALE = 1000
"""The same for numbers with no unit and no such word."""
MAX_PARTS = 2
"""Up to so many items can be one amount with a comment. In a longer list, only items with equal words are compared."""
MAX_ITEMS = 40
"""Of a list that is compared item by item."""

_NEGATIONS = frozenset(
    {"no", "not", "non", "without", "optional", "ohne", "nicht", "kein", "keine", "sans", "sin", "senza", "bez", "без"}
)
_has_code = re.compile(r"(?<!\d)(?<!\d[a-z])(?<!\d[a-z]{2})[a-wyz]-?\d|\d[a-wyz]+\d", re.IGNORECASE).search
_has_range = re.compile(r"\d[^\d*x×:]*?(?:[-–~]|\b(?:to|bis|à|a|tot|до)\b)\s*\+?\d", re.IGNORECASE).search

AreRivals = Callable[[str, str], bool]
"""Whether two words or phrases, by their skeletons, are known to exclude each other."""


@lru_cache(maxsize=1 << 16)
def includes(longer: AttributeValue, shorter: AttributeValue) -> bool:
    """Whether one value says all that the other says, as `Dell, Inc` does for `Dell`."""
    if shorter.answer is not None or len(longer.items) > MAX_ITEMS:
        return False
    return all(any(_item_includes(whole, part) for whole in longer.items) for part in shorter.items)


def contradicts(one: AttributeValue, other: AttributeValue, are_rivals: AreRivals) -> bool:
    """Whether they cannot both be right."""
    if one.answer is not None or other.answer is not None:
        return {_is_present(one), _is_present(other)} == {True, False}
    if _numbers_differ(one, other):
        return True
    if len(one.items) > 1 or len(other.items) > 1:
        return False  # A list that lacks an item does not deny it.
    return _phrases_differ(one.items[0], other.items[0], are_rivals)


def is_phrase(item: ValueItem) -> bool:
    """A name, a code or a few words, as opposed to an amount or prose."""
    is_short = 0 < len(item.words) <= MAX_PHRASE_WORDS and len(item.text) <= MAX_PHRASE_LENGTH
    return is_short and (not item.measures or bool(_has_code(item.text)))


def phrase_key(item: ValueItem) -> str:
    return "".join(filter(lambda character: character.isalnum() or character == "+", item.text.casefold()))


def _item_includes(whole: ValueItem, part: ValueItem) -> bool:
    if whole.agrees(part):
        return True
    extra = set(whole.words).difference(part.words)
    if not set(part.words) <= set(whole.words) or any(word in _NEGATIONS or word[0] == "+" for word in extra):
        return False
    if not part.words and _has_code(whole.text):
        return False  # The 24 of `VS24` is no amount.
    count = len(part.measures)
    return any(
        whole.bounds[start : start + count] == part.bounds
        and all(map(Measure.agrees, whole.measures[start : start + count], part.measures))
        for start in range(len(whole.measures) - count + 1)
    )


def _is_present(value: AttributeValue) -> bool | None:
    """What a value says of a feature that another shop answers with yes or no. Words may say either."""
    if value.answer is not None:
        return value.answer
    if any(item.skeleton == "yes" for item in value.items):
        return True
    is_amount = all(item.measures and not _NEGATIONS.intersection(item.words) for item in value.items)
    return any(measure.number for item in value.items for measure in item.measures) if is_amount else None


def _numbers_differ(one: AttributeValue, other: AttributeValue) -> bool:
    """Whether an item of each gives other numbers for the same thing, which the other value gives nowhere."""
    if any(len(item.words) > MAX_PHRASE_WORDS for item in one.items + other.items):
        return False
    is_list = max(len(one.items), len(other.items)) > MAX_PARTS
    own, foreign = _unmatched_amounts(one, other, is_list), _unmatched_amounts(other, one, is_list)
    is_qualified = _all_words(one) != _all_words(other)
    return any(
        _is_about_the_same(*pair, is_list) and not _is_on_other_scale(*pair, is_qualified)
        for pair in product(own, foreign)
    )


def _all_words(value: AttributeValue) -> set[str]:
    return {word for item in value.items + value.remarks for word in item.words}


def _is_on_other_scale(one: ValueItem, other: ValueItem, is_qualified: bool) -> bool:
    """`0.3 W (standby)` is not about the same thing as `17 W`."""
    first, second = one.measures[0], other.measures[0]
    small, large = sorted((abs(first.magnitude), abs(second.magnitude)))
    if is_qualified:
        return 0 < small * OTHER_SCALE <= large
    return first.unit == second.unit == NO_UNIT and 0 < small * OTHER_BARE_SCALE <= large


def _unmatched_amounts(value: AttributeValue, other: AttributeValue, is_list: bool) -> list[ValueItem]:
    partners = [item for item in (other.items + other.remarks)[:MAX_ITEMS] if item.measures]
    amounts = (item for item in value.items[:MAX_ITEMS] if item.measures and not _has_code(item.text))
    return [
        item
        for item in amounts
        if not any(_may_be_same(item, partner) for partner in partners if not is_list or partner.words == item.words)
    ]


def _is_about_the_same(one: ValueItem, other: ValueItem, is_list: bool) -> bool:
    if not _have_common_dimension(one.measures, other.measures):
        return False
    if is_list:
        return bool(one.words) and one.words == other.words
    return set(one.words) <= set(other.words) or set(other.words) <= set(one.words)


def _have_common_dimension(ones: Sequence[Measure], others: Sequence[Measure]) -> bool:
    bases, other_bases = {one.unit.base for one in ones}, {other.unit.base for other in others}
    is_bare = {""} in (bases, other_bases) and len(ones) == len(others)
    return is_bare or not bases.isdisjoint(other_bases)


def _ratio(item: ValueItem) -> float | None:
    """`16:9` is also written `1.78:1`."""
    is_ratio = len(item.measures) == 2 and ":" in item.text and item.measures[1].number
    return item.measures[0].number / item.measures[1].number if is_ratio else None


def _may_be_same(one: ValueItem, other: ValueItem) -> bool:
    """Whether, of the dimensions that both state, one of them has no number that the other lacks."""
    if _is_within(one, other) or _is_within(other, one):
        return True
    if not _have_common_dimension(one.measures, other.measures):
        return False
    if len(one.measures) == len(other.measures) == 1 and one.bounds != other.bounds:
        return _overlap(one, other)
    if (ratio := _ratio(one)) and (other_ratio := _ratio(other)):
        return math.isclose(ratio, other_ratio, rel_tol=MAX_CONVERSION_ERROR)
    own, foreign = list(one.measures), []
    for measure in other.measures:
        if (partner := next((candidate for candidate in own if _is_near(candidate, measure)), None)) is None:
            foreign.append(measure)
        else:
            own.remove(partner)
    return not (own and foreign and _have_common_dimension(own, foreign))


def _is_within(amount: ValueItem, span: ValueItem) -> bool:
    """`60 Hz` is one of `50 - 75 Hz`."""
    if len(amount.measures) != 1 or len(span.measures) != 2 or not _has_range(span.text):
        return False
    (measure,), (low, high) = amount.measures, span.measures
    if NO_UNIT in (measure.unit, high.unit):
        return low.number <= measure.number <= high.number
    return measure.unit.base == high.unit.base and low.magnitude <= measure.magnitude <= high.magnitude


def _overlap(one: ValueItem, other: ValueItem) -> bool:
    """A bound allows the amounts on its side, its own included. `< 5 W` and `> 5 W` allow none in common."""
    (first,), (second,) = one.measures, other.measures
    signs = one.bounds[0] + "," + other.bounds[0]
    if "±" in signs:
        return True
    if _is_near(first, second):
        return signs not in ("<,>", ">,<")
    is_bare = NO_UNIT in (first.unit, second.unit)
    is_less = first.number < second.number if is_bare else first.magnitude < second.magnitude
    return is_less == (one.bounds[0] == ">" or other.bounds[0] == "<")


def _is_near(one: Measure, other: Measure) -> bool:
    """Too close to call a conflict: the two differ by how they were rounded, cut short or converted."""
    if one.agrees(other):
        return True
    if NO_UNIT in (one.unit, other.unit):
        one, other = one._replace(unit=NO_UNIT), other._replace(unit=NO_UNIT)
    if one.unit.base != other.unit.base and not (one.unit.is_multiple or other.unit.is_multiple):
        return False
    gap, size = abs(one.magnitude - other.magnitude), max(abs(one.magnitude), abs(other.magnitude))
    coarse, fine = sorted(map(_printed_step, (one, other)), reverse=True)
    if fine < coarse and gap < coarse and gap <= MAX_COARSE_ROUNDING * size:
        return True
    is_counted = one.unit == other.unit and not (one.decimals or other.decimals) and one.unit.base not in ("mm", "g")
    return not is_counted and gap <= MAX_CONVERSION_ERROR * size


def _printed_step(measure: Measure) -> float:
    """Some shops pad every number, so `22.0` says no more than `22`."""
    return measure.unit.scale if measure.number.is_integer() else measure.step


def _phrases_differ(one: ValueItem, other: ValueItem, are_rivals: AreRivals) -> bool:
    if not (is_phrase(one) and is_phrase(other)):
        return False
    key, other_key = phrase_key(one), phrase_key(other)
    if key.isdecimal() and other_key.isdecimal():
        return True  # Two barcodes.
    if key.rstrip("+") == other_key.rstrip("+") or (len(key) == len(other_key) == 1):
        return key != other_key  # Two grades, such as `A+` and `A`.
    colours, other_colours = ({found.colour for found in find_colours(item.text)} for item in (one, other))
    if colours and other_colours:
        return colours.isdisjoint(other_colours)
    return key not in other_key and other_key not in key and are_rivals(key, other_key)
