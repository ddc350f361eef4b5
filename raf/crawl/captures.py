"""Captures of HTML pages and of records, named as the user knows them."""

import hashlib
import re
from collections.abc import Mapping
from datetime import datetime

import msgspec
from w3lib.encoding import html_to_unicode

from raf.crawl import reasons
from raf.crawl.entry import Entry
from raf.crawl.model import Capture
from raf.crawl.reasons import Refused
from raf.crawl.urls import page_key, site_of
from raf.text import storable

IDENTIFYING_FIELDS = frozenset({"id", "site", "url", "html"})
SNIFF_BYTES = 4096
"""How much of a file or a body is looked at to tell what it is."""
MAX_KEY_LENGTH = 400
"""Longer keys end in a digest. A Postgres index takes 2,700 bytes a row, and a character up to four."""

_HTML_TAG = re.compile(rb"<(?:!doctype\s+html|html|head|body|meta|base|div|table|h1|p)[\s>]", re.IGNORECASE)
_OTHER_XML = re.compile(rb"<(?:svg|rss|feed|urlset|sitemapindex)[\s>]")
_BEFORE_MARKUP = b" \t\r\n\f\xef\xbb\xbf\xff\xfe"
_OWN_ADDRESS = re.compile(r"<(?:base\s|link\s[^<>]{0,2000}canonical|meta\s[^<>]{0,2000}og:url)[^<>]*", re.IGNORECASE)
_URL = re.compile(r"https?://[^\s\"'>]+")


def looks_like_html(body: bytes) -> bool:
    head = body[:SNIFF_BYTES].replace(b"\0", b"").lstrip(_BEFORE_MARKUP)
    return (
        head.startswith(b"<") and bool(_HTML_TAG.search(head)) and not _OTHER_XML.match(head.split(b"?>")[-1].strip())
    )


def file_capture(entry: Entry, body: bytes) -> Capture:
    """An HTML file. One that lies in no site's folder belongs to the site that it gives as its own address."""
    html = html_to_unicode(None, body)[1]
    site = entry.page_site or _declared_site(html) or entry.container
    return _capture(site, entry.page_name, entry.page_name, "", None, body, html)


def response_capture(url: str, captured: datetime | None, content_type: str, body: bytes) -> Capture:
    site = site_of(url)
    if not site:
        raise Refused(reasons.NOT_A_PAGE, "the URL has no host")
    html = html_to_unicode(content_type, body, url=f"//{site}")[1]
    return _capture(site, page_key(url), url, url, captured, content_type.encode() + body, html)


def record_capture(record: object, feed_site: str, position: str) -> Capture:
    """An entry of a feed. With neither `id` nor `url` it is named by its `position`."""
    if not isinstance(record, dict):
        raise Refused(reasons.BAD_RECORD, "not an object with fields")
    own, fields = split_record(record)
    url = own.get("url", "")
    name = own.get("id") or url or position
    key = own.get("id") or page_key(url) or position
    site = own.get("site") or (url and site_of(url)) or feed_site
    if html := own.get("html"):
        check_status(str(fields.get("status")))
        return _capture(site, key, name, url, None, html.encode(), html)
    if "html" in own:
        raise Refused(reasons.EMPTY)
    return _capture(site, key, name, url, None, msgspec.json.encode(fields), fields)


def split_record(record: Mapping[str, object]) -> tuple[dict[str, str], dict[str, object]]:
    """The top-level fields that identify a record, in any letter case, and the others."""
    own: dict[str, str] = {}
    fields: dict[str, object] = {}
    for name, value in record.items():
        role = name.lower()
        if role in IDENTIFYING_FIELDS and not own.get(role) and isinstance(value, str | int | None):
            own[role] = "" if value is None else str(value).strip()
        else:
            fields[name] = value
    return own, fields


def check_status(status: str) -> None:
    """Refuses the answer to a request that did not give the whole page."""
    if len(status) == 3 and status.isdecimal() and status not in ("200", "203"):
        reason = reasons.REVISIT if status == "304" else reasons.REDIRECT if status[0] == "3" else reasons.HTTP_ERROR
        raise Refused(reason, f"status {status}")


def _capture(
    site: str, key: str, name: str, url: str, captured: datetime | None, raw: bytes, content: str | Mapping[str, object]
) -> Capture:
    if not content or (isinstance(content, str) and content.isspace()):
        raise Refused(reasons.EMPTY)
    name, url = storable(name), storable(url)
    digest = hashlib.sha256(f"{name}\0{url}\0".encode())
    digest.update(raw)
    return Capture(_short(site), _short(key), name, url, captured, digest.digest()[:16], content)


def _short(key: str) -> str:
    key = storable(key)
    if len(key) <= MAX_KEY_LENGTH:
        return key
    return f"{key[: MAX_KEY_LENGTH - 33]}~{hashlib.sha256(key.encode()).hexdigest()[:32]}"


def _declared_site(html: str) -> str:
    urls = (url for tag in _OWN_ADDRESS.finditer(html) for url in _URL.findall(tag[0]))
    return site_of(next(urls, ""))
