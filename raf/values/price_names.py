"""What the name of a field says about the amount in it: that it is in cents, or not what a buyer pays for the item."""

import re
from functools import lru_cache

CENTS = r"cents?|centimes|centavos|centesimi|pence|pennies|grosze"
"""Hundredths of a currency, as a pattern."""

_MEASURE = r"(?:\d+ ?)?(?:kg|kilo\w*|g|gram\w*|l|lt?r|lit(?:er|re|ro)|ml|cl|m|m2|m²|qm|met(?:er|re|ro)|lbs?|oz|sq ?ft)"
_IN_CENTS = re.compile(rf"(?:\b|euro)(?:{CENTS})\b|[(\[](?:in )?(?:c|ct|p|gbx)[)\]]|¢")
_IN_MICROS = re.compile(r"\bmicros\b")
_PER_MEASURE = re.compile(rf"(?:\b(?:per|pro|je|par|au|por|al|za)\b|[/(\[]) ?(?:unit|{_MEASURE})\b|\b{_MEASURE}$")
_NOT_CHARGED = re.compile(
    r"\b(?:old|was|alt|rrp|uvp|msrp|list|costs?|cogs|ek|purchase|wholesale|achat|margin|marge|profit|commission|postage"
    r"|freight|total|subtotal)\b|\beinkauf|^(?:vat|mwst|tva|iva|btw)(?: amount)?$"
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|_|~0")


@lru_cache(maxsize=1 << 12)
def decimals_in_name(path: str) -> int:
    """How many of the last digits of the field's number are decimals.

    >>> [decimals_in_name(path) for path in ("/price_cents", "/Price (p)", "/price/amountMicros", "/recent_price")]
    [2, 2, 6, 0]
    """
    words = " ".join(_names(path))
    return 2 if _IN_CENTS.search(words) else 6 if _IN_MICROS.search(words) else 0


def names_another_amount(path: str) -> bool:
    """Whether an amount in the field is a price per measure, a former price, or what the shop itself pays or earns.

    >>> [names_another_amount(path) for path in ("/Price [€~1kg]", "/Price (RRP)", "/cost/price", "/Price (€)")]
    [True, True, True, False]
    """
    *_, parent, name = _names(path)
    return bool(_NOT_CHARGED.fullmatch(parent) or _NOT_CHARGED.search(name) or _PER_MEASURE.search(name))


def _names(path: str) -> list[str]:
    """The steps of a JSON Pointer, in lower case and with blanks between their words."""
    return [_WORD_START.sub(" ", step).replace("~1", "/").strip().casefold() for step in f"/{path}".split("/")]
