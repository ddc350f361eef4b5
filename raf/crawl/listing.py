"""The feeds of a crawl and some of its pages, also those inside archives, as they are known before it is read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from raf.crawl.archives import Member, tar_members, zip_members
from raf.crawl.captures import SNIFF_BYTES
from raf.crawl.entry import CrawlEntry
from raf.crawl.files import File, Root
from raf.crawl.formats import Format, check_name, format_of
from raf.crawl.reasons import Refused
from raf.crawl.shards import Shard
from raf.crawl.streams import DAMAGE, Allowance, decompressor, seekable
from raf.tabular.streams import peek

LISTED_PAGES = 50
"""Of each folder at the top of a shard or an archive."""
MEMBERS_WITHOUT_FEED = 1_000
"""A tar file is listed by reading it. After so many other files in a row it is taken for a crawl of pages."""

_is_feed = re.compile(r"(?i)\.(?:[ct]sv|txt|jsonl?|ndjson|jl|xml|xlsx|parquet)(?:\.(?:gz|bz2|xz|zst))?$").search
_is_page = re.compile(r"(?i)\.[sx]?html?(?:\.gz)?$").search
_is_archive = re.compile(r"(?i)\.(?:zip|tgz|tar(?:\.(?:gz|bz2|xz|zst))?)$").search


class ListedFile(NamedTuple):
    entry: CrawlEntry
    root: Root
    file: File
    """The file itself, or the archive that holds it."""

    @property
    def is_feed(self) -> bool:
        return not _is_page(self.entry.name)

    @property
    def site(self) -> str:
        """As its path gives it."""
        return self.entry.feed_site if self.is_feed else self.entry.page_site or self.entry.outer_site


def list_files(shards: Iterable[Shard]) -> list[ListedFile]:
    return [listed for shard in shards for listed in _with_few_pages(_in_shard(shard))]


def archive_members(root: Root, file: File, archive: CrawlEntry) -> Iterator[Member]:
    """Up to any damage. Reading the archive meets that too, and reports it."""
    allowance = Allowance(file.size)
    with root.reporting_faults(archive), suppress(Refused, *DAMAGE, PermissionError, FileNotFoundError):
        check_name(archive)
        with root.open(file, whole=True) as opened:
            head, stream = peek(opened, SNIFF_BYTES)
            if decompress := decompressor(head):
                head, stream = peek(allowance.meter(decompress(stream)), SNIFF_BYTES)
            match format_of(archive, head):
                case Format.TAR:
                    yield from tar_members(stream, archive)
                case Format.ZIP:
                    with seekable(stream) as whole:
                        yield from zip_members(whole, archive, allowance)


def _in_shard(shard: Shard) -> Iterator[ListedFile]:
    """A file that several shards read belongs to the first."""
    root, rules = shard.root, shard.column_rules
    for file in (file for file, span in shard.parts if not span.start):
        entry = root.entry(file, rules=rules)
        if _is_archive(entry.name):
            members = (member for member, _ in archive_members(root, file, entry))
            yield from (ListedFile(member, root, file) for member in _feeds_and_pages(members))
        elif _is_feed(entry.name) or _is_page(entry.name):
            yield ListedFile(entry, root, file)


def _feeds_and_pages(members: Iterable[CrawlEntry]) -> Iterator[CrawlEntry]:
    others = 0
    for entry in members:
        others = 0 if _is_feed(entry.name) else others + 1
        if others > MEMBERS_WITHOUT_FEED:
            return
        if not others or _is_page(entry.name):
            yield entry


def _with_few_pages(files: Iterable[ListedFile]) -> Iterator[ListedFile]:
    pages: Counter[tuple[str, ...]] = Counter()
    for listed in files:
        top = tuple(listed.entry.folders[:1])
        pages[top] += not listed.is_feed
        if listed.is_feed or pages[top] <= LISTED_PAGES:
            yield listed
