"""XML feeds: Google Merchant's RSS and Atom, and the like from other networks. No entity or DTD is ever loaded."""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import IO, Any

from frostwork.encoding import declared_encoding
from lxml import etree

from raf.crawl import reasons
from raf.crawl.captures import SNIFF_BYTES
from raf.crawl.entry import CrawlEntry
from raf.crawl.feeds.feed import FeedRow, Rows, read_feed
from raf.crawl.feeds.fields import Record, role_values
from raf.crawl.feeds.wrapped import is_offer
from raf.crawl.limits import MAX_PAGE_BYTES, MAX_PAGE_PARTS, MAX_RECORD_DEPTH, MEBIBYTE
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.tabular.streams import BLOCK_BYTES, open_text, peek
from raf.values.roles import Role

MAX_FIELDS = 1_000
"""An element of an unknown name with more children is a list, not a record."""

_RECORD_TAGS = frozenset(
    "item entry product offer shopitem article artikel produkt produit producto prodotto produto record row".split()  # noqa: SIM905
)
_SYNDICATION_ROOTS = ("rss", "feed", "rdf")
"""Blogs use these too, so there a record must have the fields of an offer."""
_MERCHANT_NAMESPACE = "{http://base.google.com/"
_ABOUT_THE_TEXT = frozenset({"type", "rel", "lang", "nil", "ispermalink"})
_NAME_AND_VALUE = (("attribute_name", "attribute_value"), ("param_name", "val"), ("name", "value"))
_NAMED_VALUES = frozenset(
    {"param", "parameter", "attribute", "attr", "field", "property", "feature", "product_detail", "a"}
)
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_FAULTS = re.compile(r"<!\[CDATA\[.*?\]\]>|&(?!#\d+;|#x[\da-fA-F]+;)(\w+;)?", re.DOTALL)
_FORBIDDEN = re.compile(
    r"[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|&#x0*(?i:[0-8bcef]|1[\da-f]);"
)


def read_xml_feed(stream: IO[bytes], entry: CrawlEntry) -> Iterator[Capture | Skip]:
    head, stream = peek(stream, SNIFF_BYTES)
    return read_feed(lambda _: _rows(open_text(stream, declared_encoding(head.lstrip())), entry), entry)


def _rows(text: IO[str], entry: CrawlEntry) -> Rows:
    """A record is the outermost element with a usual name, or else the innermost that has a title and is an offer."""
    size = parts = depth = record_depth = 0
    root, has_records = "", False
    for event, element, read in _events(text):
        size, parts = size + read, parts + 1
        depth += {"start": 1, "end": -1}.get(event, 0)
        _check_limits(size, parts, depth)
        if event == "start":
            root = root or _name(element).lower()
            record_depth = record_depth or (depth if depth > 1 and _name(element).lower() in _RECORD_TAGS else 0)
        elif (
            event == "end" and depth < (record_depth or depth + 1) and (record_depth or len(element) or element.attrib)
        ):
            record = _fields(element) if record_depth or len(element) < MAX_FIELDS else {}
            is_record = _is_record(element, record, root) if record_depth else _is_titled_offer(record)
            where = f"{entry.where}:{element.sourceline}"
            if is_record:
                has_records = True
                yield FeedRow(where, record)
            elif record_depth and has_records:
                yield Refused(reasons.BAD_RECORD, f"<{_name(element)}> has none of the fields of an offer").at(where)
            if (is_record or record_depth) and (parent := element.getparent()) is not None:
                parent.remove(element)
                size = parts = 0
            record_depth = 0
    if not has_records:
        raise Refused(reasons.NOT_A_PAGE, "XML with no offers")


def _check_limits(size: int, parts: int, depth: int) -> None:
    if depth > MAX_RECORD_DEPTH:
        raise Refused(reasons.TOO_DEEP, f"more than {MAX_RECORD_DEPTH} levels, so the rest was not read")
    if size > MAX_PAGE_BYTES or parts > MAX_PAGE_PARTS:
        limits = f"{MAX_PAGE_BYTES // MEBIBYTE} MiB or {MAX_PAGE_PARTS:,} tags"
        raise Refused(reasons.TOO_LARGE, f"no record ends within {limits}, so the rest was not read")


def _is_record(element: etree._Element, record: Record, root: str) -> bool:
    if root not in _SYNDICATION_ROOTS or _name(element).lower() not in ("item", "entry"):
        return len(record) > 1 and (len(element) > 0 or is_offer(record))
    return is_offer(record) or any(str(child.tag).startswith(_MERCHANT_NAMESPACE) for child in element)


def _is_titled_offer(record: Record) -> bool:
    own = {name: value for name, value in record.items() if isinstance(value, str)}
    return Role.TITLE in role_values(own) and is_offer(record)


def _events(text: IO[str]) -> Iterator[tuple[str, Any, int]]:
    """The start and end of each element, and the size of each piece of text as it is read."""
    parser = etree.XMLPullParser(
        ("start", "end"), resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    rest, is_first = "", True
    while True:
        block = text.read(BLOCK_BYTES)
        yield "read", None, len(block)
        rest += block
        opened = rest.rfind("<![CDATA[")
        cut = len(rest) if not block else opened if opened > rest.rfind("]]>") else rest.rfind(">") + 1
        piece, rest = _DECLARATION.sub("", rest[:cut]) if is_first else rest[:cut], rest[cut:]
        is_first, fault = is_first and not cut, None
        try:
            parser.feed(_FAULTS.sub(_repaired, _FORBIDDEN.sub(" ", piece)))
            if not block:
                parser.close()
        except etree.XMLSyntaxError as error:
            fault = error
        yield from ((event, element, 0) for event, element in parser.read_events())
        if fault:
            raise Refused(reasons.DAMAGED, f"not well-formed XML, so the rest was not read: {fault.msg}") from fault
        if not block:
            return


def _repaired(found: re.Match[str]) -> str:
    """Shops write `Black & Decker` and HTML's `&nbsp;`. Any other entity stays as text."""
    if found[0].startswith("<"):
        return found[0]
    characters = html5.get(found[1] or "")
    return "".join(f"&#{ord(character)};" for character in characters) if characters else f"&amp;{found[1] or ''}"


def _name(element: etree._Element) -> str:
    return _local(str(element.tag))


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2]


def _fields(element: etree._Element) -> Record:
    """Attributes and children alike, without their namespaces. A repeated child is a list."""
    fields: Record = {_local(str(name)): value for name, value in element.items()}
    fields = {name: value for name, value in fields.items() if name.lower() not in _ABOUT_THE_TEXT}
    for child in element:
        name, value = _field(child)
        if name not in fields:
            fields[name] = value
        elif isinstance(fields[name], list):
            fields[name].append(value)
        elif fields[name] != value:
            fields[name] = [fields[name], value]
    return fields


def _field(element: etree._Element) -> tuple[str, object]:
    name, text = _name(element), (element.text or "").strip()
    if len(element) and (text or any((child.tail or "").strip() for child in element)):
        return name, " ".join("".join(map(str, element.itertext())).split())
    if not len(element) and not element.attrib:
        return name, text
    fields = _fields(element) | ({"value": text} if text else {})
    if name.lower() in _NAMED_VALUES:
        lowered = {field.lower(): value for field, value in fields.items()}
        for label, value in _NAME_AND_VALUE:
            if isinstance(lowered.get(label), str) and isinstance(lowered.get(value), str):
                return lowered[label], f"{lowered[value]} {lowered.get('unit', '')}".strip()
    if name == "link" and "href" in fields:
        return name if element.get("rel", "alternate") == "alternate" else f"link {element.get('rel')}", fields["href"]
    return name, text if text and len(fields) == 1 else fields
