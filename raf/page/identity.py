"""The little that is needed of a capture to tell which page it shows, without reading the parsed page."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from zlib import crc32

from msgspec import Struct

from raf.crawl.dates import without_dates
from raf.page.model import Page
from raf.page.summary import Summary
from raf.values.goods import Goods, title_words
from raf.values.gtin import long_gtin
from raf.values.roles import Role, field_roles

LONGEST_HEADING = 200

RELATED_WORDS = 0.5
"""The share of the shorter title's words that a rewritten title keeps, at least."""

MOST_PAGES_OF_A_TITLE = 2
"""A title on more pages is the site's own, or that of an error page."""

_PRODUCT_NUMBER = re.compile(r"(?<!\d)(?!(?:40[0-9]|410|429|50[0-9])\b)\d+")  # Not an HTTP status.
_plain_words = re.compile(r"\b[^\W\d]+\b").findall


class Identity(Struct, frozen=True, array_like=True, gc=False):
    key: str
    name: str
    """These two are as the crawl gave them. The stored page's have a suffix where other goods had the key first."""
    url: str
    is_record: bool
    goods: Goods | None
    """Known for a record, and for an HTML page whose markup names a product."""
    heading: str
    """The titles of a page whose goods are not known. Block pages and error pages are told by it."""
    feed: str
    """The name of a record's file, without folder and date."""
    checksum: int
    """Of the page's texts."""
    parser: int
    """The `PARSER_VERSION` that read it."""
    has_sale_period: bool = False
    """A record whose price depends on the day."""
    declared_url: str = ""
    """The address that an HTML file gives as its own, where its path names no host."""


def identify(page: Page, summary: Summary, goods: Goods | None, feed: str, parser: int) -> Identity:
    """`goods` and `feed` are a record's."""
    goods = goods or _marked_goods(page)
    heading = "" if goods else " | ".join(title.text for title in summary.titles)[:LONGEST_HEADING]
    checksum = crc32("\0".join(page.regions.texts).encode(errors="replace"))
    feed = _feed_name(feed)
    has_sale = page.is_record and Role.SALE_PERIOD in field_roles(tuple(page.regions.paths), page.roles)
    return Identity(page.key, page.name, page.url, page.is_record, goods, heading, feed, checksum, parser, has_sale)


def goods_in_title(title: str, gtin: str = "") -> Goods:
    return Goods(gtin=gtin, title=title_words(title))


def goods_in_headings(site: Sequence[Identity]) -> dict[str, Goods]:
    """What the headings of a site's pages with no markup name, for those that read like the title of one product.

    Such a title has a number, and is on few pages. Its numbers are not compared, since one may be the price.
    """
    titles = {page.heading: page.heading.partition(" | ")[0].casefold() for page in site if page.heading}
    pages = Counter(title for _, title in {(page.key, titles[page.heading]) for page in site if page.heading})
    return {
        heading: Goods(title=" ".join(words))
        for heading, title in titles.items()
        if pages[title] <= MOST_PAGES_OF_A_TITLE and _PRODUCT_NUMBER.search(title) and (words := _plain_words(title))
    }


def goods_of_one_key(captures: Iterable[Identity], by_heading: Mapping[str, Goods]) -> Iterator[Goods | None]:
    """An address says more than an id does. So an HTML page keeps its goods, unless it shows unrelated ones."""
    shown: list[Goods] = []
    for capture in captures:
        goods = capture.goods or by_heading.get(capture.heading)
        if goods and not capture.is_record:
            goods = next((earlier for earlier in shown if _is_related(earlier, goods)), goods)
            shown += [] if goods in shown else [goods]
        yield goods


@lru_cache(maxsize=64)
def _feed_name(path: str) -> str:
    return without_dates(path.rpartition("/")[2])


def _is_related(one: Goods, other: Goods) -> bool:
    if one.gtin and other.gtin:
        return one.gtin == other.gtin
    words, other_words = set(one.title.split()), set(other.title.split())
    return len(words & other_words) >= RELATED_WORDS * min(len(words), len(other_words))


def _marked_goods(page: Page) -> Goods | None:
    stated = [value for value in page.markup.values if not value.additional]
    title = next((value.text for value in stated if value.name == "name"), "")
    gtin = next(filter(None, (long_gtin(value.text) for value in stated if value.name.startswith("gtin"))), "")
    return goods_in_title(title, gtin) if title else None
