"""Finding, for a capture that an earlier parser named, the page that the same offer is today.

Sites, names and keys change between releases, and the files of an old crawl may be gone. So they are matched by what
they show: a row that was known by its number is found by its GTIN, SKU or title.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

from raf.crawl.dates import without_dates
from raf.crawl.urls import site_of
from raf.page.identity import Identity
from raf.values.goods import same_goods

T = TypeVar("T")

MOST_COMPARISONS = 50
"""Of pages that share one title. Past that the title tells nothing, and comparing them all would take hours."""

_ROW_NUMBER = re.compile(r".+\.\w+:\d+")
_ENDINGS = re.compile(r"(?:\.(?:gz|bz2|xz|zst|tgz|tar|zip|wacz|warc|jsonl?|ndjson|jl|csv|tsv|txt|parquet))+$")


class EarlierSites:
    """Sites that only an earlier parser knew. It may have called a site after any of its files, or their folders."""

    def __init__(self, sites: Iterable[str]) -> None:
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        for site in sites:
            self._by_name[_plain(site)].add(site)
            self._by_name[site_of(site) or _plain(site)].add(site)

    def of(self, site: str, paths: Iterable[str]) -> list[str]:
        """Those that may be the site whose files have these paths."""
        names = {_plain(_ENDINGS.sub("", step.lower())) for path in paths for step in path.split("/") if step}
        return sorted({old for name in (site.lower(), *names) for old in self._by_name.get(name, ())})


class Successors(Generic[T]):
    """Today's pages of one site, by whatever an older capture may share with them."""

    def __init__(self, pages: Iterable[tuple[Identity, T]]) -> None:
        self._by_clue: defaultdict[object, list[tuple[Identity, T]]] = defaultdict(list)
        for identity, page in pages:
            for clue in {*_addresses(identity), *_contents(identity)}:
                self._by_clue[clue].append((identity, page))

    def of(self, old: Identity) -> T | None:
        clues = _contents(old) if _ROW_NUMBER.fullmatch(old.key) else _addresses(old)
        for clue in clues:
            found = list(islice(self._by_clue.get(clue, ()), MOST_COMPARISONS))
            if agreeing := [(new, page) for new, page in found if _agree(old, new)]:
                return max(agreeing, key=lambda pair: (pair[0].checksum == old.checksum, pair[0].goods == old.goods))[1]
        return None


def _addresses(page: Identity) -> Iterator[object]:
    yield "key", page.key
    yield "name", page.name
    if page.url:
        yield "url", page.url
    if "/" in page.name:
        yield "path", tuple(filter(None, map(without_dates, page.name.split("/"))))


def _contents(page: Identity) -> Iterator[object]:
    """The most telling first."""
    yield "checksum", page.checksum
    if goods := page.goods:
        yield goods
        yield from ((part, value) for part in ("sku", "gtin", "title") if (value := getattr(goods, part)))


def _agree(old: Identity, new: Identity) -> bool:
    return old.checksum == new.checksum or is_same_offer(old, new)


def is_same_offer(old: Identity, new: Identity) -> bool:
    """Of two captures with one address."""
    return not (old.is_record and old.goods and new.goods) or same_goods(old.goods, new.goods)


def _plain(name: str) -> str:
    return without_dates(name).lower().removeprefix("www.")
