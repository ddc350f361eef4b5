"""A truth file, set beside the rows of `links.csv`."""

from pathlib import Path

from msgspec import Struct

from raf.crawl.urls import site_of
from raf.errors import RafError
from raf.evaluation.links import Linked, LinksFile
from raf.evaluation.scoring import Judged
from raf.tabular.read import Row, read_table

LEVELS = ("product", "model")


class Comparison(Struct, frozen=True):
    level: str
    pages: list[Judged]
    absent: list[str]
    """Pages of the truth file that the result lacks. They count as linked to nothing."""
    largest_group: int
    """In the whole result. Partial truth hides false links to the pages that it leaves out, and this may show them."""
    confidences: dict[tuple[str, str], float]
    """By page and site, as `pages` name them."""


def compare(links: Path, truth: Path, level: str | None = None) -> Comparison:
    """The truth's column for the level is the one named after it, or else its only column of labels."""
    rows = read_table(truth, ["page"], ["site", *LEVELS])
    columns = [column for column in LEVELS if rows and column in rows[0]]
    if not columns:
        raise RafError(f"{truth} needs rows with a page, and its true group in a column named product or model.")
    level = level or columns[0]
    known = LinksFile(links, level, (row["page"] for row in rows))
    pages: dict[tuple[str, str], Judged] = {}
    absent, confidences = [], {}
    for row in rows:
        linked = known.find(row)
        page = _judge(row, row[level if level in columns else columns[0]], linked)
        if linked and linked.confidence is not None:
            confidences[page.page, page.site] = linked.confidence
        identity = linked[:2] if linked else (page.page, page.site)
        if not linked and identity not in pages:
            absent.append(page.page)
        if (earlier := pages.setdefault(identity, page)).true != page.true:
            raise RafError(f"{row.where}: {page.page} is in the group {page.true!r}, but earlier in {earlier.true!r}.")
    if len(absent) == len(pages):
        raise RafError(f"No page of {truth}, such as {absent[0]}, is in {links}. Name the pages as that file does.")
    return Comparison(level, list(pages.values()), absent, known.largest_group, confidences)


def _judge(row: Row, true: str, linked: Linked | None) -> Judged:
    page = row["page"]
    site = row.get("site") or (linked.site if linked else site_of(page) or page.partition("/")[0])
    return Judged(linked.page if linked else page, site.casefold(), true, linked.group if linked else "")
