"""Which of a page's prices a buyer pays now for its own product."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from math import log2

from raf.offers.price_wording import Wording
from raf.offers.printed_prices import MAX_LABEL_LENGTH, MAX_PRICE_LENGTH, PrintedPrice, printed_prices
from raf.page.model import Regions
from raf.values.availability import is_call_to_buy
from raf.values.money import Money
from raf.wrappers.rules import positions

CENT = Decimal("0.01")
NEIGHBOUR_REACH = 3
"""The most regions between a price and the one that replaces it: a label or two, and a badge."""
NEIGHBOUR_LEVELS = 4
"""Two prices of one product share an element at most so many levels up."""
NEAR_TITLE = 10
"""In regions. A product's price usually follows its title within so many."""
BEFORE_TITLE = 4
"""A price before the title counts as so many times further from it."""
MIN_PRICE_SCORE = 0.5
"""Below this the page's best candidate is more likely a fee or another product's price."""
SURE_PRICE_SCORE = 2
"""From here on a printed price overrules one from the state of the page's scripts."""
WRAPPER_SCORE = 3
"""What it counts that the source's other pages have their price in this place."""
HIGHEST_TAX = Decimal("1.28")
TAX_RATES = tuple(Decimal(rate) / 100 + 1 for rate in ("7.7", "8.1", *map(str, range(19, 28))))
"""Standard rates of value added tax."""

_SCORES = {
    Wording.NAMED_PRICE: 1.5,
    Wording.LABELLED_PRICE: 1,
    Wording.WITHOUT_TAX: -2,
    Wording.NAMED_UNIT_PRICE: -1.5,
    Wording.NAMED_LIST_PRICE: -1.5,
}
_NEVER_PAID = Wording.FORMER | Wording.OTHER
_NEVER_PAID_SCORE = -3
_percentages = re.compile(r"(\d{1,2})(?:[.,]\d+)? ?%").findall


class PagePrices:
    """The prices of a page whose title is region `title`."""

    def __init__(self, regions: Regions, title: int | None, decimal_mark: str = "") -> None:
        self._regions, self._anchors = regions, _title_regions(regions, title)
        self._prices = list(printed_prices(regions, decimal_mark))
        self._hidden = frozenset(regions.hidden)
        self._repeats = Counter(regions.paths[start] for start in {price.mention.start for price in self._prices})

    def own(self, wrapped: int | None = None, least: float = MIN_PRICE_SCORE) -> PrintedPrice | None:
        """The likeliest, by wording and place. `wrapped` is the region in which the source's wrapper finds one."""

        def score(price: PrintedPrice) -> float:
            is_wrapped = price.mention.start == wrapped and not price.wording & Wording.OTHER
            return self._score(price) + WRAPPER_SCORE * is_wrapped

        best = max(self._prices, key=score, default=None)
        if best and score(best) < MIN_PRICE_SCORE and (button := _only_button(self._regions)) is not None:
            self._anchors.append(button - NEAR_TITLE)
            best = max(self._prices, key=score)
        return self._paid(best) if best and score(best) >= least else None

    def like(self, declared: Decimal) -> PrintedPrice | None:
        """The printed price that a declared amount stands for.

        Markup is often made from the wrong field: the regular price in a sale, or the price without tax.
        It may also be in cents, or have a point between the thousands.
        """
        if same := self.printing(declared):
            return self._paid(max(same, key=self._score))
        own = self.own()
        misprints = (declared * 1000, declared / 100, *(declared * rate for rate in TAX_RATES))
        return own if own and any(abs(own.money.amount - amount) < CENT for amount in misprints) else None

    def printing(self, amount: Decimal) -> list[PrintedPrice]:
        return [price for price in self._prices if abs(price.money.amount - amount) < CENT]

    def _score(self, price: PrintedPrice) -> float:
        regions, start = self._regions, price.mention.start
        distance = min(
            (start - at if start >= at else BEFORE_TITLE * (at - start) for at in self._anchors), default=None
        )
        repeats = self._repeats[regions.paths[start]]
        # Other products' prices may be set in the same way, but each of those follows a link.
        if distance is not None and distance <= NEAR_TITLE and not any(regions.in_link[max(0, start - 3) : start + 1]):
            repeats = min(repeats, 2)
        score = 2 - 0.4 * price.words - log2(repeats) - regions.in_link[start] - (start in self._hidden)
        score += sum(points for wording, points in _SCORES.items() if wording in price.wording)
        if price.wording & _NEVER_PAID:
            score += _NEVER_PAID_SCORE
        return score - log2(1 + (distance or 0) / NEAR_TITLE) / 1.5

    def _paid(self, price: PrintedPrice) -> PrintedPrice:
        """The price itself, or the one beside it that is charged in its place."""
        rivals = [
            other for other in self._prices if self._are_neighbours(price, other) and self._replaces(other, price)
        ]
        return max(rivals, key=self._score, default=price)

    def _are_neighbours(self, one: PrintedPrice, other: PrintedPrice) -> bool:
        first, second = sorted((one.mention, other.mention))
        if second.start - first.stop > NEIGHBOUR_REACH:
            return False
        forks = self._regions.forks[first.stop : second.start + 1]
        return not forks or min(forks) >= self._regions.depths[first.start] - NEIGHBOUR_LEVELS

    def _replaces(self, new: PrintedPrice, old: PrintedPrice) -> bool:
        if new.wording & (_NEVER_PAID | Wording.WITHOUT_TAX | Wording.NAMED_UNIT_PRICE):
            return False
        if len({new.money.currency, old.money.currency} - {""}) > 1:
            return False
        if Wording.WITHOUT_TAX in old.wording:
            return 1 < new.money.amount / old.money.amount < HIGHEST_TAX
        if new.money.amount >= old.money.amount:
            return False
        is_on_sale = Wording.SALE in new.wording & ~old.wording or old.wording & (
            Wording.FORMER | Wording.NAMED_LIST_PRICE
        )
        return bool(is_on_sale) or self._badge_fits([new, old])

    def _badge_fits(self, pair: Sequence[PrintedPrice]) -> bool:
        """Whether a percentage nearby is what the first price saves. That tells a sale in any language."""
        saving = 100 - 100 * pair[0].money.amount / pair[1].money.amount
        start, stop = min(p.mention.start for p in pair), max(p.mention.stop for p in pair)
        nearby = " ".join(self._regions.texts[max(0, start - 1) : stop + 2])
        return any(abs(int(percent) - saving) < 1 and int(percent) > 0 for percent in _percentages(nearby))


def _title_regions(regions: Regions, title: int | None) -> list[int]:
    """A page may print its title over the pictures, and again in the box that sells."""
    if title is None:
        return []
    return [title, *(index for index in positions(regions.texts, regions.texts[title]) if not regions.in_link[index])]


def _only_button(regions: Regions) -> int | None:
    """Where reviews or pictures part the title from the price, the price stands before the button that sells."""
    buttons = [i for i, text in enumerate(regions.texts) if len(text) <= MAX_LABEL_LENGTH and is_call_to_buy(text)]
    return buttons[0] if len(buttons) == 1 else None


def price_in_text(text: str, decimal_mark: str = "") -> Money | None:
    """The price to pay in a field that gives several amounts.

    >>> price_in_text("Was £90, now £60")
    Money(amount=Decimal('60'), currency='GBP')
    """
    own = PagePrices(Regions(["/price"], [text[:MAX_PRICE_LENGTH]], [1], [0], [False]), None, decimal_mark).own()
    return own.money if own else None
