"""A site's fields: the attribute names that it prints, and what their values are like."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from raf.catalog.features import value_shapes, value_tokens
from raf.catalog.statements import is_named_as_shops_own, is_shops_own
from raf.catalog.values import AttributeValue, read_value
from raf.offers.model import Offer
from raf.resolve.result import PageLink
from raf.values.measures import usual_decimal_mark
from raf.values.units import NO_UNIT, Unit

SAMPLED_VALUES = 256
"""Of a field, at most, and at least half as many. More would not change its profile."""
PROFILE_TOKENS = 64
"""A field's commonest words and amounts. The rest are too rare to liken it to another field."""
TRACKED_PAGES = 4096
"""Of a site, on which to note the fields that are printed together."""
MIN_WHETHER_SHARE = 0.7
"""Of a field's values, for it to say whether. Shops mix in details: `yes`, `2`, `2 x 3 W`."""

_SMALL_COUNTS = range(5)


LinkedPage = tuple[PageLink, Offer]


class Field(NamedTuple):
    site: str
    name: str


class Profile(Struct, frozen=True, gc=False):
    field: Field
    pages: int
    printed_on: bytes
    """A bit for each of the site's first pages."""
    decimal_mark: str
    tokens: dict[str, float]
    shapes: dict[str, float]
    unit: Unit
    """The commonest, if most values are one measure."""
    says_whether: bool
    """Its values are yes, no or a small count. All such fields look alike, so those values give no tokens."""
    is_shops_own: bool
    """It holds money, a stock number, a link or the item's condition, which belong to the offer, not the product."""
    section: str = ""
    """The heading that it usually stands under."""


class _Tally:
    """Keeps every nth value, and doubles n whenever the sample is full."""

    def __init__(self) -> None:
        self.count = self.shops_own = self.printed_on = 0
        self.step = 1
        self.texts: list[str] = []
        self.sections: Counter[str] = Counter()

    def add(self, text: str, is_shops_own: bool, number: int) -> None:
        if number < TRACKED_PAGES:
            self.printed_on |= 1 << number
        if self.count % self.step == 0:
            self.texts.append(text)
            if len(self.texts) == SAMPLED_VALUES:
                self.texts, self.step = self.texts[::2], self.step * 2
        self.count += 1
        self.shops_own += is_shops_own


def profile_site(site: str, pages: Iterable[LinkedPage]) -> Iterator[Profile]:
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    for number, (link, page) in enumerate(pages):
        stock_numbers = {one.text for one in link.identifiers if one.kind == "sku"}
        for name, text in page.specifications:
            tallies[name].add(text, text in stock_numbers or is_shops_own(text, page), number)
        for (name, _), section in zip(
            page.specifications, page.sections if number < TRACKED_PAGES else (), strict=False
        ):
            tallies[name].sections[section] += 1
    mark = usual_decimal_mark(text for tally in tallies.values() for text in tally.texts)
    return (_profile(Field(site, name), tally, mark) for name, tally in tallies.items())


def _profile(field: Field, tally: _Tally, decimal_mark: str) -> Profile:
    values = [value for text in tally.texts if (value := read_value(text, decimal_mark))]
    telling = [value for value in values if not _says_whether(value)]
    says_whether = len(telling) < (1 - MIN_WHETHER_SHARE) * len(values)
    return Profile(
        field,
        tally.count,
        tally.printed_on.to_bytes(tally.printed_on.bit_length() // 8 + 1),
        decimal_mark,
        tokens=_shares(map(value_tokens, telling if says_whether else values)),
        shapes=_shares(map(value_shapes, values)),
        unit=_unit(values),
        says_whether=says_whether,
        is_shops_own=tally.shops_own * 2 > tally.count or is_named_as_shops_own(field.name),
        section=max(tally.sections, key=tally.sections.__getitem__, default=""),
    )


def _says_whether(value: AttributeValue) -> bool:
    count = value.measure
    return value.answer is not None or bool(count and count.unit == NO_UNIT and count.number in _SMALL_COUNTS)


def _shares(features: Iterable[set[str]]) -> dict[str, float]:
    shares: defaultdict[str, float] = defaultdict(float)
    for of_value in features:
        for feature in of_value:
            shares[feature] += len(of_value) ** -0.5
    return dict(sorted(shares.items(), key=lambda item: (-item[1], item[0]))[:PROFILE_TOKENS])


def _unit(values: Sequence[AttributeValue]) -> Unit:
    units = Counter(unit for value in values if (unit := value.unit))
    return max(units, key=units.__getitem__) if units.total() * 2 > len(values) else NO_UNIT
