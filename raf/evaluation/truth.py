"""A truth file, set beside the rows of `links.csv`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from raf.crawl.urls import page_key, site_of
from raf.errors import RafError
from raf.evaluation.scoring import Judged
from raf.tabular.read import Row, read_table, stream_table

LEVELS = ("product", "model")


class Comparison(Struct, frozen=True):
    level: str
    pages: list[Judged]
    absent: list[str]
    """Pages of the truth file that the result lacks. They count as linked to nothing."""
    largest_group: int
    """In the whole result. Partial truth hides false links to the pages that it leaves out, and this may show them."""


class _Linked(NamedTuple):
    page: str
    site: str
    group: str


def compare(links: Path, truth: Path, level: str | None = None) -> Comparison:
    """The truth's column for the level is the one named after it, or else its only column of labels."""
    rows = read_table(truth, ["page"], ["site", *LEVELS])
    columns = [column for column in LEVELS if rows and column in rows[0]]
    if not columns:
        raise RafError(f"{truth} needs rows with a page, and its true group in a column named product or model.")
    level = level or columns[0]
    candidates, largest = _read_links(links, level, {page_key(row["page"]) for row in rows})
    pages: dict[tuple[str, str], Judged] = {}
    absent = []
    for row in rows:
        linked = _match(row, candidates.get(page_key(row["page"]), []))
        page = _judge(row, row[level if level in columns else columns[0]], linked)
        identity = linked[:2] if linked else (page.page, page.site)
        if not linked and identity not in pages:
            absent.append(page.page)
        if (earlier := pages.setdefault(identity, page)).true != page.true:
            raise RafError(f"{row.where}: {page.page} is in the group {page.true!r}, but earlier in {earlier.true!r}.")
    if len(absent) == len(pages):
        raise RafError(f"No page of {truth}, such as {absent[0]}, is in {links}. Name the pages as that file does.")
    return Comparison(level, list(pages.values()), absent, largest)


def _read_links(links: Path, level: str, keys: set[str]) -> tuple[dict[str, list[_Linked]], int]:
    """By URL key, since the truth may name a page by another spelling of its URL than the newest capture has."""
    candidates: defaultdict[str, list[_Linked]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    for row in stream_table(links, ["page", "site", level]):
        if row[level]:
            sizes[row[level]] += 1
        if (key := page_key(row["page"])) in keys:
            candidates[key].append(_Linked(row["page"], row["site"], row[level]))
    return candidates, max(sizes.values(), default=0)


def _match(row: Row, candidates: list[_Linked]) -> _Linked | None:
    if not row["page"]:
        raise RafError(f"{row.where}: the page is missing.")
    candidates = [linked for linked in candidates if linked.page == row["page"]] or candidates
    site = row.get("site", "").casefold()
    # A URL or a path in a site's folder says its site itself. A bare id may mean another page on each site.
    if site and (len(candidates) > 1 or "/" not in row["page"]):
        candidates = [linked for linked in candidates if linked.site.casefold() == site]
    if len(candidates) > 1:
        sites = " and ".join(linked.site for linked in candidates[:2])
        raise RafError(f"{row.where}: {sites} both have a page {row['page']}. Say which in a column named site.")
    return candidates[0] if candidates else None


def _judge(row: Row, true: str, linked: _Linked | None) -> Judged:
    page = row["page"]
    site = row.get("site") or (linked.site if linked else site_of(page) or page.partition("/")[0])
    return Judged(linked.page if linked else page, site.casefold(), true, linked.group if linked else "")
