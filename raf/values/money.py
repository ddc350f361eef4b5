"""Money as shops print it."""

from decimal import Decimal

WHOLE_DIGITS = 14
DECIMALS = 4
"""What a price can have. Fuel and screws are priced in fractions of a cent, and markup is often not rounded at all."""


def as_price(amount: Decimal) -> Decimal | None:
    """The amount with at most `DECIMALS` decimals. Zero stands for "on request", and is no price."""
    if not 0 < amount < 10**WHOLE_DIGITS:
        return None
    return (round(amount, DECIMALS) or None) if int(amount.as_tuple().exponent) < -DECIMALS else amount
