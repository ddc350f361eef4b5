"""What spreadsheets and data frames do to a GTIN that they take for a number. Some formats keep its digits."""

import re
from collections.abc import Callable
from decimal import Decimal

from raf.values.gtin import any_gtin, names_a_trade_item, printed_gtin

_EXPONENT_FORM = r"\d(?:(?:[.,]\d+[ ]?)?[Ee]\+0*|[.,]\d+[Ee])(?:[7-9]|1\d)"
"""A number of 8 digits or more, such as `4.00638E+12`. With no plus it takes decimals to tell it from a code."""

ROUNDED_TOKEN = rf"{_EXPONENT_FORM}|\d\.\d{{4,}}E"
"""Also the start of such a number, where its plus has ended the token."""

MOST_DROPPED_ZEROS = 2
"""Java writes no plus, and drops the last zeros. Where more is missing, the number may have been rounded."""

_FLOAT = re.compile(rf"(?<![\w./-])(?:\d{{8,14}}[.,]0+|{_EXPONENT_FORM})(?![\w/-]|\.\d)")
_EXPONENT = re.compile(rf"(?<![\w.])0?{_EXPONENT_FORM}\b")
_PADDED = re.compile(r"\d{5,8}0{6}")
_in_thousands = re.compile(r"(\d{1,3}([,.'’\s])\d{3}(?:\2\d{3}){2,3})(?:(?!\2)[.,]0+)?").fullmatch
_may_be_formatted = re.compile(r"\d(?:[.,'’\s]\d|[Ee]\+)").search


def without_number_format(text: str, read_gtin: Callable[[str], str | None] = any_gtin) -> str:
    """With plain digits for the GTIN in `4006381333931.0`, `4,006,381,333,931` or `4.006381333931E12`.

    Other numbers stay as they are: `12499000.00` is a price.
    """

    def restored(number: re.Match[str]) -> str:
        digits = _all_digits(number[0])
        return digits if read_gtin(digits) else number[0]

    if not _may_be_formatted(text):
        return text
    if (grouped := _in_thousands(text)) and read_gtin(digits := grouped[1].replace(grouped[2], "")):
        return digits
    return _FLOAT.sub(restored, text)


def read_gtins(text: str) -> list[str]:
    """The GTINs of trade items in a field that is known to hold one or a list, whatever its number format.

    >>> read_gtins("4006381333931.0; 4 006 381 333 948; 0000000000000")
    ['04006381333931', '04006381333948']
    """
    text = without_number_format(text.strip())
    found = [whole] if (whole := printed_gtin(text)) else []
    for part in [] if whole else re.split(r"[,;|/\n]", text):
        found += [gtin] if (gtin := printed_gtin(part)) else filter(None, map(printed_gtin, part.split()))
    return [gtin for gtin in found if names_a_trade_item(gtin) and not is_padded(gtin)]


def is_padded(digits: str) -> bool:
    """A spreadsheet keeps six digits of a GTIN, and the next program writes `4.00638E+12` out as `4006380000000`."""
    return _PADDED.fullmatch(digits) is not None


def json_number(text: str) -> str:
    """A JSON float as text. Data frames write a column of GTINs with a gap in it as floats."""
    return text.removesuffix(".0") if len(text) >= len("12345678.0") else text


def with_plain_codes(text: str, read_gtin: Callable[[str], str | None] = any_gtin) -> str:
    """Ready to be searched for codes. All GTINs of one maker round to one number, which must not pass for a code.

    >>> with_plain_codes("4.006381333931E12 4.00638E+12").split()
    ['4006381333931']
    """
    text = without_number_format(text, read_gtin)
    return _EXPONENT.sub("", text) if _may_be_formatted(text) else text


def is_rounded(text: str) -> bool:
    """Whether the text is a long number with its last digits lost."""
    if not _EXPONENT.fullmatch(text):
        return False
    return _missing_digits(text) > 0 and without_number_format(text) == text


def _all_digits(text: str) -> str:
    """Empty for a number that is rounded, or not whole."""
    number = _decimal(text)
    is_exact = _missing_digits(text) <= (0 if "+" in text else MOST_DROPPED_ZEROS)
    if not is_exact or number != int(number):
        return ""
    return str(int(number)) if "E" in text.upper() else text.replace(",", ".").partition(".")[0]


def _missing_digits(text: str) -> int:
    return int(_decimal(text).as_tuple().exponent)


def _decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", ".").replace(" ", ""))
