"""Sorts what the extractors found on a page into GTINs, part numbers, models' names and the shop's stock numbers."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from raf.discover.extractors import Extractor, extractor_key
from raf.discover.identified import IdentifiedPage
from raf.discover.loop import Discovery
from raf.discover.reinforcement import BELIEVED
from raf.discover.survey import SurveyedSource
from raf.offers.titles.reading import TitleReading
from raf.page.places import Place
from raf.values.gtin import is_gtin
from raf.values.identifiers import Identifier, Kind
from raf.values.tokens import normalise_identifier

MOST_STOCK_NUMBERS = 2
"""Reported for a page."""

PART_FIELD = 1 / 3
MIXED_FIELD = 0.8
FIELD_PAGES = 10
"""Makers often give a model's plainest product the model's name as its part number. A name counts as that part number
if it stands in a field that seldom repeats names (less than `PART_FIELD`) on some site. On other sites it counts where
the field holds part numbers at least now and then (names are less than `MIXED_FIELD`)."""

FIELD_SAMPLE = 1000
"""So many of a field's values show how often it repeats names."""

_PLACE_ORDER = ("markup", "field", "label", "inline", "meta", "path", "title", "url")
"""An identifier that stands in several places is reported from the one that states it most plainly."""


class IdentifierPlace(Struct, frozen=True, array_like=True, gc=False):
    """A place that holds global identifiers or stock numbers: an extractor as the filter left it, without values."""

    place: Place
    extractor_key: str
    is_global: bool
    is_field: bool
    share_of_names: float = 1.0
    """How often it just repeats the model's name. 1 if it is no field, or too small to tell."""
    are_gtins: bool = False
    template_values: frozenset[str] = frozenset()


Extracted = tuple[IdentifierPlace, str, str]
"""A value and its text, with the place where a page has them."""


class Classifier(Struct, frozen=True):
    """What the whole crawl says of single values."""

    not_identifiers: frozenset[str]
    part_numbers: frozenset[str]
    """The values of the fields that seldom repeat a model's name."""

    @staticmethod
    def learn(places: Iterable[tuple[IdentifierPlace, Extractor]], not_identifiers: frozenset[str]) -> "Classifier":
        fields = (extractor.values for place, extractor in places if place.share_of_names < PART_FIELD)
        return Classifier(not_identifiers, frozenset(value for own in fields for value in own if not is_gtin(value)))

    def classify(self, page: IdentifiedPage, extracted: Iterable[Extracted]) -> IdentifiedPage:
        """The page with its `identifiers`, `stock_numbers` and `stated`. Give the values in `reporting_order`."""
        identifiers: dict[str, Identifier] = {}
        stock_numbers: dict[str, Identifier] = {}
        stated: dict[str, None] = {}
        for place, value, text in extracted:
            if value in self.not_identifiers:
                continue
            if not place.is_global:
                if value not in identifiers and len(stock_numbers) < MOST_STOCK_NUMBERS:
                    stock_numbers.setdefault(value, Identifier(value, text, "sku", "local", place.extractor_key))
            elif not (place.place.kind == "url" and stated):  # Addresses outlive the products they were made for.
                kind = self._kind(place, value, text, page.reading)
                if kind == "part" and value in identifiers and identifiers[value].kind == "model":
                    del identifiers[value]
                identifiers.setdefault(value, Identifier(value, text, kind, "global", place.extractor_key))
                if place.is_field:
                    stated[value] = None
        return replace(
            page,
            identifiers=tuple(identifiers.values()),
            stock_numbers=tuple(stock_numbers.values()),
            stated=tuple(stated),
        )

    def _kind(self, place: IdentifierPlace, value: str, text: str, reading: TitleReading) -> Kind:
        if is_gtin(value):
            return "gtin"
        is_known_part = place.share_of_names < MIXED_FIELD and value in self.part_numbers
        return "model" if _is_name(value, text, reading) and not is_known_part else "part"


def identifier_places(discovery: Discovery) -> Iterator[tuple[IdentifierPlace, Extractor]]:
    """The believed extractors, and the other labelled ones that have a value for each page."""
    for extractor, belief in zip(discovery.extractors, discovery.filtered.beliefs, strict=True):
        source, is_global = discovery.sources[extractor.source], belief > BELIEVED
        if is_global or (extractor.is_unique and extractor.place.label and not extractor.flaw):
            place = IdentifierPlace(
                extractor.place,
                extractor_key(source.key, extractor.place),
                is_global,
                extractor.is_field,
                _share_of_names(source, extractor) if is_global else 1.0,
                extractor.are_gtins,
                extractor.template_values,
            )
            yield place, extractor


def reporting_order(place: IdentifierPlace) -> tuple[bool, int]:
    return not place.is_global, _PLACE_ORDER.index(place.place.kind)


def _is_name(value: str, text: str, reading: TitleReading) -> bool:
    """Whether the value is the model's name, give or take a prefix, or a suffix that stands apart: `SX600 HS`."""
    name = reading.name.replace("+", "")
    if not name or name.endswith(value) or value.endswith(name):
        return bool(name)
    start = normalise_identifier(text.rpartition(" ")[0]) if " " in text else ""
    return bool(start) and (name.endswith(start) or start.endswith(name))


def _share_of_names(source: SurveyedSource, extractor: Extractor) -> float:
    if not extractor.is_field:
        return 1.0
    readings = (source.readings[page - source.first_page] for page in extractor.pages)
    sample = islice(zip(extractor.values, extractor.texts, readings, strict=True), FIELD_SAMPLE)
    are_names = [_is_name(value, text, reading) for value, text, reading in sample if reading.name]
    return sum(are_names) / len(are_names) if len(are_names) >= FIELD_PAGES else 1.0
