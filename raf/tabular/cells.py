"""What spreadsheets do to a cell, and the escape that keeps them from running it."""

import re

_FORMULA = re.compile(r"'*+(?![+-]\.?\d++(?:[.,]\d++)*+(?:[eE][+-]?\d+)?\Z)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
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


def column_name(cell: str) -> str:
    """A header cell as the code spells it: `Other Page` is `other_page`."""
    return _BETWEEN_WORDS.sub("_", cell.casefold()).strip("_#:*")
