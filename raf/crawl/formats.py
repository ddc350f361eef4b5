"""What kind of file an entry is. Its first bytes decide where they can, because a mirror's file names say little."""

import io
import re
import zlib
from enum import Enum, auto
from itertools import pairwise, starmap

from raf.crawl import reasons
from raf.crawl.captures import looks_like_html
from raf.crawl.entry import CrawlEntry
from raf.crawl.reasons import Refused
from raf.crawl.streams import GZIP_MAGIC, decompressor
from raf.tabular.streams import open_text
from raf.tabular.workbook import ZIP_MAGIC
from raf.values.gtin import long_gtin
from raf.values.roles import Role, role_by_name


class Format(Enum):
    HTML = auto()
    WARC = auto()
    WARC_GZ = auto()
    JSON_LINES = auto()
    JSON = auto()
    CSV = auto()
    XML = auto()
    WORKBOOK = auto()
    PARQUET = auto()
    ZIP = auto()
    TAR = auto()
    COMPRESSED = auto()


_BY_ENDING = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), Format.HTML),
    **dict.fromkeys((".jsonl", ".ndjson", ".jl"), Format.JSON_LINES),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), Format.CSV),
    ".json": Format.JSON,
    **dict.fromkeys((".xlsx", ".xlsm"), Format.WORKBOOK),
    ".warc": Format.WARC,
    ".parquet": Format.PARQUET,
    ".zip": Format.ZIP,
    ".tar": Format.TAR,
}
_UNFINISHED_ENDINGS = (".part", ".partial", ".tmp", ".open", ".crdownload")
_UNREAD_ENDINGS = (".xls", ".xlsb", ".ods", ".numbers", ".avro", ".orc", ".feather", ".arrow", ".7z", ".rar")
"""Tables and archives that RAF cannot look into."""
_TEXT_ENDINGS = ("", ".txt", ".dat", ".php", ".asp", ".aspx", ".xls")
"""These say nothing of the format. Many a download that is called a workbook is a table with tabs."""
_NEVER_FEEDS = (".js", ".css", ".map", ".log", ".md", ".py", ".cdx", ".cdxj", ".svg", ".pdf")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PART = re.compile(rb"xl/(?:workbook|worksheets|_rels|theme|styles|sharedStrings)")
_NAMED_RECORD = re.compile(r'\{(?:[^\n]*,)?\s*"(?:url|html)"\s*:')
_JSON_LIST = re.compile(rb"[\s\xef\xbb\xbf\xff\xfe]*\[\s*\{")
_XML_ROOT = re.compile(r"\s*(?:<[?!](?:--.*?--|[^>\[]*(?:\[.*?\]\s*)?)>\s*)*<(?:\w+:)?([\w.-]+)", re.DOTALL)
_NO_FEED_ROOTS = ("html", "svg", "urlset", "sitemapindex")
_XML_ENDINGS = (".xml", ".rss", ".atom", ".yml")
_OFFER_ROLES = {Role.PRICE, Role.GTIN, Role.SKU, Role.MPN, Role.BRAND}
_MEDIA = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"%PDF")

FEED_ROLES = 2
FEED_GTINS = 3
"""So many usual names of columns, or so many GTINs, at the start of a file make it look like a feed."""


def check_name(entry: CrawlEntry) -> None:
    """Refuses the files that need not be opened."""
    if any(step.startswith((".", "~$")) or step == "__MACOSX" for step in entry.name.split("/")):
        raise Refused(reasons.NOT_A_PAGE, "a hidden file")
    if entry.ending in _UNFINISHED_ENDINGS:
        raise Refused(reasons.UNFINISHED, "its name says that it is still being written")


def format_of(entry: CrawlEntry, head: bytes) -> Format:
    if not head:
        raise Refused(reasons.EMPTY if entry.ending in (*_BY_ENDING, *_XML_ENDINGS) else reasons.NOT_A_PAGE)
    found = _by_signature(entry, head) or _BY_ENDING.get(entry.ending) or _by_text(entry, head)
    if found is Format.CSV and head.startswith((ZIP_MAGIC, _OLD_OFFICE)):
        found = None
    if not found or head.startswith(_MEDIA):
        raise Refused(reasons.NOT_A_PAGE)
    return Format.JSON if found is Format.JSON_LINES and _JSON_LIST.match(head.replace(b"\0", b"")) else found


def _by_signature(entry: CrawlEntry, head: bytes) -> Format | None:
    if head.startswith(b"WARC/"):
        return Format.WARC
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        return Format.TAR
    if head.startswith(b"PAR1\x15"):
        return Format.PARQUET
    # Office documents, e-books and apps are zip files too.
    if head.startswith(ZIP_MAGIC) and entry.ending not in (".zip", ".wacz", ".xlsb") and _WORKBOOK_PART.search(head):
        return Format.WORKBOOK
    if head.startswith(ZIP_MAGIC) and entry.ending in ("", ".zip", ".wacz", ".php"):
        return Format.ZIP
    if head.startswith(GZIP_MAGIC) and (entry.ending == ".warc" or _gunzipped_start(head) == b"WARC/"):
        return Format.WARC_GZ
    if decompressor(head):
        return Format.COMPRESSED
    if entry.name.lower().endswith(".warc.gz"):
        return Format.WARC_GZ
    return None


def looks_like_feed(entry: CrawlEntry, head: bytes) -> bool:
    """Of a file that was not read: whether the user must be told. A list of seeds or a result is none."""
    if entry.ending in _UNREAD_ENDINGS or head.startswith(_OLD_OFFICE):
        return True
    if entry.ending in _NEVER_FEEDS or _BY_ENDING.get(entry.ending) in (Format.CSV, Format.HTML):
        return False
    text = _text(head)
    names = {role_by_name(f"/{name}") for name in re.findall(r"(?<![\w.-])[^\W\d]\w*(?=[\"'`]? ?[>:=,;|\t])", text)}
    gtins = set(filter(long_gtin, re.findall(r"\b\d{12,14}\b", text)))
    has_words = len(re.findall(r"[^\W\d]{3,}", text)) > 2 * len(gtins)
    has_offers = Role.TITLE in names and bool(names & _OFFER_ROLES) and any(map(str.isdigit, text))
    return has_offers or (len(gtins) >= FEED_GTINS and has_words)


def _by_text(entry: CrawlEntry, head: bytes) -> Format | None:
    text = _text(head)
    root = found[1].lower() if (found := _XML_ROOT.match(text)) else ""
    is_xml = entry.ending in _XML_ENDINGS or text.lstrip().startswith("<?xml") or root in ("rss", "feed", "products")
    if is_xml and root and root not in _NO_FEED_ROOTS and not looks_like_html(f"<{root}>".encode()):
        return Format.XML
    if looks_like_html(head):
        return Format.HTML
    if entry.ending not in _TEXT_ENDINGS or "\0" in text:
        return None
    if _NAMED_RECORD.match(text):
        return Format.JSON_LINES
    if text.lstrip().startswith(("{", "[")):
        return Format.JSON if looks_like_feed(entry, head) else None
    return Format.CSV if any(starmap(_is_header, pairwise(text.splitlines()[:10]))) else None


def _is_header(line: str, following: str) -> bool:
    """Spreadsheets and merchant centres give a table the ending `.txt`."""
    cells = re.split(r"[\t;,|]", line)
    roles = {role_by_name("/" + cell.strip('" ').replace("/", "")) for cell in cells} - {None}
    is_table = any(0 < line.count(separator) <= following.count(separator) for separator in "\t;,|")
    return (is_table and len(roles) >= FEED_ROLES) or ("\t" in line and bool(roles & {Role.ID, Role.URL}))


def _text(head: bytes) -> str:
    return open_text(io.BytesIO(head)).read()


def _gunzipped_start(head: bytes) -> bytes:
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, len(b"WARC/"))
    except zlib.error:
        return b""
