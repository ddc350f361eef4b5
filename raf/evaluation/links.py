"""The rows of `links.csv` that a truth file names."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from raf.crawl.urls import page_key
from raf.errors import RafError
from raf.tabular.read import Row, stream_table


class Linked(NamedTuple):
    page: str
    site: str
    group: str
    confidence: float | None


class LinksFile:
    """By URL key, since the truth may name a page by another spelling of its URL than the newest capture has."""

    def __init__(self, path: Path, level: str, wanted: Iterable[str]) -> None:
        self._by_key: defaultdict[str, list[Linked]] = defaultdict(list)
        keys, sizes = set(map(page_key, wanted)), Counter[str]()
        for row in stream_table(path, ["page", "site", level], ["confidence"]):
            if row[level]:
                sizes[row[level]] += 1
            if (key := page_key(row["page"])) in keys:
                confidence = read_probability(row, "confidence") if row.get("confidence") else None
                self._by_key[key].append(Linked(row["page"], row["site"], row[level], confidence))
        self.largest_group = max(sizes.values(), default=0)

    def find(self, row: Row, prefix: str = "") -> Linked | None:
        """The page in the row's column `page`, or with the prefix `other_` that in `other_page`."""
        page, site = row[f"{prefix}page"], row.get(f"{prefix}site", "").casefold()
        if not page:
            raise RafError(f"{row.where}: the page is missing.")
        found = self._by_key.get(page_key(page), [])
        found = [linked for linked in found if linked.page == page] or found
        # A URL or a path in a site's folder says its site itself. A bare id may mean another page on each site.
        if site and (len(found) > 1 or "/" not in page):
            found = [linked for linked in found if linked.site.casefold() == site]
        if len(found) > 1:
            sites = " and ".join(linked.site for linked in found[:2])
            raise RafError(f"{row.where}: {sites} both have a page {page}. Say which in a column named {prefix}site.")
        return found[0] if found else None


def read_probability(row: Row, column: str) -> float:
    """A spreadsheet may have saved it with a decimal comma."""
    try:
        return float(row[column].replace(",", "."))
    except ValueError:
        raise RafError(f"{row.where}: the {column} `{row[column]}` is not a number.") from None
