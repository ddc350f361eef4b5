"""Every number of a specification's value, as it is printed, with its unit if it has one.

A title is read by `raf.values.quantities`, which must tell amounts from codes. Here the field says what is meant.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from raf.values.numerals import NUMERAL, read_numeral
from raf.values.quantities import UNIT, find_unit
from raf.values.units import CASED_UNITS, MULTIPLES, NO_UNIT, Unit
from raf.values.vocabulary import lower

MAX_ROUNDING = 0.02
"""How far rounding may move a value. 61 cm is 24 inches, but `2 ms` is no way to write `2.4 ms`."""

_MEASURE = re.compile(
    rf"""(?P<sign>(?<![\w°%"])(?<![\d°%"]\s)[-−])?
    (?P<numeral> [1-9]\d?\s\d{{3}}(?![\d.,]|\s000) | {NUMERAL} )
    (?:[\s-]?(?P<unit>{UNIT}))?""",
    re.VERBOSE,
)
JOINS = frozenset({"x", "×", "*", "-", "–", "~", "...", "to", "bis", "à", "a", "tot", "do", "до", "by"})
"""What stands between the numbers of `10 x 20 cm` and `5 to 35 °C`, which share the last one's unit."""
_DECIMAL = re.compile(r"(?<![\d.,])\d+([.,])\d{1,2}(?![\d.,])")
_is_before_number = re.compile(r"\s?[-+]?\d").match
_ALSO_WORDS = frozenset({"to", "a", "in", "в"})


class Measure(NamedTuple):
    number: float
    unit: Unit
    decimals: int
    """How many were printed, which tells how far the number may have been rounded."""

    @property
    def magnitude(self) -> float:
        """In the base unit."""
        return self.number * self.unit.scale + self.unit.offset

    @property
    def step(self) -> float:
        """What the last printed digit is worth, in the base unit."""
        return float(10**-self.decimals * self.unit.scale)

    def agrees(self, other: "Measure") -> bool:
        """Whether both can be roundings of one amount. A bare number agrees with itself in any unit."""
        if NO_UNIT in (self.unit, other.unit) and self.number == other.number:
            return True
        if self.unit.base != other.unit.base and self.unit.base and other.unit.base:
            return False
        if self.unit.base != other.unit.base and not (self.unit.is_multiple or other.unit.is_multiple):
            return False  # `16 million` can be `16 MP`, but a bare `0.5` is not `500 mm`.
        rounding = max(self.step, other.step) / 2
        return abs(self.magnitude - other.magnitude) <= min(rounding, MAX_ROUNDING * abs(self.magnitude))

    def in_unit(self, unit: Unit) -> float:
        return self.number if unit == self.unit else float(f"{(self.magnitude - unit.offset) / unit.scale:.4g}")


def split_measures(text: str, decimal_mark: str) -> tuple[list[str], list[Measure]]:
    """The pieces of text around the measures, of which there is one more, and the measures.

    >>> pieces, measures = split_measures("ca. 10 x 20,5 cm", ",")
    >>> pieces, [measure.unit.write(measure.number) for measure in measures]
    (['ca. ', ' x ', ''], ['10 cm', '20.5 cm'])
    """
    pieces: list[str] = []
    measures: list[Measure] = []
    start = 0
    for match in _MEASURE.finditer(lower(text)):
        unit = _unit(match, text) if match["unit"] else None
        number, decimals = read_numeral(match["numeral"], decimal_mark)
        pieces.append(text[start : match.start()])
        measures.append(Measure(-number if match["sign"] else number, unit or NO_UNIT, decimals))
        start = match.end() if unit else match.end("numeral")
    for i in reversed(range(len(measures) - 1)):
        if measures[i].unit is NO_UNIT and pieces[i + 1].strip(" +").lower() in JOINS:
            measures[i] = measures[i]._replace(unit=measures[i + 1].unit)
    return [*pieces, text[start:]], measures


def usual_decimal_mark(texts: Iterable[str]) -> str:
    """The mark in a site's unambiguous numbers, such as `2,5`. It tells what the site means by `1,250`."""
    marks = [mark for text in texts for mark in _DECIMAL.findall(text)]
    return "," if marks.count(",") > marks.count(".") else "."


def _unit(match: re.Match[str], text: str) -> Unit | None:
    spelling, printed = match["unit"], text[match.start("unit") : match.end()]
    if printed in CASED_UNITS:
        return CASED_UNITS[printed]
    if spelling in _ALSO_WORDS and _is_before_number(text, match.end()):
        return None
    return MULTIPLES.get(spelling) or find_unit(spelling)
