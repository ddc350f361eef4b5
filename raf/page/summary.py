"""The small part of a page that linking reads. It depends on the page alone, so it is made once, at ingest."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress
from typing import Literal
from zlib import crc32

from msgspec import Struct

from raf.crawl.urls import path_of
from raf.page.cells import Cell, html_cells, record_cells, stated_cells
from raf.page.labelled import stated_brand
from raf.page.model import Page, PageRef
from raf.page.titles import html_titles, record_titles

SKETCH_SIZE = 16
"""Path hashes kept of a page: enough to tell templates that share half their paths from those that share few."""

TEASER_WORDS = 4
"""A link with this many words reads like a product's title, not like a menu entry."""

_CRUMB_MARKS = frozenset(">»›→/")
_LONGEST_NAME = 40


MarkedAs = Literal["", "product", "listing"]
"""What the page's markup or its meta tags say that it is."""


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
    marked_as: MarkedAs

    @property
    def ref(self) -> PageRef:
        return PageRef(self.site, self.key)

    @property
    def title(self) -> str:
        return self.titles[0].text if self.titles else ""


def summarise(page: Page) -> Summary:
    titles = record_titles(page) if page.is_record else html_titles(page)
    cells = record_cells(page, titles[0].xpath if titles else None) if page.is_record else html_cells(page)
    return Summary(
        site=page.site,
        key=page.key,
        name=page.name,
        url=page.url,
        is_record=page.is_record,
        titles=titles,
        cells=(*cells, *stated_cells(page)),
        brand=stated_brand(page)[:_LONGEST_NAME],
        category=_category(page)[:_LONGEST_NAME],
        sketch=() if page.is_record else _sketch(set(page.regions.paths)),
        teasers=0 if page.is_record else _teasers(page),
        variant_group=page.markup.group,
        marked_as="listing" if page.markup.is_listing else "product" if _declares_a_product(page) else "",
    )


def _declares_a_product(page: Page) -> bool:
    return bool(page.markup.values) or any(meta.name.endswith(":price:amount") for meta in page.metas)


def _category(page: Page) -> str:
    """The site's own name for the page's category: a field, the first folder of its address, or a breadcrumb."""
    paths, texts = page.regions.paths, page.regions.texts
    if page.is_record and "/category" in paths:
        return texts[paths.index("/category")]
    if not page.is_record and (mark := min(_CRUMB_MARKS.intersection(texts), key=texts.index, default="")):
        index = texts.index(mark)
        if page.regions.in_link[index - 1 : index + 2 : 2] == [True, True]:
            return texts[index + 1]
    address = path_of(page.url) if page.url else "" if page.is_record else page.name
    folders = address.split("/")[1:-1]
    return folders[0] if folders else ""


def _sketch(paths: Iterable[str]) -> tuple[int, ...]:
    return tuple(sorted(set(map(_path_hash, paths)))[:SKETCH_SIZE])


@lru_cache(maxsize=1 << 12)
def _path_hash(path: str) -> int:
    return crc32(path.encode())


def _teasers(page: Page) -> int:
    regions = page.regions
    links = compress(zip(regions.paths, regions.texts, strict=True), regions.in_link)
    return max(Counter([path for path, text in links if text.count(" ") >= TEASER_WORDS - 1]).values(), default=0)
