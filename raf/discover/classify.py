"""Sorts what the extractors found on a page into GTINs, part numbers, models' names and the shop's stock numbers."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from raf.arrays import Indexes, distinct
from raf.discover.extractors import Extractor, extractor_key
from raf.discover.identified import IdentifiedPage
from raf.discover.model_names import is_name
from raf.discover.reinforcement import BELIEVED
from raf.discover.sightings import Sightings
from raf.keys import TextSet, keys_of
from raf.offers.titles.reading import TitleReading
from raf.page.places import Place
from raf.values.gtin import is_gtin
from raf.values.identifiers import Identifier, Kind

MOST_STOCK_NUMBERS = 2
"""Reported for a page."""

PART_FIELD = 1 / 3
MIXED_FIELD = 0.8
"""Makers often give a model's plainest product the model's name as its part number. A name counts as that part number
if it stands in a field that seldom repeats names (less than `PART_FIELD`) on some site. On other sites it counts where
the field holds part numbers at least now and then (names are less than `MIXED_FIELD`)."""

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


PlacedValue = tuple[IdentifierPlace, str, str]
"""A value and its text, with the place where a page has them."""


class Classifier(Struct, frozen=True):
    """What the whole crawl says of single values."""

    not_identifiers: TextSet
    part_numbers: TextSet
    """The values of the fields that seldom repeat a model's name."""

    @staticmethod
    def learn(
        places: Sequence[IdentifierPlace | None], found: Sightings, rejected: Indexes, ruled_out: Iterable[str]
    ) -> "Classifier":
        """`places` has an entry for each extractor."""
        has_parts = np.array([place is not None and place.share_of_names < PART_FIELD for place in places], bool)
        parts = found.keys[distinct(found.identifiers[has_parts[found.extractors]])]
        return Classifier(TextSet(np.union1d(rejected, keys_of(ruled_out))), TextSet(parts))

    def classify(self, page: IdentifiedPage, extracted: Iterable[PlacedValue]) -> IdentifiedPage:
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
        if not is_name(value, text, reading):
            return "part"
        return "part" if place.share_of_names < MIXED_FIELD and value in self.part_numbers else "model"


def identifier_place(source_key: str, extractor: Extractor, belief: float) -> IdentifierPlace | None:
    """Of a believed extractor, or of another labelled one that has a value for each page."""
    is_global = belief > BELIEVED
    if not (is_global or (extractor.is_unique and extractor.place.label and not extractor.flaw)):
        return None
    return IdentifierPlace(
        extractor.place,
        extractor_key(source_key, extractor.place),
        is_global,
        extractor.is_field,
        extractor.share_of_names if is_global else 1.0,
        extractor.are_gtins,
        extractor.template_values,
    )


def reporting_order(place: IdentifierPlace) -> tuple[bool, int]:
    return not place.is_global, _PLACE_ORDER.index(place.place.kind)
