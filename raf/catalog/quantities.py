"""Numbers with their units, as shops print them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from raf.catalog.units import NO_UNIT, Unit, find_unit

MAX_ROUNDING = 0.02
"""How far rounding may move a value. 61 cm is 24 inches, but `2 ms` is no way to write `2.4 ms`."""

_NUMBER = re.compile(
    r"""(?P<sign>(?<![\w°%"])(?<![\d°%"]\s)[-−])?
    (?P<digits>
        [1-9]\d{0,2} (?:(?P<mark>[.,'])\d{3}){1,4} (?:(?!(?P=mark))[.,]\d{1,9})? (?!\d)  # 1,250 and 1.299,50
      | [1-9]\d{0,2} (?:\s000){1,4} (?!\d) | [1-9]\d?\s\d{3} (?![\d.,])                 # 20 000 and 1 250
      | \d{1,15} (?:[.,]\d{1,9})? | (?<![\w.])\.\d{1,9}
    )
    (?:[\s-]?(?P<unit> °\s?[CF]\b | '' | ′′ | ["”″%°] | [^\W\d_]+/(?:m2|qm|[sh])\b | [^\W\d_]+ ))?""",
    re.VERBOSE,
)
# What stands between the numbers of `10 x 20 cm` and `5 - 35 °C`, which share the last one's unit.
_JOINS = frozenset({"x", "×", "*", "-", "–", "~"})
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL = re.compile(r"(?<![\d.,])\d+([.,])\d{1,2}(?![\d.,])")


class Quantity(NamedTuple):
    number: float
    unit: Unit
    decimals: int
    """How many were printed, which tells how far the number may have been rounded."""

    @property
    def magnitude(self) -> float:
        """In the base unit."""
        return self.number * self.unit.scale + self.unit.offset

    def agrees(self, other: "Quantity") -> bool:
        """Whether both can be roundings of one amount. A bare number agrees with itself in any unit."""
        if NO_UNIT in (self.unit, other.unit) and self.number == other.number:
            return True
        if self.unit.base != other.unit.base and self.unit.base and other.unit.base:
            return False
        if self.unit.base != other.unit.base and max(self.unit.scale, other.unit.scale) <= 1:
            return False  # `16 million` can be `16 MP`, but a bare `0.5` is not `500 mm`.
        rounding = max(0.5 * 10**-quantity.decimals * quantity.unit.scale for quantity in (self, other))
        return abs(self.magnitude - other.magnitude) <= min(rounding, MAX_ROUNDING * abs(self.magnitude))

    def in_unit(self, unit: Unit) -> float:
        return self.number if unit == self.unit else float(f"{(self.magnitude - unit.offset) / unit.scale:.4g}")


def split_quantities(text: str, decimal_mark: str) -> tuple[list[str], list[Quantity]]:
    """The quantities in a text, and the pieces of text around them, of which there is one more."""
    pieces: list[str] = []
    quantities: list[Quantity] = []
    start = 0
    for match in _NUMBER.finditer(text):
        unit = find_unit(match["unit"].replace(" ", "")) if match["unit"] else None
        number, decimals = _read_number(match["digits"], decimal_mark)
        pieces.append(text[start : match.start()])
        quantities.append(Quantity(-number if match["sign"] else number, unit or NO_UNIT, decimals))
        start = match.end() if unit else match.end("digits")
    for i in reversed(range(len(quantities) - 1)):
        if quantities[i].unit is NO_UNIT and pieces[i + 1].strip().lower() in _JOINS:
            quantities[i] = quantities[i]._replace(unit=quantities[i + 1].unit)
    return [*pieces, text[start:]], quantities


def usual_decimal_mark(texts: Iterable[str]) -> str:
    """The mark in a site's unambiguous numbers, such as `2,5`. It tells what the site means by `1,250`."""
    marks = [mark for text in texts for mark in _DECIMAL.findall(text)]
    return "," if marks.count(",") > marks.count(".") else "."


def _read_number(digits: str, decimal_mark: str) -> tuple[float, int]:
    """The number, and how many decimals it has."""
    marks = [character for character in digits if character in ".,"]
    groups_thousands = (_AMBIGUOUS.fullmatch(digits) and marks[0] != decimal_mark) or (
        len(marks) > 1 and len(set(marks)) == 1
    )
    whole, fraction = (digits, "") if not marks or groups_thousands else digits.rsplit(marks[-1], 1)
    return float(f"{''.join(filter(str.isdecimal, whole))}.{fraction}0"), len(fraction)
