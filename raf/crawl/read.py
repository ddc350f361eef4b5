"""A shard's files, read as captures. Whatever gives no page is a `Skip`, and the reading goes on."""

import errno
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO

from msgspec.structs import replace

from raf.crawl import reasons
from raf.crawl.archives import Member, tar_members, zip_members
from raf.crawl.captures import SNIFF_BYTES, file_capture
from raf.crawl.entry import WHOLE, CrawlEntry
from raf.crawl.feeds.column_rules import ColumnRule
from raf.crawl.feeds.json_feed import read_json, read_json_lines
from raf.crawl.feeds.table_feed import read_csv_feed, read_workbook_feed
from raf.crawl.feeds.xml_feed import read_xml_feed
from raf.crawl.formats import Format, check_name, format_of, looks_like_feed
from raf.crawl.limits import MAX_WRAPPERS, read_page
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.crawl.shards import LATER_WARCS, Shard, is_feed_file, is_warc_file, plan_shards
from raf.crawl.shared_folders import ReadFeed, shops_in_shared_folders
from raf.crawl.streams import DAMAGE, Allowance, decompressor, seekable
from raf.errors import RafError
from raf.tabular.streams import peek

_LASTING_ERRORS = (errno.ENOENT, errno.EACCES, errno.EPERM, errno.ELOOP, errno.EISDIR, errno.EINVAL)
"""Of a local file. Mending it changes its stamp, so that it is read again."""

Opener = Callable[[], IO[bytes]]


def read_crawl(
    crawl: str | os.PathLike[str], columns: Sequence[ColumnRule] = (), default_site: str = ""
) -> Iterator[Capture | Skip]:
    """All of a crawl, or of one feed of any format, in this process."""
    for shard in name_shops(plan_shards(crawl, columns=columns)):
        yield from read_shard(shard, default_site)


def name_shops(shards: Sequence[Shard]) -> list[Shard]:
    """One crawl's shards, which now know the shops that share a folder. It reads the tops of some feeds."""
    if not (shops := shops_in_shared_folders(feed for shard in shards for feed in _feeds(shard))):
        return list(shards)
    names = ({name for entry, _ in _feeds(shard) for name in entry.possible_feed_sites} for shard in shards)
    return [shard.with_shops(shops & own) for shard, own in zip(shards, names, strict=True)]


def _feeds(shard: Shard) -> Iterator[tuple[CrawlEntry, ReadFeed]]:
    for file, _ in shard.parts:
        if is_feed_file(file):
            yield shard.root.entry(file), partial(read_shard, replace(shard, parts=((file, WHOLE),)))


def read_shard(shard: Shard, default_site: str = "") -> Iterator[Capture | Skip]:
    """Raises `RafError` where trying again may help, as after a lost connection, so that no page is lost to it."""
    rules = shard.column_rules
    warcs = [*(file for file, _ in shard.parts if is_warc_file(file)), *shard.later_warcs]
    for file, span in shard.parts:
        entry = replace(shard.root.entry(file, span, rules), default_site=default_site, shops=shard.shops)
        later = [warc for warc in warcs if warc.path > file.path][:LATER_WARCS] if is_warc_file(file) else []
        reader = _FileReader(file.size, [partial(shard.root.open, warc, whole=True) for warc in later])
        try:
            yield from reader.read(entry, partial(shard.root.open, file, whole=span == WHOLE))
        except shard.root.faults as error:
            raise RafError(f"Cannot read {entry.where}: {shard.root.explain(error)}.") from error


class _FileReader:
    """Reads one file of a crawl, with all that is packed in it."""

    def __init__(self, size: int, later_warcs: Sequence[Opener]) -> None:
        self._allowance, self._later_warcs = Allowance(size), later_warcs

    def read(self, entry: CrawlEntry, open_file: Opener) -> Iterator[Capture | Skip]:
        try:
            check_name(entry)
            with open_file() as stream:
                yield from self._stream(stream, entry)
        except Refused as refusal:
            yield refusal.at(entry.where)
        except DAMAGE as error:
            yield Refused(reasons.DAMAGED, str(error)).at(entry.where)
        except OSError as error:
            if error.errno not in _LASTING_ERRORS:
                raise
            yield Refused(reasons.UNREADABLE, error.strerror or "").at(entry.where)

    def _stream(self, stream: IO[bytes], entry: CrawlEntry) -> Iterator[Capture | Skip]:
        if entry.wrappers > MAX_WRAPPERS:
            raise Refused(reasons.TOO_DEEP, f"inside more than {MAX_WRAPPERS} archives and compressions")
        head, stream = peek(stream, SNIFF_BYTES)
        try:
            yield from self._by_format(stream, head, entry)
        except Refused as refusal:
            if refusal.reason == reasons.NOT_A_PAGE and looks_like_feed(entry, head):
                cause = refusal.detail or "RAF does not know its format"
                raise Refused(reasons.UNREAD_FEED, f"{cause}. If it is a feed, save it as CSV or JSON Lines") from None
            raise

    def _by_format(self, stream: IO[bytes], head: bytes, entry: CrawlEntry) -> Iterator[Capture | Skip]:
        match found := format_of(entry, head):
            case Format.HTML:
                yield file_capture(entry, read_page(stream)).at(entry.where)
            case Format.JSON_LINES:
                yield from read_json_lines(stream, entry)
            case Format.JSON:
                yield from read_json(stream, entry)
            case Format.CSV:
                yield from read_csv_feed(stream, entry)
            case Format.XML:
                yield from read_xml_feed(stream, entry)
            case Format.TAR:
                yield from self._members(tar_members(stream, entry))
            case Format.COMPRESSED if decompress := decompressor(head):
                content = self._allowance.meter(decompress(stream))
                yield from self._stream(content, replace(entry, wrappers=entry.wrappers + 1))
            case _:
                with seekable(stream) as file:
                    yield from self._seekable(file, found, entry)

    def _seekable(self, file: IO[bytes], found: Format, entry: CrawlEntry) -> Iterator[Capture | Skip]:
        if found is Format.ZIP:
            return self._members(zip_members(file, entry, self._allowance))
        if found is Format.WORKBOOK:
            return read_workbook_feed(file, entry)
        # warcio and pyarrow take longer to import than a small crawl takes to read.
        if found is Format.PARQUET:
            from raf.crawl.feeds.parquet_feed import read_parquet

            return read_parquet(file, entry, self._allowance)
        from raf.crawl.warc import read_warc

        return read_warc(file, entry.where, entry.span, found is Format.WARC_GZ, self._later_warcs)

    def _members(self, members: Iterator[Member]) -> Iterator[Capture | Skip]:
        for entry, open_member in members:
            yield from self.read(entry, open_member)
