"""What spreadsheets do to a cell, and the escape that keeps them from running it."""

import re

_FORMULA = re.compile(r"'*+(?![+-]\d+(?:[.,]\d+)*\Z)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+(?:0[7-9]|[1-9]\d)")
_BETWEEN_WORDS = re.compile(r"[\s_-]+")


def escape(cell: str) -> str:
    """Puts an apostrophe before a formula, and before what would be taken for an escaped one. Numbers stay."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def is_rounded(cell: str) -> bool:
    """Whether this is a long number as a spreadsheet shows it, such as `4.00638E+12`, with its last digits lost."""
    return _ROUNDED.fullmatch(cell) is not None


def column_name(cell: str) -> str:
    """A header cell as the code spells it: `Other Page` is `other_page`."""
    return _BETWEEN_WORDS.sub("_", cell.casefold()).strip("_#:*")
