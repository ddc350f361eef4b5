"""Pages as resolution sees them: each with the identifiers that the believed extractors found on it."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter

from msgspec import Struct

from raf.discover.extractors import Extractor
from raf.discover.loop import Discovery
from raf.discover.reinforcement import BELIEVED
from raf.discover.survey import Sheet
from raf.offers.titles.reading import Reading
from raf.page.model import PageRef
from raf.page.sources import SourcePage
from raf.resolve.result import Identifier, Kind
from raf.values.gtin import is_gtin
from raf.values.tokens import normalise_identifier

MOST_LOCAL = 2
"""Stock numbers reported for a page."""

PART_FIELD = 1 / 3
MIXED_FIELD = 0.8
FIELD_PAGES = 10
"""Makers often give a model's plainest product the model's name as its part number. A name counts as that part number
if it stands in a field that seldom repeats names (less than `PART_FIELD`) on some site. On other sites it counts where
the field holds part numbers at least now and then (names are less than `MIXED_FIELD`)."""

_PLACE_ORDER = ("markup", "field", "label", "inline", "meta", "path", "title", "url")
"""An identifier that stands in several places is reported from the one that states it most plainly."""

value_of: Callable[[Identifier], str] = attrgetter("value")


class Item(Struct, gc=False):
    """A page. Later steps fill in the fields from `is_product` on."""

    number: int
    source: int
    site: str
    ref: PageRef
    is_record: bool
    page: SourcePage
    reading: Reading
    identifiers: tuple[Identifier, ...] = ()
    """The global ones."""
    stock_numbers: tuple[Identifier, ...] = ()
    stated: tuple[str, ...] = ()
    """The identifiers that have a region of their own, outside the title and the address."""
    is_product: bool = True
    name: str = ""
    """The model's name, with its brand. All aliases of a model have one name here."""
    gtins: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    """The part numbers that can be taken for the page's own."""

    @property
    def is_numbered(self) -> bool:
        return bool(self.identifiers or self.stock_numbers)


def by_site(items: Iterable[Item]) -> Iterator[tuple[str, Iterator[Item]]]:
    """Items are numbered site by site."""
    return groupby(items, key=attrgetter("site"))


def extractor_key(sheets: Sequence[Sheet], extractor: Extractor) -> str:
    return f"{sheets[extractor.source].source.key} {extractor.place.key}"


def make_items(discovery: Discovery, not_identifiers: frozenset[str]) -> list[Item]:
    items: list[Item] = []
    for number, sheet in enumerate(discovery.sheets):
        pages = enumerate(zip(sheet.source.pages, sheet.readings, strict=True), start=len(items))
        site, is_records = sheet.source.site, sheet.source.is_records
        items += [Item(n, number, site, PageRef(site, page.key), is_records, page, said) for n, (page, said) in pages]
    banned = discovery.verdict.rejected | not_identifiers
    judged = sorted(zip(discovery.extractors, discovery.verdict.beliefs, strict=True), key=_plainest_first)
    believed = [(extractor, _share_of_names(items, extractor)) for extractor, belief in judged if belief > BELIEVED]
    parts = set[str]().union(*(extractor.values for extractor, names in believed if names < PART_FIELD))
    for extractor, names in believed:
        key, is_url = extractor_key(discovery.sheets, extractor), extractor.place.kind == "url"
        for item, value, text in _found(items, extractor):
            if value in banned or (is_url and item.stated):  # Addresses outlive the products they were made for.
                continue
            kind = _kind(value, text, item.reading, parts if names < MIXED_FIELD else ())
            _add_global(item, Identifier(value, text, kind, "global", key), extractor.is_field)
    for extractor, belief in judged:
        if belief <= BELIEVED and extractor.is_unique and extractor.place.label and not extractor.flaw:
            key = extractor_key(discovery.sheets, extractor)
            for item, value, text in _found(items, extractor):
                if value not in banned and len(item.stock_numbers) < MOST_LOCAL:
                    _add_local(item, Identifier(value, text, "sku", "local", key))
    return items


def _plainest_first(judged: tuple[Extractor, float]) -> tuple[int, int]:
    """Source by source, so that a source's pages stay in the processor's cache."""
    return judged[0].source, _PLACE_ORDER.index(judged[0].place.kind)


def _found(items: Sequence[Item], extractor: Extractor) -> Iterator[tuple[Item, str, str]]:
    return zip(map(items.__getitem__, extractor.pages), extractor.values, extractor.texts, strict=True)


def _kind(value: str, text: str, reading: Reading, parts: Container[str]) -> Kind:
    if is_gtin(value):
        return "gtin"
    return "model" if _is_name(value, text, reading) and value not in parts else "part"


def _add_global(item: Item, new: Identifier, is_stated: bool) -> None:
    if is_stated and new.value not in item.stated:
        item.stated += (new.value,)
    for known in item.identifiers:
        if known.value == new.value:
            if (known.kind, new.kind) != ("model", "part"):
                return
            item.identifiers = tuple(identifier for identifier in item.identifiers if identifier is not known)
    item.identifiers += (new,)


def _add_local(item: Item, new: Identifier) -> None:
    if new.value not in map(value_of, item.identifiers + item.stock_numbers):
        item.stock_numbers += (new,)


def _is_name(value: str, text: str, reading: Reading) -> bool:
    """Whether the value is the model's name, give or take a prefix, or a suffix that stands apart: `SX600 HS`."""
    name = reading.name.replace("+", "")
    if not name or name.endswith(value) or value.endswith(name):
        return bool(name)
    start = normalise_identifier(text.rpartition(" ")[0]) if " " in text else ""
    return bool(start) and (name.endswith(start) or start.endswith(name))


def _share_of_names(items: Sequence[Item], extractor: Extractor) -> float:
    """How often a field just repeats the model's name. 1 where it is too small to tell, and for other places."""
    found = _found(items, extractor) if extractor.is_field else ()
    names = [_is_name(value, text, item.reading) for item, value, text in islice(found, 1000) if item.reading.name]
    return sum(names) / len(names) if len(names) >= FIELD_PAGES else 1.0
