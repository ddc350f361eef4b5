"""What reading a crawl yields."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from raf.values.goods import Goods
from raf.values.roles import StatedRoles


class Capture(Struct, frozen=True):
    """One page as it was crawled once, not yet parsed."""

    site: str
    key: str
    """Equal for all captures of one page of the site: the canonical URL, or else the name."""
    name: str
    url: str
    captured: datetime | None
    """In UTC, where the entry itself says when, as a WARC record does."""
    digest: bytes
    """Of the content. A capture with the key and digest of a stored one needs no parse."""
    content: str | Mapping[str, object]
    """HTML text, or a record's fields without those that identify it."""
    where: str = ""
    """As for a `Skip`, in case the parser refuses it."""
    roles: StatedRoles = ()
    goods: Goods | None = None
    """What a record offers. It tells apart the records that share a key."""
    feed: str = ""
    """The file that holds a record."""
    columns: tuple[tuple[str, str], ...] = ()
    """The path and the role of each column of that file that has one."""
    declared_url: str = ""
    """The address that an HTML file gives as its own, where its path names no host."""

    def at(self, where: str) -> "Capture":
        return replace(self, where=where)


class Skip(Struct, frozen=True):
    """An entry of a crawl that gave no page."""

    reason: str
    """One of a few fixed phrases, by which skips are counted."""
    where: str
    """The file, with the line, offset or URL inside it."""
    detail: str = ""
    site: str = ""
    key: str = ""
    captured: datetime | None = None
    status: int = 0
    """These four say which page was asked for, when, and what the server answered, where the entry tells."""
    same_as: datetime | None = None
    """Of a revisit: the time of the capture whose content the page had again, if the record says."""

    @property
    def is_gone(self) -> bool:
        return bool(self.key) and self.status in (404, 410)
