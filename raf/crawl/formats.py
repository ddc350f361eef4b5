"""What kind of file an entry is. Its first bytes decide where they can, because a mirror's file names say little."""

import re
import zlib
from enum import Enum, auto

from raf.crawl import reasons
from raf.crawl.captures import looks_like_html
from raf.crawl.entry import Entry
from raf.crawl.reasons import Refused
from raf.crawl.streams import GZIP_MAGIC, decompressor


class Format(Enum):
    HTML = auto()
    WARC = auto()
    WARC_GZ = auto()
    JSON_LINES = auto()
    JSON = auto()
    CSV = auto()
    PARQUET = auto()
    ZIP = auto()
    TAR = auto()
    COMPRESSED = auto()


_BY_ENDING = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), Format.HTML),
    **dict.fromkeys((".jsonl", ".ndjson", ".jl"), Format.JSON_LINES),
    **dict.fromkeys((".csv", ".tsv"), Format.CSV),
    ".json": Format.JSON,
    ".warc": Format.WARC,
    ".parquet": Format.PARQUET,
    ".zip": Format.ZIP,
    ".tar": Format.TAR,
}
_UNFINISHED_ENDINGS = (".part", ".partial", ".tmp", ".open", ".crdownload")
_SPREADSHEET_ENDINGS = (".xlsx", ".xls", ".ods", ".numbers")
_NAMED_RECORD = re.compile(rb'\{(?:[^\n]*,)?\s*"(?:url|html)"\s*:')
_JSON_LIST = re.compile(rb"[\s\xef\xbb\xbf\xff\xfe]*\[\s*\{")
_TABBED_HEADER = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe)?(?:[^\n]*\t)?(?:id|url)[\t\r\n]", re.IGNORECASE)
_MEDIA = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"%PDF")


def check_name(entry: Entry) -> None:
    """Refuses the files that need not be opened."""
    if any(step.startswith(".") or step == "__MACOSX" for step in entry.name.split("/")):
        raise Refused(reasons.NOT_A_PAGE, "a hidden file")
    if entry.ending in _UNFINISHED_ENDINGS:
        raise Refused(reasons.UNFINISHED, "its name says that it is still being written")
    if entry.ending in _SPREADSHEET_ENDINGS:
        raise Refused(reasons.UNREADABLE, "a spreadsheet: if it is a feed, save it as CSV")


def format_of(entry: Entry, head: bytes) -> Format:
    if not head:
        raise Refused(reasons.EMPTY if entry.ending in _BY_ENDING else reasons.NOT_A_PAGE)
    found = _by_signature(entry, head) or _BY_ENDING.get(entry.ending) or _by_text(entry, head)
    if not found or head.startswith(_MEDIA):
        raise Refused(reasons.NOT_A_PAGE)
    return Format.JSON if found is Format.JSON_LINES and _JSON_LIST.match(head.replace(b"\0", b"")) else found


def _by_signature(entry: Entry, head: bytes) -> Format | None:
    if head.startswith(b"WARC/"):
        return Format.WARC
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        return Format.TAR
    if head.startswith(b"PAR1\x15"):
        return Format.PARQUET
    # Office documents, e-books and apps are zip files too.
    if head.startswith(b"PK\x03\x04") and entry.ending in ("", ".zip", ".wacz"):
        return Format.ZIP
    if head.startswith(GZIP_MAGIC) and (entry.ending == ".warc" or _gunzipped_start(head) == b"WARC/"):
        return Format.WARC_GZ
    if decompressor(head):
        return Format.COMPRESSED
    if entry.name.lower().endswith(".warc.gz"):
        return Format.WARC_GZ
    return None


def _by_text(entry: Entry, head: bytes) -> Format | None:
    if looks_like_html(head):
        return Format.HTML
    if entry.ending in ("", ".txt") and _NAMED_RECORD.match(head):
        return Format.JSON_LINES
    # Spreadsheets and merchant centres give a table with tabs this ending.
    if entry.ending == ".txt" and _TABBED_HEADER.match(head.replace(b"\0", b"")):
        return Format.CSV
    return None


def _gunzipped_start(head: bytes) -> bytes:
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, len(b"WARC/"))
    except zlib.error:
        return b""
