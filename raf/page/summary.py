"""The small part of a page that linking reads. It depends on the page alone, so it is made once, at ingest."""

import re
from collections.abc import Iterable
from heapq import nsmallest
from itertools import pairwise
from urllib.parse import urlsplit
from zlib import crc32

from msgspec import Struct

from raf.page.cells import Cell, html_cells, record_cells, stated_cells
from raf.page.model import Page, PageRef
from raf.page.places import Place
from raf.page.titles import html_titles, record_titles

SKETCH_SIZE = 16
"""Path hashes kept of a page: enough to tell templates that share half their paths from those that share few."""

TEASER_WORDS = 4
"""A link with this many words reads like a product's title, not like a menu entry."""

_BRAND_LABEL = re.compile(
    r"\W*(?:brand(?:[ _]?name)?|manufacturer|marke|hersteller|marque|marca|merk|fabricant|produttore)\W*", re.IGNORECASE
)
_CRUMB_MARKS = frozenset(">»›→/")
_LONGEST_NAME = 40


class Summary(Struct, frozen=True, array_like=True, gc=False):
    site: str
    key: str
    name: str
    url: str
    is_record: bool
    titles: tuple[Cell, ...]
    """Texts that may be the product's title, the likeliest first."""
    cells: tuple[Cell, ...]
    """Short texts that may hold an identifier."""
    brand: str
    """Where the page states one."""
    category: str
    sketch: tuple[int, ...]
    """The smallest hashes of the page's paths, by which templates are compared."""
    teasers: int
    """The length of the page's longest list of links that read like titles."""
    variant_group: str
    is_listing: bool

    @property
    def ref(self) -> PageRef:
        return PageRef(self.site, self.key)

    @property
    def title(self) -> str:
        return self.titles[0].text if self.titles else ""


def summarise(page: Page) -> Summary:
    titles = record_titles(page) if page.is_record else html_titles(page)
    cells = record_cells(page) if page.is_record else html_cells(page)
    taken = {Place("field", title.xpath) for title in titles}
    return Summary(
        site=page.site,
        key=page.key,
        name=page.name,
        url=page.url,
        is_record=page.is_record,
        titles=titles,
        cells=(*(cell for cell in cells if cell.place not in taken), *stated_cells(page)),
        brand=_brand(page)[:_LONGEST_NAME],
        category=_category(page)[:_LONGEST_NAME],
        sketch=() if page.is_record else _sketch(page),
        teasers=0 if page.is_record else _teasers(page),
        variant_group=page.markup.group,
        is_listing=page.markup.is_listing,
    )


def _brand(page: Page) -> str:
    for value in page.markup.values:
        if value.name == "brand":
            return value.text
    paths, texts = page.regions.paths, page.regions.texts
    if page.is_record:
        labelled: Iterable[tuple[str, str]] = zip((path.rpartition("/")[2] for path in paths), texts, strict=True)
    else:
        labelled = pairwise(texts)
    return next((text for label, text in labelled if len(label) < 16 and _BRAND_LABEL.fullmatch(label)), "").strip(": ")


def _category(page: Page) -> str:
    """The site's own name for the page's category: a field, the first folder of its address, or a breadcrumb."""
    paths, texts = page.regions.paths, page.regions.texts
    if page.is_record and "/category" in paths:
        return texts[paths.index("/category")]
    for index, text in enumerate(texts[:-1]):
        if text in _CRUMB_MARKS and index and page.regions.in_link[index - 1] and page.regions.in_link[index + 1]:
            return texts[index + 1]
    address = urlsplit(page.url).path if page.url else "" if page.is_record else page.name
    folders = address.split("/")[1:-1]
    return folders[0] if folders else ""


def _sketch(page: Page) -> tuple[int, ...]:
    return tuple(nsmallest(SKETCH_SIZE, {crc32(path.encode()) for path in set(page.regions.paths)}))


def _teasers(page: Page) -> int:
    counts: dict[str, int] = {}
    regions = page.regions
    for path, text, in_link in zip(regions.paths, regions.texts, regions.in_link, strict=True):
        if in_link and text.count(" ") >= TEASER_WORDS - 1:
            counts[path] = counts.get(path, 0) + 1
    return max(counts.values(), default=0)
