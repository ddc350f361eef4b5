"""A capture, to a page: the only parse of its HTML."""

import re
from collections.abc import Mapping
from functools import lru_cache

from lxml import etree

from raf.crawl import reasons
from raf.crawl.limits import MAX_ATTRIBUTES, MAX_FIELD_PATH, MAX_HTML_DEPTH, MAX_PAGE_PARTS, MAX_RECORD_DEPTH
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.page.markup import group_of_url, read_markup
from raf.page.microdata import syntaxes_in
from raf.page.model import Markup, Meta, Page, Regions
from raf.page.regions import read_regions
from raf.values.roles import Role, StatedRoles, field_roles

_ATTRIBUTE = rb"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
_CROWDED_TAG = re.compile(rb"<[a-zA-Z][^\s/>]*+(?:%s){%d}" % (_ATTRIBUTE, MAX_ATTRIBUTES + 1))
_PLAIN = str, int, float
_PAGE_URL = re.compile(r"https?://[^/\s]++/++\S+")


def parse_capture(capture: Capture) -> Page | Skip:
    try:
        if isinstance(capture.content, str):
            return parse_html(capture.site, capture.key, capture.name, capture.url, capture.content)
        return parse_record(capture.site, capture.key, capture.name, capture.url, capture.content, capture.roles)
    except Refused as refusal:
        return refusal.at(capture.where)


def parse_html(site: str, key: str, name: str, url: str, html: str) -> Page:
    """A page whose crawl gives no `url` takes the one that it declares. Raises `Refused`."""
    data = html.encode()
    roots = parse_roots(data)
    metas: list[Meta] = []
    scripts: list[etree._Element] = []
    for root in roots:
        for element in root.iter("meta", "script"):
            if element.tag == "meta":
                metas += _metas(element)
            else:
                scripts.append(element)
    url = url or _declared_url(roots[0], metas)
    markup = read_markup(roots[0], scripts, syntaxes_in(data), url)
    regions = read_regions(roots)
    if not (regions.texts or markup.values or metas):
        raise Refused(reasons.EMPTY, "it has no text")
    return Page(site, key, name, url, False, regions, markup, tuple(metas))


def parse_roots(utf8: bytes) -> list[etree._Element]:
    """The document's root element, and the further ones that libxml2 makes of content after `</html>`."""
    _check_tags(utf8)
    parser = etree.HTMLParser(huge_tree=True, encoding="utf-8", collect_ids=False)
    root: etree._Element | None = etree.fromstring(utf8, parser)
    # Past its limit libxml2 drops the rest of the page, and raises nothing.
    if (last := parser.error_log.last_error) and last.type_name == "ERR_RESOURCE_LIMIT":
        raise Refused(reasons.TOO_DEEP, f"more than {MAX_HTML_DEPTH:,} elements inside each other")
    if root is None:
        raise Refused(reasons.EMPTY, "it has no text")
    return [root, *root.itersiblings(etree.Element)]


def parse_record(
    site: str, key: str, name: str, url: str, fields: Mapping[str, object], roles: StatedRoles = ()
) -> Page:
    """Raises `Refused`."""
    paths: list[str] = []
    texts: list[str] = []
    _collect("", fields, 0, paths, texts)
    count = len(paths)
    if not count:
        raise Refused(reasons.EMPTY, "its fields have no values")
    if "\0" in "".join(texts):
        texts = [text.replace("\0", "\ufffd") for text in texts]
    regions = Regions(paths, texts, [1] * count, [0] * count, [False] * count)
    groups = field_roles(tuple(paths), roles).get(Role.ITEM_GROUP)
    group = texts[paths.index(groups[0])] if groups else group_of_url(url)
    return Page(site, key, name, url, True, regions, Markup(group=group), (), roles)


def field_name(path: str) -> str:
    """The key of a record's field as the record spells it, without its parents."""
    return path.rpartition("/")[2].replace("~1", "/").replace("~0", "~")


def _collect(path: str, value: object, depth: int, paths: list[str], texts: list[str]) -> None:
    if isinstance(value, _PLAIN):
        if text := str(value).lower() if isinstance(value, bool) else str(value).strip():
            paths.append(path)
            texts.append(text)
    elif depth > MAX_RECORD_DEPTH or len(path) > MAX_FIELD_PATH:
        raise Refused(
            reasons.TOO_DEEP, f"more than {MAX_RECORD_DEPTH} levels, or {MAX_FIELD_PATH:,} characters of names"
        )
    elif isinstance(value, list):
        for inner in value:
            _collect(path, inner, depth + 1, paths, texts)
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            if type(inner) is not str or len(paths) > MAX_PAGE_PARTS:
                _collect(_field_path(path, key), inner, depth + 1, paths, texts)
            elif text := inner.strip():  # Nearly every value: not worth a call.
                paths.append(_field_path(path, key))
                texts.append(text)
    if len(paths) > MAX_PAGE_PARTS:
        raise Refused(reasons.TOO_LARGE, f"more than {MAX_PAGE_PARTS:,} values")


@lru_cache(maxsize=1 << 12)
def _field_path(parent: str, key: str) -> str:
    return parent + "/" + key.replace("~", "~0").replace("/", "~1").replace("\0", "\ufffd")


def _check_tags(utf8: bytes) -> None:
    if len(utf8) > MAX_PAGE_PARTS * len("<p>") and utf8.count(b"<") > MAX_PAGE_PARTS:
        raise Refused(reasons.TOO_LARGE, f"more than {MAX_PAGE_PARTS:,} tags")
    # A tag with so many attributes spans a whole stretch without `>`, and few pages have any such stretch.
    checked = 0
    for start in range(0, len(utf8), MAX_ATTRIBUTES):
        if utf8.find(b">", start, start + MAX_ATTRIBUTES) < 0:
            tag, checked = utf8.rfind(b"<", checked, start + 1), start + 1
            if tag >= 0 and _CROWDED_TAG.match(utf8, tag):
                raise Refused(reasons.TOO_LARGE, f"a tag with more than {MAX_ATTRIBUTES:,} attributes")


def _metas(element: etree._Element) -> list[Meta]:
    content = element.get("content")
    if not content:
        return []
    return [Meta(kind, name, content) for kind in ("name", "property", "itemprop") if (name := element.get(kind))]


def _declared_url(root: etree._Element, metas: list[Meta]) -> str:
    """From the head. A `base` with a path is where crawlers note the address; a bare host names no page."""
    head = [element for part in root[:1] for element in part.iterchildren("link", "base")]
    addresses = (
        *(link.get("href", "") for link in head if link.get("rel", "").lower() == "canonical"),
        *(meta.content for meta in metas if meta.name == "og:url"),
        *(href for base in head if base.tag == "base" and not (href := base.get("href", "/")).endswith("/")),
    )
    return next(filter(_PAGE_URL.fullmatch, map(str.strip, addresses)), "")
