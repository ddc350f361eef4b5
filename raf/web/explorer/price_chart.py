"""Each shop's price of a product over time, with a chart for each currency. A template turns it into SVG."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import zip_longest
from typing import NamedTuple

from raf.catalog.history.offers import OfferHistory, Period, Terms
from raf.resolve.result import PageLink
from raf.store.histories import page_histories
from raf.store.result import Result
from raf.values.availability import UNAVAILABLE

WIDTH, HEIGHT = 1200, 260
LEFT, RIGHT, TOP, BOTTOM = 70, 1160, 12, 232
MOST_PRICE_STEPS = 5
MOST_DATES = 8
COLOURS = 8
"""The series classes of the style sheet."""

_PER_THOUSAND = {"g": "kg", "ml": "l"}


class Step(NamedTuple):
    """One period of an offer, as a level line."""

    start: float
    end: float
    y: float
    previous_y: float | None
    """Where the line comes from, unless the offer was gone or had no price."""
    is_available: bool
    period: Period
    unit_price: str


class Line(NamedTuple):
    link: PageLink
    history: OfferHistory
    colour: int
    steps: list[Step]

    @property
    def prices(self) -> list[object]:
        return [step.period.terms.price for step in self.steps if step.period.terms]


class Tick(NamedTuple):
    position: float
    label: str


class PriceChart(NamedTuple):
    currency: str
    lines: list[Line]
    dates: list[Tick]
    """Empty if all prices are of one moment, and there is nothing to draw."""
    prices: list[Tick]


def price_charts(result: Result, links: Sequence[PageLink]) -> list[PriceChart]:
    return draw_prices((link, past) for link in links for past in page_histories(result, link.ref) if not past.variant)


def draw_prices(offers: Iterable[tuple[PageLink, OfferHistory]]) -> list[PriceChart]:
    """A bare `$`, or no currency at all, may mean another one on each site. Such prices are charted site by site."""
    charted: defaultdict[tuple[str, str], list[tuple[PageLink, OfferHistory, int]]] = defaultdict(list)
    colours: dict[str, int] = {}
    for link, history in offers:
        colour = colours.setdefault(link.ref.site, len(colours) % COLOURS)
        for currency in {p.terms.currency for p in history.periods if p.terms and p.terms.price is not None}:
            is_code = len(currency) == len("EUR") and currency.isalpha() and currency.isupper()
            charted[currency, "" if is_code else link.ref.site].append((link, history, colour))
    return [_chart(key[0], charted[key]) for key in sorted(charted, key=lambda key: (-len(charted[key]), key))]


def unit_price(terms: Terms) -> str:
    """Per kilogram or litre, or else per item of a pack. Empty where the amount is not known."""
    count = terms.pack_count or 1
    if terms.price is None:
        return ""
    if terms.net_quantity and terms.net_unit in _PER_THOUSAND:
        return f"{float(terms.price) * 1000 / (terms.net_quantity * count):,.2f} per {_PER_THOUSAND[terms.net_unit]}"
    return f"{terms.price / count:,.2f} per item" if count > 1 else ""


class _Axes:
    def __init__(self, times: Sequence[datetime], prices: Sequence[float]) -> None:
        self._first, self._span = min(times), max(times) - min(times)
        low, high = min(prices), max(prices)
        self._step = _round_step(((high - low) or high / 10 or 1) / (MOST_PRICE_STEPS - 1))
        self._levels = range(max(0, math.ceil(low / self._step) - 1), math.floor(high / self._step) + 2)

    def x(self, time: datetime) -> float:
        return round(LEFT + (RIGHT - LEFT) * ((time - self._first) / self._span if self._span else 0), 1)

    def y(self, price: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (price / self._step - self._levels[0]) / (len(self._levels) - 1), 1)

    def price_ticks(self) -> list[Tick]:
        decimals = 0 if self._step >= 1 else max(2, -math.floor(math.log10(self._step)))
        return [Tick(self.y(level * self._step), f"{level * self._step:,.{decimals}f}") for level in self._levels]

    def date_ticks(self) -> list[Tick]:
        if self._span < timedelta(days=2):
            ends = (self._first, self._first + self._span) if self._span else ()
            return [Tick(self.x(time), f"{time:%Y-%m-%d %H:%M}") for time in ends]
        midnight = self._first.replace(hour=0, minute=0, second=0)
        first = midnight if midnight == self._first else midnight + timedelta(days=1)
        days = (self._first + self._span - first).days + 1
        dates = (first + timedelta(days=day) for day in range(0, days, math.ceil(days / MOST_DATES)))
        return [Tick(self.x(date), f"{date:%Y-%m-%d}") for date in dates]


def _chart(currency: str, offers: Sequence[tuple[PageLink, OfferHistory, int]]) -> PriceChart:
    periods = [period for _, history, _ in offers for period in history.periods]
    prices = [price for period in periods if (price := _price(period, currency)) is not None]
    axes = _Axes([time for period in periods for time in (period.first_seen, period.last_seen)], prices)
    lines = [Line(link, past, colour, list(_steps(past.periods, currency, axes))) for link, past, colour in offers]
    return PriceChart(currency, lines, axes.date_ticks(), axes.price_ticks())


def _steps(periods: Sequence[Period], currency: str, axes: _Axes) -> Iterator[Step]:
    """A price holds until something else is seen."""
    previous_y = None
    for period, following in zip_longest(periods, periods[1:]):
        price = _price(period, currency)
        y = None if price is None else axes.y(price)
        if y is not None and period.terms:
            start, end = axes.x(period.first_seen), axes.x(following.first_seen if following else period.last_seen)
            is_available = period.terms.availability not in UNAVAILABLE
            yield Step(start, end, y, previous_y, is_available, period, unit_price(period.terms))
        previous_y = y


def _price(period: Period, currency: str) -> float | None:
    terms = period.terms
    return float(terms.price) if terms and terms.price is not None and terms.currency == currency else None


def _round_step(at_least: float) -> float:
    """The first of 0.1, 0.2, 0.5, 1, 2, 5... that is large enough."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= at_least)
