"""A file of a crawl, and what its path says about its site and its date."""

import re
from datetime import datetime

from msgspec import Struct

from raf.crawl.dates import date_in_name, join_date_folders, without_dates
from raf.crawl.feeds.column_rules import ColumnRule
from raf.crawl.sites import first_site, host_among, names_a_time, site_in_name, site_of_folders
from raf.crawl.urls import is_host

_FORMAT_ENDINGS = re.compile(
    r"(?:\.(?:gz|bz2|xz|zst|tgz|tar|zip|wacz|warc|jsonl?|ndjson|jl|[ctp]sv|tab|txt|dat|parquet|xml|rss|atom|yml|xls[xm]?"
    r"|php|aspx?))+$",
    re.IGNORECASE,
)
_COMPRESSION_ENDING = re.compile(r"\.(?:gz|bz2|xz|zst)$")

FOLDERS_ABOVE = 4
"""How far up a site's name is looked for, as in `alder/feeds/2024-05-01/export/products.csv`."""

Folder = tuple[str, ...]
"""Those names in a folder's path that could be a shop's, the outermost first."""
Owners = tuple[tuple[Folder, str], ...]
"""Folders that are one shop's, whatever their files are called, each with its site."""


class FileSpan(Struct, frozen=True, array_like=True):
    """The share of a file that one shard reads, counted in bytes, zip members or Parquet row groups.

    A record belongs to the span in which it starts.
    """

    start: int = 0
    stop: int = 1 << 62


WHOLE = FileSpan()


class CrawlEntry(Struct, frozen=True):
    """A file in a folder or in an archive."""

    name: str
    """Its path from the crawl's root. A member of an archive is named as if it had been unpacked in place."""
    where: str
    """How a message points to it."""
    container: str
    """The name of the crawl's folder, or the stem of the archive that holds it."""
    span: FileSpan = WHOLE
    wrappers: int = 0
    """The archives and compressions that were opened to reach it."""
    is_crawl: bool = False
    """The user gave this very file as the crawl."""
    full_name: str = ""
    """With the archive's name in it, where `name` alone could be that of a file in another archive."""
    above: tuple[str, ...] = ()
    """The folders that hold the container, the nearest first."""
    server: str = ""
    """The host or the bucket of a remote crawl. It may hold the files of many shops."""
    shop_query: str = ""
    """What chooses the shop in a feed's URL, such as `?shop=2`."""
    column_rules: tuple[ColumnRule, ...] = ()
    shops: frozenset[str] = frozenset()
    """Names that are known to be sites. A feed with one of them is not its folder's."""
    default_site: str = ""
    """Where the caller knows it, the site of all records that name none."""
    owners: Owners = ()

    @property
    def page_name(self) -> str:
        return self.full_name or self.name

    @property
    def folders(self) -> list[str]:
        return self.name.split("/")[:-1]

    @property
    def file_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return _FORMAT_ENDINGS.sub("", self.file_name)

    @property
    def ending(self) -> str:
        """In lower case, with its dot, and before any ending of a compression."""
        _, dot, ending = _COMPRESSION_ENDING.sub("", self.file_name.lower()).rpartition(".")
        return dot and dot + ending

    @property
    def page_site(self) -> str:
        """The site of an HTML file, or nothing if its path does not say."""
        folders = join_date_folders(self.folders)
        return host_among([*folders, self.container]) or site_of_folders(folders)

    @property
    def outer_site(self) -> str:
        """The site of a file whose own path names none."""
        return self._holder or site_in_name(self.server) or without_dates(self.container) or "crawl"

    @property
    def _holder(self) -> str:
        """`alder.example/2024-05-01/kettles.csv` is alder's, also where the crawl is the dated folder."""
        return first_site([self.container, *self.above[:FOLDERS_ABOVE]])

    @property
    def feed_site(self) -> str:
        """The site of a feed's records that name none."""
        outer, *inner = self.possible_feed_sites
        return self.owner_of((inner[0] if inner and inner[0] in self.shops else outer) + self.shop_query)

    def owner_of(self, site: str) -> str:
        """The site that the path gives, unless the folder above that name is a shop."""
        return dict(self.owners).get(folder_of(self.where, site) or (), site) if self.owners else site

    @property
    def possible_feed_sites(self) -> list[str]:
        """The outermost first. A host's name leaves no doubt."""
        names = [*join_date_folders(self.folders), self.stem]
        if host := host_among([*names, self._holder]):
            return [host]
        sites = list(dict.fromkeys(filter(None, map(site_in_name, names))))
        # `kitchen/alder.zip` with `products.csv` in it is as `kitchen/alder.csv`.
        if len(sites) == 1 and self.full_name and not site_in_name(self.stem):
            sites += {site_in_name(self.container)} - {"", *sites}
        return sites or [self.outer_site]

    @property
    def feed_date(self) -> datetime | None:
        return _first_date([self.stem, *reversed(join_date_folders(self.folders)), self.container])

    def page_key_and_date(self) -> tuple[str, datetime | None]:
        """Of an HTML file. Snapshots in dated folders are captures of one page, and so is a mirror of its URL."""
        *folders, file = self.page_name.split("/")
        folders = join_date_folders(folders)
        # Further below the site's folder, what looks like a date belongs to the page's address.
        site_at = next((at for at, name in enumerate(folders) if site_in_name(name) == self.page_site), -1)
        dated = site_at + (2 if "-" in "".join(folders[site_at + 1 : site_at + 2]) else 1) if site_at >= 0 else 1
        lasting = [without_dates(name) if date_in_name(name) else name for name in folders[:dated]]
        if is_host(self.container) and not any(map(is_host, lasting)):
            lasting.insert(0, self.container)
        lasting = [name.lower().removeprefix("www.") if is_host(name) else name for name in lasting if name]
        return "/".join([*lasting, *folders[dated:], file]), _first_date([*reversed(folders[:dated]), self.container])


def folder_of(path: str, site: str) -> Folder | None:
    """What lies above the file or folder that is named after the site, if any is.

    >>> folder_of("/data/alder/2024-05-01/kettles.csv", "kettles"), folder_of("/data/spring/alder.csv", "alder")
    (('alder',), ())
    """
    steps = join_date_folders(path.partition("?")[0].split("://")[-1].split("/"))
    names = [site_in_name(_FORMAT_ENDINGS.sub("", step)) for step in steps]
    if site not in names:
        return None
    above = names[: len(names) - names[::-1].index(site)]
    return tuple(name for name in above if name not in ("", site) and not names_a_time(name))


def _first_date(names: list[str]) -> datetime | None:
    return next(filter(None, map(date_in_name, names)), None)
