"""Text as tokens, and tokens as identifiers.

An atom is a run of letters and digits. A token is atoms that punctuation holds together, such as `DSC-W370/B`.
"""

import re
import unicodedata
from functools import lru_cache

from raf.values import units
from raf.values.gtin import long_gtin
from raf.values.numbers import ROUNDED_TOKEN, without_number_format

# Scripts without spaces are kept apart from alphabetic ones, so that a code inside Japanese text is its own atom.
_ALPHABETIC = "0-9A-Za-zÀ-ÖØ-öø-ԯḀ-ỿ"
ATOM = rf"(?:[{_ALPHABETIC}]+|[^\W_{_ALPHABETIC}]+)"
TOKEN = rf"{ATOM}(?:[-‐‑–/.#_][{_ALPHABETIC}]+)*"

atoms = re.compile(ATOM).findall
TYRE_SIZE = r"[1-3]\d5/[2-8][05]"
starts_as_tyre_size = re.compile(rf"{TYRE_SIZE}(?!\d)").match
"""A width and a profile, as in `205/55R16`: a size that many makers share, and no code."""

has_digit = re.compile(r"[0-9]").search
_strip_punctuation = re.compile(r"[\W_]+").sub

_SHORTEST_UNIT_WORD = 4
_SHORT_UNITS = """MM CM KM IN FT KG MG LB LBS OZ ML CL QT KB MB GB TB GO MO BIT MP MPX PX DPI RPM HZ KHZ MHZ GHZ MS SEC
    MIN MAH AH WH KW KWH VAC VDC OHM BTU DB NIT YR"""
_COUNTED = "MEGA PPM CD PCS PACK PK PIECE PIECES PIN PORT PORTS CH ND RD TH X"
UNITS = frozenset(
    [*_SHORT_UNITS.split(), *_COUNTED.split()]
    + [word.upper() for word in units.UNITS if len(word) >= _SHORTEST_UNIT_WORD and word.isalpha()]
)
"""Words that make the number before them a quantity. Most short spellings of `raf.values.units` also end model names,
as in `2450LT`, so only these count. A single letter needs a round number before it."""

_NUMBER = r"\d+(?:[.,]\d{1,3})?"
_QUANTITY = re.compile(rf"(?:{_NUMBER}(?:[-/X]{_NUMBER})*-?([A-Z]+)\d?(?:[-/.].*)?)")
_NOT_A_NAME = re.compile(
    rf"""\d+[.,]\d{{1,2}}(?:[-/].*|[A-Z]*)    # a decimal
    |{_NUMBER}[A-Z]{{0,2}}(?:X{_NUMBER})+[A-Z]{{0,3}}    # dimensions
    |[A-Z]{{4,}}-\d+\.\d+    # a word and a decimal
    |[\d/-]+\.\d(?:-\d+\.\d)?    # ranges
    |\d{{1,3}}-[A-Z]{{4,}}    # a count
    |(?:\d\d?|\d+0)[GKPVW]|\d\d?[LM]|1080I    # a round number with a unit of one letter
    |{ROUNDED_TOKEN}
    |F/?\d\.\d.*|F/\d.*    # a ratio
    |\d{{1,2}}[-/.]\d{{1,2}}(?:[-/.]\d{{2,4}})?|(?:19|20)\d\d[-/.]\d\d[-/.]\d\d    # a fraction, range or date
    """,
    re.VERBOSE,
)


def fold(text: str) -> str:
    """Text with one spelling for each letter and digit."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("™", " ").replace("×", "x"))
    return text.upper()


@lru_cache(maxsize=1 << 14)
def squash(folded: str) -> str:
    return folded if folded.isalnum() else _strip_punctuation("", folded)


def normalise_identifier(text: str) -> str:
    """The value that all spellings of an identifier share: `dsc-w370/b` is `DSCW370B`, a GTIN has 14 digits."""
    value = squash(without_number_format(fold(text)))
    return long_gtin(value) or value


def is_quantity(token: str) -> bool:
    """Whether a folded token measures something, as `18-55MM`, `1920X1080` and `12.1` do."""
    if not (token[0].isdigit() or token[0] == "F" or "." in token):
        return False
    match = _QUANTITY.fullmatch(token)
    return bool(match and match[1] in UNITS) or bool(_NOT_A_NAME.fullmatch(token))
