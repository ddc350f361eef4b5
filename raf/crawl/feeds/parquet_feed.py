"""Parquet feeds: one record a row, with nested columns as nested fields."""

import math
from collections.abc import Iterator
from typing import IO, cast

import pyarrow
import pyarrow.parquet
from w3lib.encoding import html_to_unicode

from raf.crawl import reasons
from raf.crawl.entry import CrawlEntry, FileSpan
from raf.crawl.feeds.feed import FeedRow, Rows, read_feed
from raf.crawl.feeds.fields import Record
from raf.crawl.limits import MEBIBYTE, check_page_size
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.crawl.streams import Allowance, is_fault_of_access

MAX_BATCH_ROWS = 64
MAX_BATCH_BYTES = 256 * MEBIBYTE
"""A repeated value is stored once, so at worst each row is as large as its whole row group."""
LONG_NUMBER = 10**10
"""Above any price, and below a UPC that has lost its leading zero."""


def row_group_sizes(stream: IO[bytes]) -> list[int]:
    try:
        metadata = pyarrow.parquet.ParquetFile(stream).metadata
    except (pyarrow.ArrowException, OSError) as error:
        if is_fault_of_access(error):
            raise
        raise Refused(reasons.DAMAGED, str(error)) from error
    return [metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)]


def read_parquet(stream: IO[bytes], entry: CrawlEntry, allowance: Allowance) -> Iterator[Capture | Skip]:
    sizes = row_group_sizes(stream)
    file = pyarrow.parquet.ParquetFile(stream, buffer_size=MEBIBYTE, pre_buffer=False)

    def rows_in(span: FileSpan) -> Rows:
        first = 1
        for group in range(len(sizes))[: span.stop]:
            try:
                if group >= span.start:
                    rows = enumerate(_rows(file, group, sizes[group], allowance), first)
                    yield from (_feed_row(row, f"{entry.where}, row {number}") for number, row in rows)
            except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
                if is_fault_of_access(error):
                    raise
                yield Refused(reasons.DAMAGED, str(error)).at(f"{entry.where}, row group {group}")
            first += file.metadata.row_group(group).num_rows

    return read_feed(rows_in, entry)


def _rows(
    file: pyarrow.parquet.ParquetFile, group: int, size: int, allowance: Allowance
) -> Iterator[dict[str, object]]:
    allowance.spend(size)
    rows = min(MAX_BATCH_ROWS, 1 + MAX_BATCH_BYTES // max(1, size))
    narrow = [field.name for field in file.schema_arrow if field.type == pyarrow.float32()]
    for batch in file.iter_batches(rows, row_groups=[group], use_threads=False):
        allowance.spend(batch.nbytes)
        for row in batch.to_pylist():
            yield row | {name: _known_digits(row[name]) for name in narrow}


def _known_digits(number: float | None) -> float | str | None:
    """A 32-bit float keeps seven digits of a GTIN. Written out in full, it would look like another product's."""
    return f"{number:.6E}" if number and LONG_NUMBER <= number < math.inf else number


def _feed_row(row: dict[str, object], where: str) -> FeedRow | Skip:
    try:
        check_page_size(sum(len(value) for value in row.values() if isinstance(value, str | bytes)))
        if isinstance(html := row.get("html"), bytes):
            row["html"] = html_to_unicode(None, html)[1]
        return FeedRow(where, cast(Record, _plain(row)))
    except Refused as refusal:
        return refusal.at(where)


def _plain(value: object) -> object:
    """A value as JSON would give it. Arrow gives a map as a list of pairs, and binary columns hold no text."""
    if isinstance(value, list) and value and isinstance(value[0], tuple):
        value = dict(value)
    if isinstance(value, dict):
        return {str(name): plain for name, inner in value.items() if (plain := _plain(inner)) is not None}
    if isinstance(value, list):
        return [_plain(inner) for inner in value]
    if isinstance(value, float):
        return None if not math.isfinite(value) else int(value) if value.is_integer() else str(value)
    if isinstance(value, bytes):
        return None
    return value if isinstance(value, str | int | None) else str(value)
