"""Two prices side by side: a former one and the sale price, or one without tax and one with it."""

import re
from decimal import Decimal

from raf.offers.price_wording import NEVER_PAID, Wording
from raf.offers.printed_prices import PrintedPrice
from raf.page.model import Regions

CENT = Decimal("0.01")
NEIGHBOUR_REACH = 3
"""The most regions between a price and the one that replaces it: a label or two, and a badge."""
NEIGHBOUR_LEVELS = 4
"""Two prices of one product share an element at most so many levels up."""
TAX_FACTORS = tuple(1 + Decimal(rate) / 100 for rate in ("7.7", "8.1", *range(19, 28)))
"""From the standard rates of value added tax."""
DEEPEST_CUT = Decimal("0.25")
"""An unlabelled amount that is a smaller share of the price beside it is rather an instalment or a fee."""

_percentages = re.compile(r"([1-9]\d?)(?:[.,]\d+)? ?%").findall


def replaces(regions: Regions, new: PrintedPrice, old: PrintedPrice) -> bool:
    """Whether the wording says that `new` is charged in place of `old`."""
    if not _may_replace(regions, new, old):
        return False
    if Wording.WITHOUT_TAX in old.wording:
        return old.money.amount < new.money.amount <= old.money.amount * max(TAX_FACTORS) + CENT
    only_new, only_old = new.wording & ~old.wording, old.wording & ~new.wording
    is_on_sale = (
        Wording.SALE in only_new
        or Wording.FORMER in only_old
        or (Wording.NAMED_PRICE in new.wording and bool(old.wording & Wording.NAMED_LIST_PRICE))
        or (Wording.SALE in new.wording and Wording.REGULAR in only_old)
    )
    return new.money.amount < old.money.amount and (is_on_sale or _badge_fits(regions, new, old))


def undercuts(regions: Regions, new: PrintedPrice, old: PrintedPrice) -> bool:
    """Whether two bare amounts touch, and `new` is the lower. Then a style sheet strikes the other one out."""
    first, second = sorted((new.mention, old.mention))
    are_bare = not (new.words or old.words) and Wording.NAMED_PRICE in new.wording & old.wording
    is_cut = DEEPEST_CUT * old.money.amount <= new.money.amount < old.money.amount
    touch = first == second or (
        first.stop == second.start and regions.forks[second.start] >= regions.depths[first.start] - 1
    )
    return (
        are_bare
        and is_cut
        and touch
        and _may_replace(regions, new, old)
        and not is_taxed(old.money.amount, new.money.amount)
    )


def is_taxed(gross: Decimal, net: Decimal) -> bool:
    return any(abs(net * factor - gross) < CENT for factor in TAX_FACTORS)


def _may_replace(regions: Regions, new: PrintedPrice, old: PrintedPrice) -> bool:
    first, second = sorted((new.mention, old.mention))
    if second.start - first.stop > NEIGHBOUR_REACH or len({new.money.currency, old.money.currency} - {""}) > 1:
        return False
    forks = regions.forks[first.stop : second.start + 1]
    are_close = not forks or min(forks) >= regions.depths[first.start] - NEIGHBOUR_LEVELS
    return are_close and not new.wording & (NEVER_PAID | Wording.WITHOUT_TAX | Wording.NAMED_UNIT_PRICE)


def _badge_fits(regions: Regions, new: PrintedPrice, old: PrintedPrice) -> bool:
    """Whether a percentage nearby is what the new price saves. That tells a sale in any language."""
    saving = 100 - 100 * new.money.amount / old.money.amount
    first, second = sorted((new.mention, old.mention))
    nearby = " ".join(regions.texts[max(0, first.start - 1) : second.stop + 2])
    return any(abs(int(percent) - saving) < 1 for percent in _percentages(nearby))
