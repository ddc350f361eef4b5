"""What spreadsheets do to a cell, and the escape that keeps them from running it."""

import re

from raf.page.tokens import EXPONENT_FORM, without_number_format

SHORTEST_GTIN = 8

_FORMULA = re.compile(r"'*+(?![+-]\.?\d++(?:[.,]\d++)*+(?:[eE][+-]?\d+)?\Z)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_EXPONENT_FORM = re.compile(EXPONENT_FORM, re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
_BETWEEN_WORDS = re.compile(r"[\s_-]+")


def escape(cell: str) -> str:
    """Puts an apostrophe before a formula, and before what would be taken for an escaped one. Numbers stay."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_cell(cell: str) -> str:
    """Trimmed and unescaped. Exports write `="0123"` so that a spreadsheet keeps the zero."""
    cell = cell.strip()
    if not cell.startswith(("'", "=")):
        return cell
    return text[1] if (text := _KEPT_AS_TEXT.fullmatch(cell)) else unescape(cell)


def is_rounded(cell: str) -> bool:
    """Whether this is a long number as a spreadsheet shows it, such as `4.00638E+12`, with its last digits lost."""
    if not _EXPONENT_FORM.fullmatch(cell) or without_number_format(cell) != cell:
        return False
    mantissa, _, exponent = cell.upper().partition("E")
    digits, given = int(exponent) + 1, sum(map(str.isdigit, mantissa))
    return digits >= SHORTEST_GTIN and digits > given


def column_name(cell: str) -> str:
    """A header cell as the code spells it: `Other Page` is `other_page`."""
    return _BETWEEN_WORDS.sub("_", cell.casefold()).strip("_#:*")
