"""GTINs in all their spellings, brought to 14 digits."""

import re

# GS1 keeps these prefixes for use inside one shop or region, and for coupons: 02, 04, 05, 20 to 29, 98, 99.
# GTIN-8 numbers that start with 0 or 2 are of the same kind.
_RESTRICTED = re.compile(r"[0-8](?:0[245]|2|9[89])|000000[02]")
_PLACEHOLDER = re.compile(r"0*(?:(\d)\1{6,}\d|1234567\d*|9876543\d*)")
_DIGITAL_LINK = re.compile(r"https?://\S*?/(?:01|gtin)/(\d{8,14})(?:[/?#]|$)")
_ISBN_10 = re.compile(r"\d{9}[\dX]")


def long_gtin(value: str) -> str | None:
    """The 14 digits of a GTIN printed with 12 to 14, if its check digit is right."""
    if 12 <= len(value) <= 14 and value.isascii() and value.isdigit() and check_digit(value[:-1]) == value[-1]:
        return value.zfill(14)
    return None


def is_gtin(value: str) -> bool:
    """Whether a normalised identifier is a GTIN."""
    return len(value) == 14 and long_gtin(value) is not None


def any_gtin(value: str) -> str | None:
    """Also reads ISBN-10, UPC-E, GTIN-8, and a UPC that lost its leading zero by being a number.

    One part number in ten passes as one of these by chance, so this is for regions known to hold GTINs.
    """
    if not value.isascii():
        return None
    if _ISBN_10.fullmatch(value) and _is_isbn(value):
        return f"0978{value[:9]}{check_digit('978' + value[:9])}"
    if len(value) == 8 and value.isdigit():
        return (long_gtin(_expand_upc_e(value)) if value[0] in "01" else None) or long_gtin(value.zfill(14))
    return long_gtin(value.zfill(12)) if len(value) >= 11 else None


def printed_gtin(text: str) -> str | None:
    """The GTIN in a field or a property that is known to hold one, however it is spaced or hyphenated.

    >>> printed_gtin("1-86207-114-4"), printed_gtin("https://id.brand.example/01/04007113204178/21/7")
    ('09781862071148', '04007113204178')
    """
    return any_gtin(re.sub(r"[\s‐‑–.-]", "", without_link(text)).upper())


def without_link(text: str) -> str:
    """The digits of a GS1 Digital Link. Any other text stays as it is."""
    link = _DIGITAL_LINK.match(text)
    return link[1] if link else text


def names_a_trade_item(gtin: str) -> bool:
    """False for the store-internal numbers and placeholders that unrelated shops print on unrelated products."""
    return not (_RESTRICTED.match(gtin) or _PLACEHOLDER.fullmatch(gtin))


def check_digit(digits: str) -> str:
    odd, even = digits[::-2].encode(), digits[-2::-2].encode()
    total = 3 * sum(odd) + sum(even) - ord("0") * (3 * len(odd) + len(even))
    return str(-total % 10)


def _is_isbn(value: str) -> bool:
    return sum((10 - place) * "0123456789X".index(digit) for place, digit in enumerate(value)) % 11 == 0


def _expand_upc_e(value: str) -> str:
    """The UPC-A that a UPC-E abbreviates. Its seventh digit says where the zeros were left out."""
    mode = value[6]
    if mode in "012":
        return f"{value[:3]}{mode}0000{value[3:6]}{value[7]}"
    if mode in "34":
        cut = int(mode) + 1
        return f"{value[:cut]}00000{value[cut:6]}{value[7]}"
    return f"{value[:6]}0000{value[6:]}"
