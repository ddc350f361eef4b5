"""Pages as resolution sees them: each with the identifiers that the believed extractors found on it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from sys import intern
from typing import Literal

from raf.discover.extractors import Extractor
from raf.discover.filtering import BELIEVED
from raf.discover.loop import Discovery
from raf.discover.survey import Sheet
from raf.discover.titles import Reading
from raf.page.gtin import long_gtin
from raf.page.model import PageRef
from raf.page.sources import SourcePage
from raf.resolve.result import Identifier

MOST_LOCAL = 2
"""Stock numbers reported for a page."""

PART_FIELD_PAGES = 10
PART_FIELD_NAMES = 0.5
"""A field holds part numbers if, on this many pages or more, less than this share just repeats the model's name."""

LISTED_PRODUCTS = 8
"""A page with no identifier and a list of this many links to products is a listing."""

SAME_TITLE = 3
"""This many HTML pages of a site with one title and no identifier are error pages."""

_PLACE_ORDER = ("markup", "field", "label", "inline", "meta", "path", "title", "url")
"""An identifier that stands in several places is reported from the one that states it most plainly."""


@dataclass(slots=True)
class Item:
    """A page. Resolution fills in `name` and `is_product`, and changes nothing else."""

    number: int
    source: int
    site: str
    page: SourcePage
    reading: Reading
    identifiers: tuple[Identifier, ...] = ()
    stated: tuple[str, ...] = ()
    """The global identifiers that have a region of their own, outside the title and the address."""
    name: str = ""
    """The model's name, with its brand. All aliases of a model have one name here."""
    is_product: bool = True

    @property
    def ref(self) -> PageRef:
        return PageRef(self.site, self.page.key)

    def global_identifiers(self) -> Iterator[Identifier]:
        return (identifier for identifier in self.identifiers if identifier.scope == "global")


def extractor_key(sheets: Sequence[Sheet], extractor: Extractor) -> str:
    return f"{sheets[extractor.source].source.key} {extractor.place.key}"


def make_items(discovery: Discovery, not_identifiers: frozenset[str]) -> list[Item]:
    by_source = defaultdict(list)
    for extractor, belief in zip(discovery.extractors, discovery.verdict.beliefs, strict=True):
        if belief > BELIEVED or (extractor.is_unique and not extractor.flaw and extractor.place.label):
            by_source[extractor.source].append((extractor, belief > BELIEVED))
    banned = discovery.verdict.rejected | not_identifiers
    items: list[Item] = []
    for number, sheet in enumerate(discovery.sheets):
        pages = zip(sheet.source.pages, sheet.readings, strict=True)
        items += [Item(n, number, sheet.source.site, *page) for n, page in enumerate(pages, start=len(items))]
        ordered = sorted(by_source[number], key=lambda pair: (not pair[1], _PLACE_ORDER.index(pair[0].place.kind)))
        for extractor, is_believed in ordered:
            _add(items, extractor, extractor_key(discovery.sheets, extractor), is_believed, banned)
    _mark_products(items, discovery.sheets)
    return items


def _add(items: list[Item], extractor: Extractor, key: str, is_believed: bool, banned: frozenset[str]) -> None:
    is_part_field = extractor.is_field and _holds_part_numbers(items, extractor)
    for page, value, text in zip(extractor.pages, extractor.values, extractor.texts, strict=True):
        item = items[page]
        if value in banned:
            continue
        known = next((identifier for identifier in item.identifiers if identifier.value == value), None)
        if is_believed:
            kind: Literal["gtin", "part", "model"] = "gtin" if len(value) == 14 and long_gtin(value) else "part"
            if kind == "part" and not is_part_field and _is_name(value, item.reading):
                kind = "model"
            if known is None or (known.kind, kind) == ("model", "part"):
                others = (identifier for identifier in item.identifiers if identifier is not known)
                item.identifiers = (*others, Identifier(intern(value), text, kind, "global", key))
            if extractor.is_field and value not in item.stated:
                item.stated += (intern(value),)
        elif known is None and sum(identifier.scope == "local" for identifier in item.identifiers) < MOST_LOCAL:
            item.identifiers += (Identifier(value, text, "sku", "local", key),)


def _is_name(value: str, reading: Reading) -> bool:
    name = reading.name.replace("+", "")
    return bool(name) and (name.endswith(value) or value.endswith(name))


def _holds_part_numbers(items: Sequence[Item], extractor: Extractor) -> bool:
    """In a field of part numbers, a value that equals the model's name is the part number of its plainest product."""
    found = zip(extractor.pages, extractor.values, strict=True)
    names = [_is_name(value, reading) for page, value in found if (reading := items[page].reading).name]
    return len(names) >= PART_FIELD_PAGES and sum(names) < PART_FIELD_NAMES * len(names)


def _mark_products(items: list[Item], sheets: Sequence[Sheet]) -> None:
    """Listings and error pages. A record is a product unless it is empty."""
    bare = [item for item in items if not item.stated and not any(i.scope == "local" for i in item.identifiers)]
    titles = Counter((item.site, item.page.title) for item in bare)
    filled = [
        {page for column in sheet.source.columns if column.place.label for page in column.pages} for sheet in sheets
    ]
    for item in bare:
        sheet, page = sheets[item.source], item.page
        if sheet.source.is_records or item.number - sheet.first_page in filled[item.source]:
            item.is_product = bool(page.title or item.identifiers)
        elif not item.reading.name:
            is_listing = page.is_listing or page.teasers >= LISTED_PRODUCTS
            item.is_product = bool(page.title) and not is_listing and titles[item.site, page.title] < SAME_TITLE
        if not item.is_product:
            item.identifiers = ()
