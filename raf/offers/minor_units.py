"""Prices that a record gives as a whole number of cents, such as `750` for 7.50."""

import re
from decimal import Decimal

from raf.page.model import Regions
from raf.values.price_names import decimals_in_name
from raf.values.roles import plain_name

_WHOLE_NUMBER = re.compile(r"(\D*?)(\d{1,3}(?:[ ,.]\d{3}){1,4}|\d{1,15})(?:[.,]0)?(\D*)")
_COIN = re.compile(r" ?(?:p|¢|ct?|cents?|pence)", re.IGNORECASE)
_COUNTS_DECIMALS = frozenset({"currencyminorunit", "fractiondigits", "scale", "exponent"})
_DIVISORS = {"10": 1, "100": 2, "1000": 3}


def in_main_unit(path: str, regions: Regions) -> str:
    """The text of a price's field. Its name or a field beside it may say that it counts cents."""
    text = regions.texts[regions.paths.index(path)]
    if not (whole := _WHOLE_NUMBER.fullmatch(text)):
        return "" if decimals_in_name(path) else text  # `7.50` under `price_cents` may be either.
    before, digits, after = whole.groups()
    is_coin = bool(_COIN.fullmatch(after))
    decimals = decimals_in_name(path) or _decimals_beside(path, regions)
    if not decimals:
        return "" if is_coin and len(digits) > len("99") else text  # `1999p` may be pence or roubles.
    amount = Decimal(re.sub(r"\D", "", digits)).scaleb(-decimals)
    shown = f"{amount:.2f}" if amount == round(amount, 2) else f"{amount:.6f}"  # Never three decimals: `1.299`.
    return f"{before}{shown}{'' if is_coin else after}"


def _decimals_beside(path: str, regions: Regions) -> int:
    """WooCommerce's API has `currency_minor_unit` in the price's object, and Etsy's a `divisor`."""
    parent = path.rpartition("/")[0]
    for other, text in zip(regions.paths, regions.texts, strict=True):
        if other.lower() == f"{path.lower()}_unit":
            return decimals_in_name(text)
        if parent and other.startswith(parent) and other.rpartition("/")[0] == parent:
            name = plain_name(other.removeprefix(parent))
            if name == "divisor":
                return _DIVISORS.get(text, 0)
            if name in _COUNTS_DECIMALS and text in ("1", "2", "3"):
                return int(text)
    return 0
