"""What a catalogue holds: a record of each product, the map of attributes, and a summary."""

from typing import NamedTuple

from msgspec import Struct

from raf.page.model import PageRef


class Statement(Struct, frozen=True, array_like=True, gc=False):
    """What a page prints about one of its record's facts."""

    fact: int
    agrees: bool
    """With the fused value."""
    name: str
    text: str
    is_other: bool = False
    """It is among the fact's `others`, so it neither agrees nor conflicts."""

    @property
    def conflicts(self) -> bool:
        return not (self.agrees or self.is_other)


class RecordOffer(Struct, frozen=True, array_like=True, gc=False):
    """One page of the product, with what is the shop's own and is never fused."""

    ref: PageRef
    page: str
    url: str
    title: str
    price: str
    currency: str
    details: tuple[tuple[str, str], ...]
    """Fields such as shipping costs, a stock number or the condition, by the shop's name for them."""
    statements: tuple[Statement, ...]
    is_gone: bool = False
    """The shop no longer lists it. What it said about the product still counts."""


class RivalValue(Struct, frozen=True, array_like=True, gc=False):
    """One value, in all its spellings."""

    value: str
    number: float | None
    """For a single quantity."""
    unit: str
    items: tuple[str, ...]
    """For a list."""
    belief: float
    offers: tuple[int, ...]
    """Positions among the record's offers."""


class Fact(Struct, frozen=True, array_like=True, gc=False):
    """What the pages say about one facet."""

    attribute: str
    facet: str
    candidates: tuple[RivalValue, ...]
    """The fused value first, then those that contradict it."""
    others: tuple[RivalValue, ...] = ()
    """Values that may be right as well, such as `LCD` beside `IPS`."""


class ProductIdentifier(Struct, frozen=True, array_like=True, gc=False):
    value: str
    text: str
    kind: str
    offers: tuple[int, ...]


class ProductRecord(Struct, frozen=True, array_like=True, gc=False):
    id: str
    model: str
    title: str
    brand: str
    identifiers: tuple[ProductIdentifier, ...]
    offers: tuple[RecordOffer, ...]
    facts: tuple[Fact, ...]


class MapRow(NamedTuple):
    """A row of `attribute_map.csv`."""

    site: str
    name: str
    attribute: str
    facet: str
    unit: str
    pages: int


class CatalogSummary(Struct, frozen=True):
    products: int
    offers: int
    fields: int
    facets: int
    attributes: int
    facts: int
    conflicts: int
    """Facts on which pages disagree."""
    reliability: dict[str, float]
    copying: dict[str, dict[str, float]]
    """These two are those of `raf.catalog.trust.Trust`."""
