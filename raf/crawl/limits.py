"""How much input is read. Each limit lies well above what shops serve, and caps the memory or time of one entry."""

import io
from typing import IO

from raf.crawl import reasons
from raf.crawl.reasons import Refused

MEBIBYTE = 1 << 20

MAX_PAGE_BYTES = 16 * MEBIBYTE
"""Of one HTML page, or one record of a feed, after decompression. Heavy shop pages have 2 to 5 MB."""

MAX_PAGE_PARTS = 500_000
"""Tags of a page, or values of a record. Each takes a few hundred bytes in memory, however short it is in the file."""

MAX_ATTRIBUTES = 10_000
"""Of one tag. libxml2 takes time quadratic in their number."""

MAX_HTML_DEPTH = 2048
"""Elements inside each other. The limit is libxml2's."""

MAX_RECORD_DEPTH = 64
"""Objects and lists inside each other. Feeds use about five."""

MAX_FIELD_PATH = 2048
"""Characters in a field's name with those of its parents. Every value below a field repeats them."""

MAX_HEADER_BYTES = MEBIBYTE // 4
"""Of a WARC or HTTP header. Browsers stop at the same size."""

MAX_WRAPPERS = 4
"""Archives and compressions around one file. A `.html.gz` in a `.tar.gz` in a `.zip` has four."""

MAX_EXPANSION = 500
FREE_EXPANSION = 64 * MEBIBYTE
"""A file may unpack to `MAX_EXPANSION` times its size, plus this. Pages of one template shrink up to 100 times."""

MAX_BAD_RUN = 10_000
"""Lines in a row that hold no record. After so many the file is not the feed that its name promises."""

MAX_DAMAGED_RUN = 100
"""WARC records in a row that are damaged. Finding that out can cost a page's worth of reading for each."""


def read_page(stream: IO[bytes]) -> bytes:
    """The rest of a stream that holds one page."""
    # Asking for more than there is would map fresh memory for every page, which costs more than reading it.
    if stream.seekable():
        start = stream.tell()
        size = stream.seek(0, io.SEEK_END) - start
        check_page_size(size)
        stream.seek(start)
        return stream.read(size)
    body = stream.read(MEBIBYTE)
    if len(body) == MEBIBYTE:
        body += stream.read(MAX_PAGE_BYTES + 1 - MEBIBYTE)
    check_page_size(len(body))
    return body


def check_page_size(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise Refused(reasons.TOO_LARGE, f"more than {MAX_PAGE_BYTES // MEBIBYTE} MiB")


def check_bad_run(lines: int) -> None:
    if lines >= MAX_BAD_RUN:
        raise Refused(reasons.DAMAGED, f"{MAX_BAD_RUN:,} lines in a row hold no record, so the rest was not read")
