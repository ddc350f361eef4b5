"""Numbers as people write them: `1,5`, `1.299,50`, `20 000`, `1 1/2`."""

import re
import unicodedata
from typing import NamedTuple

NUMERAL = r"""(?:
    (?:\d{1,3}[ -])? (?:1/[2348]|[23]/[348]|[57]/8|\d\d?/16) (?![\d/]|[.,]\d) | (?:\d{1,3}[ ]?)?[¼½¾⅓⅔⅛]  # 1 1/2
  | [1-9]\d{0,2} (?: (?:,\d{3}){1,4} (?:\.\d{1,9})? | (?:[.'\u00a0\u202f]\d{3}){1,4} (?:,\d{1,9})? ) (?!\d)  # 1.299,50
  | [1-9]\d{0,2} (?:[ ]000){1,4} (?!\d)
  | \d{1,15} (?:[.,]\d{1,9})? | (?<![\w.])\.\d{1,9}
)"""
"""For a verbose pattern."""

_FRACTION = re.compile(r"(?:(\d+)[ -]?)??(?:(\d+)/(\d+)|([¼½¾⅓⅔⅛]))")
_is_ambiguous = re.compile(r"[1-9]\d{0,2}[.,]\d{3}").fullmatch
_FRACTION_DECIMALS = 2


class Number(NamedTuple):
    value: float
    decimals: int
    """How many were printed, which tells how far the number may have been rounded."""


def read_numeral(numeral: str, decimal_marks: str) -> Number:
    """The number that `NUMERAL` matched. `1,250` is 1.25 if the comma is among `decimal_marks`, else 1250.

    >>> [read_numeral(numeral, ".").value for numeral in ("1,250", "1.250", "0,750", "1.299,50", "1 1/2")]
    [1250.0, 1.25, 0.75, 1299.5, 1.5]
    """
    if numeral.isdecimal():
        return Number(float(numeral), 0)
    if parts := _FRACTION.fullmatch(numeral):
        share = unicodedata.numeric(parts[4]) if parts[4] else int(parts[2]) / int(parts[3])
        return Number(int(parts[1] or 0) + share, _FRACTION_DECIMALS)
    marks = [character for character in numeral if character in ".,"]
    repeats_mark = len(marks) > 1 and len(set(marks)) == 1
    groups_thousands = repeats_mark or (_is_ambiguous(numeral) and marks[0] not in decimal_marks)
    whole, fraction = (numeral, "") if not marks or groups_thousands else numeral.rsplit(marks[-1], 1)
    return Number(float(f"{''.join(filter(str.isdecimal, whole))}.{fraction}0"), len(fraction))
