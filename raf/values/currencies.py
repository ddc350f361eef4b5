"""Currencies by their codes, signs and names."""

import re
import string

from price_parser._currencies import CURRENCY_CODES

CODES = frozenset(code for code in CURRENCY_CODES if re.fullmatch("[A-Z]{3}", code))

_CODES_THAT_ARE_WORDS = frozenset(
    "ALL TOP TRY CUP MAD SOS BOB PEN GEL AMD MOP WST SDG SSP SVC STD ERN LSL XXX XTS XAU XAG XPT XPD XDR".split()  # noqa: SIM905
)
"""`TOP 10` and `AMD 5600` are no prices. With these it takes decimals or grouped thousands to make one."""

_SPELLINGS = {
    "EUR": "€ euro euros eur",
    "GBP": "£ ￡",
    "USD": "us$ u$s usd",
    "CAD": "c$ ca$ can$",
    "AUD": "a$ au$",
    "NZD": "nz$",
    "HKD": "hk$",
    "SGD": "s$",
    "TWD": "nt$",
    "MXN": "mx$",
    "BRL": "r$",
    "INR": "₹",
    "KRW": "₩ 원",
    "JPY": "円",
    "RUB": "₽ р руб рублей",
    "UAH": "₴ грн",
    "BGN": "лв",
    "KZT": "₸ тг",
    "TRY": "₺ tl",
    "ILS": '₪ ש"ח ש״ח',
    "VND": "₫ đ vnđ",
    "THB": "฿ บาท",
    "PHP": "₱",
    "NGN": "₦",
    "GEL": "₾",
    "PLN": "zł zl",
    "CZK": "kč",
    "HUF": "Ft",
    "RON": "lei",
    "HRK": "kn",
    "RSD": "дин",
    "CHF": "sfr",
    "IDR": "Rp",
    "MYR": "RM",
    "SAR": "ر.س",
    "AED": "د.إ Dhs",
    "EGP": "ج.م",
    "KWD": "KD د.ك",
    "QAR": "ر.ق",
    "CNY": "RMB",
    "PEN": "S/",
    "ZAR": "R",
    "KES": "KSh",
    "BDT": "৳",
    "AZN": "₼",
    "AMD": "֏",
    "CRC": "₡",
    "GHS": "₵",
    "PYG": "₲",
}
_NARROW = {ord(letter) + 0xFEE0: letter for letter in string.ascii_letters}
"""From full-width letters."""
_CODE_OF_SIGN = {sign.casefold(): code for code, signs in _SPELLINGS.items() for sign in signs.split()}
_SHARED_SIGNS = {"$": "$", "＄": "$", "¥": "¥", "￥": "¥", "元": "元", "kr": "kr", "rs": "Rs", "fr": "Fr"}
_SHARED_SIGNS |= {"fcfa": "FCFA", "تومان": "تومان", "ريال": "ريال"}

_WORD_SIGNS = (
    "(?i:euros?|eur|usd|руб(?:лей)?|грн|лв|тг|дин|zł|kč|lei|vnđ|sfr)|zl|TL|Ft|[Kk]n|Rp|RM|[Kk]r|Rs|Fr(?=\\.)|đ"
    '|(?<=[\\d ])р(?=\\.|$)|Dhs|KSh|FCFA|تومان|ريال|ש["״]ח'
)
SIGN = (
    r"(?:(?<![A-Za-z])(?:US|CAN?|C|AU?|NZ|HK|NT|MX|R|S) ?)?[$＄]"
    r"|[€£￡¥￥₹₩₽₺₪₫฿₴₸₱₦₾৳₼֏₡₵₲円元원]|บาท|ر\.[سق]|د\.[إك]|ج\.م"
    r"|(?<![\w/-])(?:R|KD|S/\.?)(?= ?\d[\d ,]*\.\d\d)"  # Without decimals, these start the names of models.
    rf"|(?<![^\W\d])(?:(?=[A-Z]{{3}})(?:{'|'.join(sorted(CODES))})|{_WORD_SIGNS})(?![^\W\d])"
)
"""A regular expression for any way to print a currency."""

POINT_IS_DECIMAL = frozenset("GBP USD CAD AUD NZD HKD SGD INR CHF MYR PHP THB ILS KWD BHD OMR JOD TND".split())  # noqa: SIM905
"""Those who pay in these never group thousands with a point, so `£1.190` is a little over one pound."""


def currency_code(sign: str) -> str:
    """The ISO 4217 code, or nothing if this is no currency. A sign that many currencies share stays a sign.

    >>> currency_code("zł"), currency_code("eur"), currency_code("$"), currency_code("ＪＰＹ"), currency_code("kg")
    ('PLN', 'EUR', '$', 'JPY', '')
    """
    sign = sign.translate(_NARROW).replace(" ", "").rstrip(".")
    if known := _CODE_OF_SIGN.get(sign.casefold()) or _SHARED_SIGNS.get(sign.casefold()):
        return known
    return sign.upper() if sign.upper() in CODES else ""


def is_also_a_word(sign: str) -> bool:
    return sign in _CODES_THAT_ARE_WORDS
