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
from raf.crawl.entry import WHOLE, Entry
from raf.crawl.feeds.column_rules import ColumnRule
from raf.crawl.feeds.json_feed import read_json, read_json_lines
from raf.crawl.feeds.table_feed import read_csv_feed, read_workbook_feed
from raf.crawl.feeds.xml_feed import read_xml_feed
from raf.crawl.formats import Format, check_name, format_of, looks_like_feed
from raf.crawl.limits import MAX_WRAPPERS, read_page
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.crawl.shards import Shard, plan_shards
from raf.crawl.streams import DAMAGE, Allowance, decompressor, seekable
from raf.errors import RafError
from raf.tabular.streams import peek

_LASTING_ERRORS = (errno.ENOENT, errno.EACCES, errno.EPERM, errno.ELOOP, errno.EISDIR, errno.EINVAL)


def read_crawl(crawl: str | os.PathLike[str], columns: Sequence[ColumnRule] = ()) -> Iterator[Capture | Skip]:
    """All of a crawl, or of one feed of any format, in this process."""
    for shard in plan_shards(crawl, columns=columns):
        yield from read_shard(shard)


def read_shard(shard: Shard) -> Iterator[Capture | Skip]:
    """Raises `RafError` where trying again may help, as after a lost connection, so that no page is lost to it."""
    rules = shard.column_rules
    for file, span in shard.parts:
        entry = shard.root.entry(file, span, rules)
        try:
            yield from _read_file(entry, partial(shard.root.open, file, whole=span == WHOLE), Allowance(file.size))
        except shard.root.faults as error:
            raise RafError(f"Cannot read {entry.where}: {shard.root.explain(error)}.") from error


def _read_file(entry: Entry, open_file: Callable[[], IO[bytes]], allowance: Allowance) -> Iterator[Capture | Skip]:
    try:
        check_name(entry)
        with open_file() as stream:
            yield from _read_stream(stream, entry, allowance)
    except Refused as refusal:
        yield refusal.at(entry.where)
    except DAMAGE as error:
        yield Refused(reasons.DAMAGED, str(error)).at(entry.where)
    except OSError as error:
        if error.errno not in _LASTING_ERRORS:
            raise
        yield Refused(reasons.UNREADABLE, error.strerror or "").at(entry.where)


def _read_stream(stream: IO[bytes], entry: Entry, allowance: Allowance) -> Iterator[Capture | Skip]:
    if entry.wrappers > MAX_WRAPPERS:
        raise Refused(reasons.TOO_DEEP, f"inside more than {MAX_WRAPPERS} archives and compressions")
    head, stream = peek(stream, SNIFF_BYTES)
    try:
        yield from _read_format(stream, head, entry, allowance)
    except Refused as refusal:
        if refusal.reason == reasons.NOT_A_PAGE and looks_like_feed(entry, head):
            cause = refusal.detail or "RAF does not know its format"
            raise Refused(reasons.UNREAD_FEED, f"{cause}. If it is a feed, save it as CSV or JSON Lines") from None
        raise


def _read_format(stream: IO[bytes], head: bytes, entry: Entry, allowance: Allowance) -> Iterator[Capture | Skip]:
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
            yield from _read_members(tar_members(stream, entry), allowance)
        case Format.COMPRESSED if decompress := decompressor(head):
            content = allowance.meter(decompress(stream))
            yield from _read_stream(content, replace(entry, wrappers=entry.wrappers + 1), allowance)
        case _:
            with seekable(stream) as file:
                yield from _read_seekable(file, found, entry, allowance)


def _read_seekable(file: IO[bytes], found: Format, entry: Entry, allowance: Allowance) -> Iterator[Capture | Skip]:
    if found is Format.ZIP:
        return _read_members(zip_members(file, entry, allowance), allowance)
    if found is Format.WORKBOOK:
        return read_workbook_feed(file, entry)
    # warcio and pyarrow take longer to import than a small crawl takes to read.
    if found is Format.PARQUET:
        from raf.crawl.feeds.parquet_feed import read_parquet

        return read_parquet(file, entry, allowance)
    from raf.crawl.warc import read_warc

    return read_warc(file, entry, gzipped=found is Format.WARC_GZ)


def _read_members(members: Iterator[Member], allowance: Allowance) -> Iterator[Capture | Skip]:
    for entry, open_member in members:
        yield from _read_file(entry, open_member, allowance)
