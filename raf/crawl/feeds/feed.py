"""The records of a feed of any format, to captures. Its first records show what its columns are."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from raf.crawl.entry import WHOLE, CrawlEntry, FileSpan
from raf.crawl.feeds.column_rules import column_key, roles_by_column
from raf.crawl.feeds.column_values import roles_by_values
from raf.crawl.feeds.fields import Record, flatten
from raf.crawl.feeds.record import Feed, Fields, record_capture
from raf.crawl.feeds.variants import split_variants
from raf.crawl.limits import MEBIBYTE
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.crawl.streams import DAMAGE
from raf.values.roles import Role, field_roles

SAMPLE_RECORDS = 200
SAMPLE_CHARACTERS = 4 * MEBIBYTE
"""Enough to tell what a column holds, and little to read again for each shard of a large feed."""


class FeedRow(NamedTuple):
    where: str
    record: Record


Rows = Iterator[FeedRow | Skip]


def read_feed(
    rows_in: Callable[[FileSpan], Rows], entry: CrawlEntry, is_table: bool = False
) -> Iterator[Capture | Skip]:
    """In a table of several shops, a row with no site is a note, which must not become a site of its own."""
    site = entry.feed_site
    feed = Feed(entry.where, site, entry.feed_date, roles_by_column(entry.column_rules, entry.where, site))
    rest = _offers(rows_in(WHOLE), feed)
    top, fault = _top(rest)
    feed = _learn(feed, [row.record for row in top if isinstance(row, FeedRow)], is_table)
    feed = replace(feed, site=entry.default_site or feed.site)
    for row in chain(top, rest) if entry.span == WHOLE else _offers(rows_in(entry.span), feed):
        yield row if isinstance(row, Skip) else record_capture(row.record, feed, row.where)
    if fault and entry.span == WHOLE:
        raise fault


def _offers(rows: Rows, feed: Feed) -> Rows:
    for row in rows:
        if isinstance(row, Skip):
            yield row
        else:
            yield from (FeedRow(row.where, record) for record in split_variants(row.record, feed))


def _top(rows: Rows) -> tuple[list[FeedRow | Skip], Exception | None]:
    """The first rows, and what stopped the reading among them. The rows before a damaged place still count."""
    top: list[FeedRow | Skip] = []
    size = 0
    try:
        for row in rows:
            top.append(row)
            size += 0 if isinstance(row, Skip) else sum(len(text) for text in row.record.values() if type(text) is str)
            if len(top) == SAMPLE_RECORDS or size > SAMPLE_CHARACTERS:
                break
    except (Refused, *DAMAGE) as fault:
        return top, fault
    return top, None


def _learn(feed: Feed, sample: list[Record], is_table: bool) -> Feed:
    values = list(map(flatten, sample))
    columns = dict.fromkeys(chain.from_iterable(values), "")
    named = field_roles(tuple(columns), feed.roles_of(columns))
    found = {} if Role.HTML in named else roles_by_values(values, named)
    feed = replace(feed, stated={column_key(path): role.value for path, role in found.items()} | dict(feed.stated))
    roles = field_roles(tuple(columns), stated := feed.roles_of(columns))
    chosen = {paths[0]: role.value for role, paths in roles.items()} | dict(stated)
    sites = Counter(Fields(record, feed).site for record in sample)
    return replace(
        feed,
        site=_usual_site(sites, "" if is_table else feed.site) if 2 * sites[""] < sites.total() else feed.site,
        columns=tuple((path, chosen[path]) for path in columns if path in chosen),
    )


def _usual_site(sites: Counter[str], otherwise: str) -> str:
    named = [site for site in sites if site]
    return named[0] if len(named) == 1 else otherwise
