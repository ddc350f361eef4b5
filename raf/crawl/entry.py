"""A file of a crawl, and what its path says about its site."""

import re

from msgspec import Struct

from raf.crawl.urls import is_host

_FORMAT_ENDINGS = re.compile(
    r"(?:\.(?:gz|bz2|xz|zst|tgz|tar|zip|wacz|warc|jsonl?|ndjson|jl|csv|tsv|txt|parquet))+$", re.IGNORECASE
)
# Taken for a site, such a name would put the feeds of two shops into one, or the parts of one feed into many.
_NAMES_NO_SITE = re.compile(r"products?|items?|feed|export|data|catalog(?:ue)?|records|output|part-\d.*", re.IGNORECASE)
_COMPRESSION_ENDING = re.compile(r"\.(?:gz|bz2|xz|zst)$")


class Span(Struct, frozen=True, array_like=True):
    """The share of a file that one shard reads, counted in bytes, zip members or Parquet row groups.

    A record belongs to the span in which it starts.
    """

    start: int = 0
    stop: int = 1 << 62


WHOLE = Span()


class Entry(Struct, frozen=True):
    """A file in a folder or in an archive."""

    name: str
    """Its path from the crawl's root. A member of an archive is named as if it had been unpacked in place."""
    where: str
    """How a message points to it."""
    container: str
    """The name of the crawl's folder, or the stem of the archive that holds it."""
    span: Span = WHOLE
    wrappers: int = 0
    """The archives and compressions that were opened to reach it."""
    is_crawl: bool = False
    """The user gave this very file as the crawl."""
    full_name: str = ""
    """With the archive's name in it, where `name` alone could be that of a file in another archive."""

    @property
    def page_name(self) -> str:
        return self.full_name or self.name

    @property
    def folders(self) -> list[str]:
        return self.name.split("/")[:-1]

    @property
    def stem(self) -> str:
        return _FORMAT_ENDINGS.sub("", self.name.rpartition("/")[2])

    @property
    def ending(self) -> str:
        """In lower case, with its dot, and before any ending of a compression."""
        _, dot, ending = _COMPRESSION_ENDING.sub("", self.name.rpartition("/")[2].lower()).rpartition(".")
        return dot and dot + ending

    @property
    def page_site(self) -> str:
        """The site of an HTML file, or nothing if its path does not say."""
        return _site([*self.folders, self.container], self.folders)

    @property
    def feed_site(self) -> str:
        """The site of a feed's records that name none."""
        own = [] if _NAMES_NO_SITE.fullmatch(self.stem) else [self.stem]
        return _site([*self.folders, *own, self.container], [*self.folders, *own, self.container])


def _site(names: list[str], fallbacks: list[str]) -> str:
    """The first name that is a host's, so that folders by date or category above the sites do no harm."""
    if host := next(filter(is_host, names), ""):
        return host.lower().removeprefix("www.")
    return next(iter(fallbacks), "")
