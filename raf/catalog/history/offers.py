"""The history of a page's offers: their terms over time, and the changes in them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from raf.offers.model import Offer

ChangeKind = Literal["new", "gone", "back", "price", "availability", "condition"]


class Terms(Struct, frozen=True, array_like=True, gc=False):
    """What one capture says of one offer. The fields are those of `Offer`."""

    price: Decimal | None
    currency: str
    availability: str
    condition: str
    net_quantity: float | None
    net_unit: str
    pack_count: int | None

    @staticmethod
    def of(o: Offer) -> "Terms":
        return Terms(o.price, o.currency, o.availability, o.condition, o.net_quantity, o.net_unit, o.pack_count)


Observation = dict[int, dict[str, Terms]]
"""The terms of a content's offers by `Offer.variant`, from each time on. The first time is `ALWAYS`, and there are more
only where a feed says when a sale starts and ends."""

ALWAYS = 0


class Spell(Struct, frozen=True, array_like=True, gc=False):
    """A time in which a page was seen with one content. The content is None while the page was gone."""

    content: int | None
    first: int
    last: int


class Period(Struct, frozen=True, array_like=True, gc=False):
    """A time in which an offer was seen on the same terms. The terms are None while it was gone."""

    terms: Terms | None
    first_seen: datetime
    last_seen: datetime


class Change(Struct, frozen=True, array_like=True, gc=False):
    kind: ChangeKind
    old: str
    new: str
    seen: datetime
    currency: str = ""
    """Of a price."""


class OfferHistory(Struct, frozen=True, array_like=True, gc=False):
    key: str
    variant: str
    periods: list[Period]
    news: list[Change]
    """The changes that the job's own crawls brought to light."""

    @property
    def is_gone(self) -> bool:
        return self.periods[-1].terms is None

    @property
    def first_seen(self) -> datetime:
        return self.periods[0].first_seen

    @property
    def last_seen(self) -> datetime:
        return next(period.last_seen for period in reversed(self.periods) if period.terms)


def offer_histories(
    key: str, spells: Sequence[Spell], known_spells: Sequence[Spell], observations: Mapping[int, Observation]
) -> Iterator[OfferHistory]:
    """For each offer that the page ever had. `known_spells` are its spells without the job's own crawls."""
    for variant in sorted({name for spell in spells if spell.content for name in observations[spell.content][ALWAYS]}):
        periods = _periods(spells, variant, observations)
        news = [] if spells == known_spells else _news(periods, _periods(known_spells, variant, observations))
        yield OfferHistory(key, variant, periods, news)


def changes(periods: Sequence[Period]) -> Iterator[Change]:
    """A price is compared with the last one that was stated, and only if that was in the same currency."""
    before: Terms | None = None
    priced: Terms | None = None
    is_gone = False
    for period in periods:
        terms, seen = period.terms, period.first_seen
        if terms is None:
            yield Change("gone", "", "", seen)
        elif before is None:
            yield Change("new", "", "", seen)
        else:
            if is_gone:
                yield Change("back", "", "", seen)
            if priced and terms.price is not None and (terms.price, terms.currency) != (priced.price, priced.currency):
                old = f"{priced.price:f}" if priced.currency == terms.currency else ""
                yield Change("price", old, f"{terms.price:f}", seen, terms.currency)
            if terms.availability != before.availability:
                yield Change("availability", before.availability, terms.availability, seen)
            if terms.condition != before.condition:
                yield Change("condition", before.condition, terms.condition, seen)
        is_gone, before = terms is None, terms or before
        priced = terms if terms and terms.price is not None else priced


def _periods(spells: Sequence[Spell], variant: str, observations: Mapping[int, Observation]) -> list[Period]:
    periods: list[Period] = []
    for offers, first, last in (part for spell in spells for part in _parts(spell, observations)):
        terms = offers.get(variant)
        if periods and periods[-1].terms == terms:
            periods[-1] = replace(periods[-1], last_seen=_moment(last))
        elif periods or terms:
            periods.append(Period(terms, _moment(first), _moment(last)))
    return periods


def _parts(spell: Spell, observations: Mapping[int, Observation]) -> Iterator[tuple[dict[str, Terms], int, int]]:
    """The spell, cut where a sale starts or ends."""
    observation = observations[spell.content] if spell.content else {ALWAYS: {}}
    for start, end in pairwise([*observation, spell.last + 1]):
        if start <= spell.last and end > spell.first:
            yield observation[start], max(start, spell.first), min(end - 1, spell.last)


def _news(periods: Sequence[Period], known: Sequence[Period]) -> list[Change]:
    """An offer that a backfill finds on an earlier day is not new a second time."""
    news = Counter(changes(periods)) - Counter(changes(known))
    return [change for change in news.elements() if not (known and change.kind == "new")]


def _moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds // 1000, UTC)
