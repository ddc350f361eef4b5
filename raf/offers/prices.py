"""Which of a page's prices a buyer pays now for its own product."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from itertools import islice
from math import log2

from raf.offers.price_pairs import CENT, TAX_FACTORS, replaces, undercuts
from raf.offers.price_wording import NEVER_PAID, Wording
from raf.offers.printed_prices import MAX_LABEL_LENGTH, MAX_PRICE_LENGTH, PrintedPrice, printed_prices
from raf.page.model import Regions
from raf.values.availability import is_call_to_buy
from raf.values.money import Money
from raf.wrappers.rules import positions

MOST_PRICES = 1000
MOST_TITLES = 5
"""These bound the work that one page can cause."""
LIST_REACH = 40
"""In regions. A price with no other of its path so near is in no list, whatever stands elsewhere on the page."""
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

_SCORES = {
    Wording.NAMED_PRICE: 1.5,
    Wording.LABELLED_PRICE: 1,
    Wording.WITHOUT_TAX: -2,
    Wording.NAMED_UNIT_PRICE: -1.5,
    Wording.NAMED_LIST_PRICE: -1.5,
}
_NEVER_PAID_SCORE = -3


class PagePrices:
    """The prices of a page whose title is region `title`."""

    def __init__(self, regions: Regions, title: int | None, decimal_mark: str = "") -> None:
        self._regions, self._anchors = regions, _title_regions(regions, title)
        self._prices = list(islice(printed_prices(regions, decimal_mark), MOST_PRICES))
        self._hidden = frozenset(regions.hidden)
        self._starts: defaultdict[str, list[int]] = defaultdict(list)
        for start in sorted({price.mention.start for price in self._prices}):
            self._starts[regions.paths[start]].append(start)

    def own(self, wrapped: int | None = None, least: float = MIN_PRICE_SCORE) -> PrintedPrice | None:
        """The likeliest, by wording and place. `wrapped` is the region in which the source's wrapper finds one."""

        def score(price: PrintedPrice) -> float:
            is_wrapped = price.mention.start == wrapped and not price.wording & Wording.OTHER
            return self._score(price) + WRAPPER_SCORE * is_wrapped

        best = max(self._prices, key=score, default=None)
        if best and score(best) < MIN_PRICE_SCORE and (button := _only_button(self._regions)) is not None:
            self._anchors.append(button - NEAR_TITLE)
            best = max(self._prices, key=score)
        return self._paid(best, replaces, undercuts) if best and score(best) >= least else None

    def like(self, declared: Decimal) -> PrintedPrice | None:
        """The printed price that a declared amount stands for.

        Markup is often made from the wrong field: the regular price in a sale, or the price without tax.
        It may also be in cents, or have a point between the thousands.
        """
        if same := self.printing(declared):
            return self._paid(max(same, key=self._score), replaces)
        own = self.own()
        misprints = (declared * 1000, declared / 100, *(declared * factor for factor in TAX_FACTORS))
        return own if own and any(abs(own.money.amount - amount) < CENT for amount in misprints) else None

    def printing(self, amount: Decimal) -> list[PrintedPrice]:
        return [price for price in self._prices if abs(price.money.amount - amount) < CENT]

    def _score(self, price: PrintedPrice) -> float:
        regions, start = self._regions, price.mention.start
        distances = (start - at if start >= at else BEFORE_TITLE * (at - start) for at in self._anchors)
        score = 2 - 0.4 * price.words - regions.in_link[start] - (start in self._hidden)
        score -= log2(self._list_length(start)) + log2(1 + min(distances, default=0) / NEAR_TITLE) / 1.5
        score += sum(points for wording, points in _SCORES.items() if wording in price.wording)
        return score + _NEVER_PAID_SCORE * bool(price.wording & NEVER_PAID)

    def _list_length(self, start: int) -> int:
        """Other products' prices may be set like the page's own. But they come together, and each follows a link."""
        starts = self._starts[self._regions.paths[start]]
        if bisect(starts, start + LIST_REACH) - bisect(starts, start - LIST_REACH) == 1:
            return 1
        follows_title = any(
            0 <= start - title <= NEAR_TITLE and not any(self._regions.in_link[max(title + 1, start - 3) : start + 1])
            for title in self._anchors
        )
        return 2 if follows_title else len(starts)

    def _paid(self, price: PrintedPrice, *tests: Callable[[Regions, PrintedPrice, PrintedPrice], bool]) -> PrintedPrice:
        """The price itself, or the one beside it that by one of the tests is charged in its place."""
        rivals = [other for other in self._prices if any(test(self._regions, other, price) for test in tests)]
        return max(rivals, key=self._score, default=price)


def _title_regions(regions: Regions, title: int | None) -> list[int]:
    """A page may print its title over the pictures, and again, or a part of it, in the box that sells."""
    if title is None:
        return []
    text = regions.texts[title]
    headings = [index for index, path in enumerate(regions.paths) if "/h1" in path and regions.texts[index] in text]
    repeats = (index for index in (*headings, *positions(regions.texts, text)) if not regions.in_link[index])
    return [title, *islice(repeats, MOST_TITLES)]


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
