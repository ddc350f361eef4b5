"""Telling a folder of several shops' feeds, as `kitchen/alder.csv` is in, from one shop's: `alder/kettles.csv`.

The paths look alike, so the records decide. A shop divides its goods among its feeds, or repeats them under its own
numbers. Rival shops offer the same goods, each under numbers of its own.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from raf.crawl.entry import CrawlEntry
from raf.crawl.model import Capture, Skip
from raf.values.goods import Goods, same_goods
from raf.values.tokens import has_digit

SAMPLE_FEEDS = 8
SAMPLE_RECORDS = 2_000
RIVAL_SHARE = 0.1
"""Of the smaller feed. One shop's feeds may have a few goods with equal titles."""
RIVAL_SHARE_OF_TOPS = 0.02
"""The tops of two large feeds share few goods, however many the feeds do."""
FEWEST_RIVALS = 2
"""A shop may be crawled into one file for each offer, and list an offer twice."""
SHORTEST_OWN_ID = 4
"""Any two shops may count their rows from 1."""

ReadFeed = Callable[[], Iterable[Capture | Skip]]


class _Record(NamedTuple):
    goods: Goods
    """Only what other shops would say too."""
    own_number: str


def shops_in_shared_folders(files: Iterable[tuple[CrawlEntry, ReadFeed]]) -> set[str]:
    """The names that stand for a site, although that of a folder above them could."""
    folders: defaultdict[str, dict[str, ReadFeed]] = defaultdict(dict)
    for entry, read in files:
        if len(names := entry.possible_feed_sites) > 1 and not names[1].isdigit():
            folders[names[0]].setdefault(names[1], read)
    shops: set[str] = set()
    for folder, feeds in folders.items():
        samples = [_sample(read, folder) for read in islice(feeds.values(), SAMPLE_FEEDS)] if len(feeds) > 1 else []
        if any(_are_rivals(one, other) for one, other in combinations(samples, 2)):
            shops.update(feeds)
    return shops


def _sample(read: ReadFeed, site: str) -> list[_Record]:
    """Without the records that name their own site."""
    captures = (found for found in read() if isinstance(found, Capture))
    return [
        _Record(Goods(goods.gtin, title=goods.title), goods.sku or _own_id(capture, goods))
        for capture in islice(captures, SAMPLE_RECORDS)
        if (goods := capture.goods) and capture.site == site
    ]


def _own_id(capture: Capture, goods: Goods) -> str:
    is_own = len(capture.key) >= SHORTEST_OWN_ID and capture.key not in (goods.gtin, goods.digest)
    return capture.key if is_own else ""


def _are_rivals(one: Sequence[_Record], other: Sequence[_Record]) -> bool:
    by_clue = {clue: record for record in other for clue in _clues(record.goods)}
    rival = repeated = 0
    for record in one:
        alike = (by_clue[clue] for clue in _clues(record.goods) if clue in by_clue)
        if same := [found for found in alike if same_goods(record.goods, found.goods)]:
            is_repeated = bool(record.own_number) and any(found.own_number == record.own_number for found in same)
            rival, repeated = rival + (not is_repeated), repeated + is_repeated
    share = RIVAL_SHARE_OF_TOPS if SAMPLE_RECORDS in (len(one), len(other)) else RIVAL_SHARE
    return rival > repeated and rival >= max(FEWEST_RIVALS, share * min(len(one), len(other)))


def _clues(goods: Goods) -> Iterator[str]:
    return filter(None, (goods.gtin, goods.title, *filter(has_digit, goods.title.split())))
