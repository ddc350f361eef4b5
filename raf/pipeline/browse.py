"""Searching a result. Its index is built by the catalogue stage, or else when someone first looks."""

import threading
from functools import cache
from itertools import groupby

import numpy as np

from raf.catalog.overview import Hit, Overview, Survey
from raf.catalog.search import INITIALS, PAGES_PER_SEGMENT, Lookup, Positions, index_segment, readings
from raf.crawl.captures import short
from raf.crawl.urls import page_key, site_of
from raf.page.model import MASTER_SITE, PageRef
from raf.resolve.result import PageLink
from raf.store.catalog_index import read_overview, read_terms, save_overview, save_terms
from raf.store.result import Result

_building = threading.Lock()


def overview(result: Result) -> Overview:
    if found := read_overview(result):
        return found
    with _building:
        return read_overview(result) or _build_index(result)


def search(result: Result, query: str, window: slice) -> tuple[int, list[Hit]]:
    """How many products match, and those in the window. All match an empty query."""
    index = overview(result)
    ways = readings(query) if query else [[]]
    blocks = read_terms(result, {lookup.term[:INITIALS] for lookups in ways for lookup in lookups})

    @cache
    def find(lookup: Lookup) -> Positions:
        return np.concatenate(
            [np.empty(0, np.uint32), *(block.find(lookup) for block in blocks[lookup.term[:INITIALS]])]
        )

    return index.search(ways, find, window)


def pages_and_rows_named(result: Result, name: str) -> list[PageLink]:
    """The pages that `links.csv` calls so, and the row of the master that has this id."""
    return [*result.named(name), *filter(None, [result.page(PageRef(MASTER_SITE, short(name)))])]


def pages_called(result: Result, text: str) -> list[PageLink]:
    """By their name in `links.csv` or the master, or by their URL with or without its tracking parameters."""
    if named := pages_and_rows_named(result, text):
        return named
    url = text if "://" in text else f"https://{text}"
    link = result.page(PageRef(site_of(url), page_key(url))) if site_of(url) else None
    return [link] if link else []


def _build_index(result: Result) -> Overview:
    survey = Survey()
    for segment, links in groupby(survey.watch(result.links()), key=lambda placed: placed[0] // PAGES_PER_SEGMENT):
        save_terms(result, segment, index_segment(links))
    save_overview(result, built := survey.overview())
    return built
