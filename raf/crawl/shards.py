"""A crawl, cut into shards: units of ingest that any process can read, in any order."""

import hashlib
import os
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from raf.crawl.archives import tar_member_offsets, zip_member_sizes
from raf.crawl.captures import SNIFF_BYTES
from raf.crawl.entry import WHOLE, CrawlEntry, FileSpan, Owners
from raf.crawl.feeds.column_rules import ColumnRule
from raf.crawl.feeds.json_feed import has_records_by_line
from raf.crawl.files import File, Root
from raf.crawl.formats import Format, check_name, format_of
from raf.crawl.limits import MEBIBYTE
from raf.crawl.reasons import Refused
from raf.crawl.streams import DAMAGE
from raf.tabular.streams import peek

SHARD_BYTES = 16 * MEBIBYTE
"""Content for about a second of parsing: little to redo after a crash, and much against the cost of a commit."""
COMPRESSION_RATIO = 5
"""What compressed pages are taken to expand by."""
LEAST_FILE_BYTES = 8192
"""Opening a file costs about as much as parsing this many bytes."""
LATER_WARCS = 2
"""A page is far smaller than a WARC file, so its segments lie in few."""
MAX_ZIP_SHARDS = 64
"""Every shard of a zip file reads its whole table of contents."""

_PACKED_ENDINGS = (b".gz", b".tgz", b".bz2", b".xz", b".zst", b".zip", b".wacz", b".parquet", b".xlsx")
_PAGE_ENDINGS = (b".html", b".htm", b".html.gz", b".warc", b".warc.gz", b".wacz")

Part = tuple[File, FileSpan]


class Shard(Struct, frozen=True):
    """Several small files, or a span of a large one. A compressed feed or tar file is one shard, however large."""

    key: str
    """The same each time that an unchanged crawl is planned, and distinct between crawls."""
    fingerprint: str
    """Changes when the bytes may have."""
    root: Root
    parts: tuple[Part, ...]
    options: str = ""
    """What changes how the bytes are read: the user's rules for columns, as JSON."""
    later_warcs: tuple[File, ...] = ()
    """The WARC files that follow those of the shard. A record may go on in them."""
    shops: frozenset[str] = frozenset()
    """The shops whose feeds lie in one folder, by the names in their paths."""
    owners: Owners = ()
    """The folders that are a shop each, since their files have the same names."""

    def with_shops(self, shops: Collection[str]) -> "Shard":
        if not shops:
            return self
        return replace(self, shops=frozenset(shops), fingerprint=_digest((self.fingerprint, sorted(shops))))

    @property
    def column_rules(self) -> tuple[ColumnRule, ...]:
        return msgspec.json.decode(self.options or "[]", type=tuple[ColumnRule, ...])


def plan_shards(
    crawl: str | os.PathLike[str],
    exclude: Path | None = None,
    size: int = SHARD_BYTES,
    columns: Sequence[ColumnRule] = (),
) -> list[Shard]:
    """The shards of a folder, a file or an fsspec URL, in order of path. `exclude` is a folder that is not entered."""
    root = Root.of(crawl)
    options = msgspec.json.encode(columns).decode() if columns else ""
    files = root.files(exclude)
    warcs = list(filter(is_warc_file, files))
    return [_shard(root, parts, options, warcs) for parts in _pack(root, files, size)]


def is_warc_file(file: File) -> bool:
    return file.path.lower().endswith((b".warc", b".warc.gz"))


def _shard(root: Root, parts: list[Part], options: str, warcs: list[File]) -> Shard:
    file, span = parts[0]
    key, first = (
        _digest((root.shown, file.path, span.start)),
        bisect_right(warcs, parts[-1][0].path, key=lambda warc: warc.path),
    )
    later = warcs[first : first + LATER_WARCS] if any(is_warc_file(file) for file, _ in parts) else []
    return Shard(key, _digest(parts), root, tuple(parts), options if _may_hold_feeds(parts) else "", tuple(later))


def _may_hold_feeds(parts: list[Part]) -> bool:
    """Other shards need not be read again when the rules for columns change."""
    return not all(file.path.lower().endswith(_PAGE_ENDINGS) for file, _ in parts)


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value)).hexdigest()[:32]


def _pack(root: Root, files: list[File], size: int) -> Iterator[list[Part]]:
    parts: list[Part] = []
    load = 0
    for file in files:
        packed = (file.path or os.fsencode(root.shown)).lower().endswith(_PACKED_ENDINGS)
        weight = max(LEAST_FILE_BYTES, file.size * (COMPRESSION_RATIO if packed else 1))
        # A cut between two sites keeps the shards of the second as they are when the first one grows.
        if parts and (load + weight > size or (load > size // 2 and _top(file) != _top(parts[-1][0]))):
            yield parts
            parts, load = [], 0
        if weight > size:
            yield from ([(file, span)] for span in _spans(root, file, size))
        else:
            parts.append((file, WHOLE))
            load += weight
    if parts:
        yield parts


def _top(file: File) -> bytes:
    return file.path.rpartition(b"/")[0].partition(b"/")[0]


def _spans(root: Root, file: File, size: int) -> list[FileSpan]:
    entry = root.entry(file)
    cuts = []
    # Reading the file meets the same fault, and reports it.
    with suppress(Refused, *root.faults, *DAMAGE):
        check_name(entry)
        with root.open(file) as stream:
            stream.seek(file.size - 1)  # Fails here, or in the read, where a server gives no ranges.
            stream.read(1)
            stream.seek(0)
            cuts = list(_cuts(stream, entry, file.size, size))
    return [FileSpan(start, stop) for start, stop in pairwise([0, *cuts, WHOLE.stop])]


def _cuts(stream: IO[bytes], entry: CrawlEntry, file_size: int, size: int) -> Iterable[int]:
    """Where the spans of a large file start, but for the first."""
    match format_of(entry, peek(stream, SNIFF_BYTES)[0]):
        case Format.WARC:
            return range(size, file_size, size)
        case Format.WARC_GZ:
            return range(size // COMPRESSION_RATIO, file_size, size // COMPRESSION_RATIO)
        case Format.JSON_LINES if has_records_by_line(stream):
            return range(size, file_size, size)
        case Format.TAR:
            return _every(size, ((offset, offset) for offset in tar_member_offsets(stream)))
        case Format.ZIP:
            sizes = [max(member, LEAST_FILE_BYTES) for member in zip_member_sizes(stream)]
            return _by_size(sizes, max(size, sum(sizes) // MAX_ZIP_SHARDS))
        case Format.PARQUET:
            from raf.crawl.feeds.parquet_feed import row_group_sizes

            return _by_size(row_group_sizes(stream), size)
        case _:
            return ()


def _by_size(sizes: list[int], size: int) -> Iterator[int]:
    return _every(size, enumerate(accumulate(sizes[:-1], initial=0)))


def _every(size: int, places: Iterable[tuple[int, int]]) -> Iterator[int]:
    """Of places, each with the number of bytes before it, those that lie `size` bytes apart."""
    last = 0
    for place, before in places:
        if before - last >= size:
            last = before
            yield place
