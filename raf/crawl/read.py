"""A shard's files, read as captures. Whatever gives no page is a `Skip`, and the reading goes on."""

import errno
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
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
from raf.crawl.files import File, Root
from raf.crawl.formats import Format, check_name, format_of, looks_like_feed
from raf.crawl.limits import MAX_WRAPPERS, read_page
from raf.crawl.listing import ListedFile, archive_members, list_files
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.crawl.samples import SAMPLE_RECORDS
from raf.crawl.shards import LATER_WARCS, Shard, is_warc_file, plan_shards
from raf.crawl.shared_folders import shops_in_shared_folders
from raf.crawl.streams import DAMAGE, Allowance, decompressor, seekable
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


def name_shops(shards: Sequence[Shard], files: Sequence[ListedFile] | None = None) -> list[Shard]:
    """One crawl's shards, which now know the shops that share a folder. `files` spares listing them again."""
    feeds = [listed for listed in (list_files(shards) if files is None else files) if listed.is_feed]
    if not (shops := shops_in_shared_folders(feeds, read_tops)):
        return list(shards)
    by_file = defaultdict(set)
    for feed in feeds:
        by_file[feed.file].update(shops.intersection(feed.entry.possible_feed_sites))
    return [shard.with_shops({shop for file, _ in shard.parts for shop in by_file.get(file, ())}) for shard in shards]


def read_tops(files: Iterable[ListedFile]) -> Iterator[tuple[ListedFile, list[Capture]]]:
    """The first captures of each file, without those that name their own site. An archive is gone through once."""
    by_file = defaultdict[tuple[Root, File], dict[str, ListedFile]](dict)
    for listed in files:
        by_file[listed.root, listed.file][listed.entry.where] = listed
    for (root, file), wanted in by_file.items():
        own, reader = root.entry(file), _FileReader(file.size, ())
        is_archive = own.where not in wanted
        members = archive_members(root, file, own) if is_archive else [(own, partial(root.open, file, whole=True))]
        for member, open_member in members:
            if member.where in wanted:
                listed = wanted.pop(member.where)
                with root.reporting_faults(member):
                    captures = (found for found in reader.read(listed.entry, open_member) if isinstance(found, Capture))
                    top = list(islice(captures, SAMPLE_RECORDS))
                yield listed, [capture for capture in top if capture.site == listed.site]
            if not wanted:
                break


def read_shard(shard: Shard, default_site: str = "") -> Iterator[Capture | Skip]:
    """Raises `RafError` where trying again may help, as after a lost connection, so that no page is lost to it."""
    rules = shard.column_rules
    warcs = [*(file for file, _ in shard.parts if is_warc_file(file)), *shard.later_warcs]
    for file, span in shard.parts:
        entry = shard.root.entry(file, span, rules)
        entry = replace(entry, default_site=default_site, shops=shard.shops, owners=shard.owners)
        later = [warc for warc in warcs if warc.path > file.path][:LATER_WARCS] if is_warc_file(file) else []
        reader = _FileReader(file.size, [partial(shard.root.open, warc, whole=True) for warc in later])
        with shard.root.reporting_faults(entry):
            yield from reader.read(entry, partial(shard.root.open, file, whole=span == WHOLE))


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
