"""Amounts with their units in a title or a field, told apart from the codes that look like them."""

import re
from functools import lru_cache
from typing import NamedTuple

from raf.values.numerals import NUMERAL, read_numeral
from raf.values.units import UNITS, UNSPACED_SPELLINGS, Unit
from raf.values.vocabulary import LATIN, WORD, lower

UNIT = rf"""(?:
    (?:fl|fluid|cu|cubic|sq|square|mega|кв|ма)[ .*·-]{{0,2}}(?:oz|ounces?|ft|feet|foot|pixels?|м|ч)\b
  | [°º][ ]?[cfс]\b | '' | ′′ | ["”“″%٪°º℃℉ℓ㎎㎏㎖㎜㎝㎡] | [mм][2²](?!\d) | [קמס]"[גלמ] | [µμ][gm]\b
  | (?:cd|кд)[ ]?/[ ]?(?:[mм][2²]?|qm) | (?:[mg]b|[mg]bit|mo|km|u|tr|obr|об|км|[мг]бит|мб)/(?:s|h|min|мин|с|ч)\b
  | (?=[\u0e00-\ud7af])(?:{"|".join(UNSPACED_SPELLINGS)})
  | [a-wyz]{{1,3}}(?=x[ ]?\d) | [а-фц-я]{{1,2}}(?=х[ ]?\d) | {WORD}
)"""
"""What may be a unit after a number, for a verbose pattern over lowered text. `find_unit` says whether it is one."""

LARGEST_AMOUNTS = {"g": 5000, "l": 1000, "m": 500, "w": 12000, "v": 400, "в": 400, "a": 64, "in": 120, "to": 32}
"""A greater number before one of these is a model's name, such as `2412M`."""

LARGE_UNITS = frozenset({"kg", "l", "m", "oz", "fl oz", "lb", "in", "TB", "kW", "GHz", "Ah", "V", "A", "%"})
"""Goods seldom measure thousands of these, so `1,500 l` is a litre and a half, while `1,500 ml` is 1500."""

_NUMBER_AND_UNIT = re.compile(rf"(?=[\d.¼½¾⅓⅔⅛])({NUMERAL})(?:([ \u00a0\u202f-]?)({UNIT}))?", re.VERBOSE)
_joins_numbers = re.compile(r"\s?[-–~〜/xх*]\s?|\s(?:to|bis|à|до)\s").fullmatch
_is_times = re.compile(r"\s?[xх*]\s?").fullmatch
_NOT_IN_TITLES = frozenset({"s", "k", "h", "an", "tag", "ore", "ma", "second", "lat", "grad", "nm", "gig", "pol"})
"""Units in a table of specifications, but other things in a title: `iPhone 6s`, `4K`, `2 tag`."""
_PREPOSITIONS = frozenset({"in", "to", "a", "в"})
_NETWORKS = frozenset({"2g", "3g", "4g", "5g", "2.4g", "5.8g"})
_goes_on_with_number = re.compile(r"[ -]?(?:\d|one\b|the\b|stock\b|box\b)").match
_goes_on_as_code = re.compile(r"\d|-[a-z]{0,3}\d+[a-z]?\b(?![ .,])|[/-](?![xlwhd]\b)[a-z]{1,2}\b").match
_goes_on_as_grade = re.compile(r"-[1-9]0\b(?! ?w\b)").match
_is_among_dimensions = re.compile(r"\d ?[hdlw] ?x ?[\d.]+ ?[hdlw]\b").search
_may_have_lost_point = re.compile(r"(?<![\w.,])\d\d \d(?![\d.,])").match
_glued_to = re.compile(rf"(?:[{LATIN}\d]*[{LATIN}][-/]?|\d[.,])$").search
_is_glued_word = re.compile(rf"[{LATIN}]{{4,}}[-/]?").fullmatch
_is_times_sign = re.compile(r"(?:[\d.]+[a-z]{0,3})?x|[øwhdl]").fullmatch
_LONGEST_GLUED = 12


class Quantity(NamedTuple):
    """An amount in the base unit of its dimension, such as `g`, `ml`, `mm` or `B`."""

    amount: float
    unit: str


class FoundQuantity(NamedTuple):
    quantity: Quantity
    start: int
    end: int


@lru_cache(maxsize=1 << 14)
def find_unit(spelling: str) -> Unit | None:
    """The unit that `UNIT` matched, if it is one."""
    return UNITS.get(spelling.replace(" ", "")) or UNITS.get(re.sub(r"[ .*·-]+", " ", spelling))


def find_quantities(text: str) -> list[FoundQuantity]:
    """The quantities of a text, in order. The numbers of a range or of dimensions share the last one's unit.

    >>> [tuple(mention.quantity) for mention in find_quantities("EOS 550D 18-55mm, 0,5 kg")]
    [(18.0, 'mm'), (55.0, 'mm'), (500.0, 'g')]
    """
    return list(_quantities(text))


@lru_cache(maxsize=16)
def _quantities(text: str) -> list[FoundQuantity]:
    """Kept, because a title is read for its net quantity, its pack count and its size in turn."""
    lowered = lower(text)
    mentions: list[FoundQuantity] = []
    unitless: list[re.Match[str]] = []
    previous_end = -1
    for match in _NUMBER_AND_UNIT.finditer(lowered):
        if unitless and not _joins_numbers(lowered[unitless[-1].end(1) : match.start()]):
            unitless = []
        unit, end = _unit_after(match, text) if match[3] else (None, 0)
        if unit is None:
            unitless.append(match)
            continue
        sharing = _sharing_unit(unitless, match, unit)
        first = sharing[0] if sharing else match
        follows_quantity = first.start() - previous_end == 1
        if follows_quantity or not _ends_a_code(first, match, unit):
            mentions += (_mention(number, unit, number.end(1)) for number in sharing)
        elif not sharing or _ends_a_code(match, match, unit) or len(match[3]) == 1:
            unitless = []
            continue
        mentions.append(_mention(match, unit, end))
        unitless, previous_end = [], end
    return mentions


def _mention(number: re.Match[str], unit: Unit, end: int) -> FoundQuantity:
    value = read_numeral(number[1], ".," if unit.symbol in LARGE_UNITS else "").value
    return FoundQuantity(Quantity(round(value * unit.scale + unit.offset, 9), unit.base), number.start(), end)


def _unit_after(match: re.Match[str], text: str) -> tuple[Unit | None, int]:
    """The unit after a number, and where it ends."""
    spelling, end = match[3], match.end()
    unit = find_unit(spelling)
    if unit is None and not spelling.isascii():  # A title without spaces: `750млЛимон`.
        end = next((i for i in range(match.start(3) + 1, end) if text[i].isupper() and text[i - 1].islower()), end)
        spelling = match.string[match.start(3) : end]
        unit = find_unit(spelling)
    if unit is None or spelling in _NOT_IN_TITLES or _only_looks_like_unit(match, spelling, text):
        return None, end
    if unit.symbol in ("in", "megapixel") and _may_have_lost_point(match.string, max(0, match.start() - 3)):
        return None, end  # Some sites strip punctuation, which leaves `21 5 inch`.
    return unit, end


def _only_looks_like_unit(match: re.Match[str], spelling: str, text: str) -> bool:
    numeral, gap, lowered, end = match[1], match[2], match.string, match.end()
    if spelling in _PREPOSITIONS and _goes_on_with_number(lowered, end):
        return True  # 2 in 1
    if spelling in ("a", "to", "в") and (text[match.start(3)].islower() and (gap or spelling == "a")):
        return True
    if spelling == "г" and len(numeral) == 4 and "1950" < numeral < "2050" and numeral != "2000":
        return True  # The year.
    if spelling in LARGEST_AMOUNTS and read_numeral(numeral, ".,").value > LARGEST_AMOUNTS[spelling]:
        return True
    if spelling == "g" and not gap and len(numeral) == 4 and numeral.isdecimal() and numeral[-1] != "0":
        return True  # Weights above a kilo are round.
    if spelling == "w" and not gap and _goes_on_as_grade(lowered, end):
        return True  # Of an oil: 10W-40.
    if spelling in ("w", "l") and _is_among_dimensions(lowered, max(0, match.start() - 5), end + 8):
        return True
    if len(spelling) == 1 and spelling.isascii() and spelling.isalpha():
        is_code = gap == "-" or _goes_on_as_code(lowered, end) or (numeral[0] == "0" and numeral.isdecimal())
        return bool(is_code) or match[0] in _NETWORKS
    return spelling.isascii() and spelling.isalpha() and len(spelling) == 2 and lowered[end : end + 1].isdecimal()


def _sharing_unit(unitless: list[re.Match[str]], last: re.Match[str], unit: Unit) -> list[re.Match[str]]:
    """Of the numbers joined to the last, those in its unit: 30 in `30x40 cm`, but not 6 in `6x330 ml`."""
    if not unitless:
        return []
    join = last.string[unitless[-1].end(1) : last.start()]
    if _is_times(join):
        if unit.base not in ("mm", "px", "dpi"):
            return []
        return [n for n in unitless if _is_times(last.string[n.end(1) : n.end(1) + 2].strip()[:1])]
    is_rising = read_numeral(unitless[-1][1], "").value < read_numeral(last[1], "").value
    is_dash_between_parts = join == " - " and unit.base in ("g", "ml", "B")  # Series 5 - 500 g
    return unitless[-1:] if is_rising and not is_dash_between_parts else []


def _ends_a_code(first: re.Match[str], last: re.Match[str], unit: Unit) -> bool:
    """Whether the numbers from first to last belong to the letters before them, as in `U2412M` or `KX-200G`."""
    start = first.start()
    if not start or first.string[start - 1] == " " or not last[3].isascii():
        return False
    glued = _glued_to(first.string, max(0, start - _LONGEST_GLUED), start)
    if glued is None or _is_times_sign(glued[0]):
        return False
    if glued[0][-1] in "-/" and len(last[3]) > 1 and first is last:
        return False  # SDXC-64GB
    if not _is_glued_word(glued[0]):
        return True
    # After a word, a unit of one letter counts only for a net quantity: `Protein500g`, but not `WPSM54G`.
    return len(last[3]) == 1 and (unit.base not in ("g", "ml") or (len(last[1]) < 3 and unit.base == "g"))
