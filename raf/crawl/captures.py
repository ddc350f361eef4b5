"""Captures, named as the user knows them."""

import hashlib
import re
from collections.abc import Mapping
from datetime import datetime

from msgspec.structs import replace
from w3lib.encoding import html_to_unicode

from raf.crawl import reasons
from raf.crawl.entry import CrawlEntry
from raf.crawl.model import Capture
from raf.crawl.reasons import Refused
from raf.crawl.sites import is_named_after
from raf.crawl.urls import is_host, page_key, site_of
from raf.text import storable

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


def file_capture(entry: CrawlEntry, body: bytes) -> Capture:
    """An HTML file, named by its path."""
    html = html_to_unicode(None, body, url=f"https://{entry.page_site}/")[1]
    declared_url = "" if is_host(entry.page_site) else _declared_url(html)
    site = _site_of_file(entry, site_of(declared_url))
    key, captured = entry.page_key_and_date()
    capture = make_capture(site, key, entry.page_name, "", captured, body, html)
    return capture if is_host(site) else replace(capture, declared_url=storable(declared_url))


def response_capture(url: str, captured: datetime | None, content_type: str, body: bytes) -> Capture:
    site = site_of(url)
    if not site:
        raise Refused(reasons.NOT_A_PAGE, "the URL has no host")
    html = html_to_unicode(content_type, body, url=url)[1]
    return make_capture(site, page_key(url), url, url, captured, content_type.encode() + body, html)


def check_status(status: str) -> None:
    """Refuses the answer to a request that did not give the whole page."""
    if len(status) == 3 and status.isdecimal() and status not in ("200", "203"):
        reason = reasons.REVISIT if status == "304" else reasons.REDIRECT if status[0] == "3" else reasons.HTTP_ERROR
        raise Refused(reason, f"status {status}", int(status))


def make_capture(
    site: str, key: str, name: str, url: str, captured: datetime | None, raw: bytes, content: str | Mapping[str, object]
) -> Capture:
    if not content or (isinstance(content, str) and content.isspace()):
        raise Refused(reasons.EMPTY)
    name, url = storable(name), storable(url)
    digest = hashlib.sha256(f"{name}\0{url}\0".encode())
    digest.update(raw)
    return Capture(short(site), short(key), name, url, captured, digest.digest()[:16], content)


def short(key: str) -> str:
    """A site or a key as it is stored."""
    key = storable(key)
    if len(key) <= MAX_KEY_LENGTH:
        return key
    return f"{key[: MAX_KEY_LENGTH - 33]}~{hashlib.sha256(key.encode()).hexdigest()[:32]}"


def _site_of_file(entry: CrawlEntry, declared: str) -> str:
    """Its folder's. Where it has none, or the crawl is one shop's folder, the site that it gives as its own address."""
    if is_host(site := entry.page_site):
        return site
    if not site:
        return declared or entry.owner_of(entry.outer_site)
    is_one_shop = is_named_after(declared, entry.outer_site) and not is_named_after(declared, site)
    return declared if is_one_shop else entry.owner_of(site)


def _declared_url(html: str) -> str:
    """A `base` tells the site, but seldom the page."""
    tags = sorted(_OWN_ADDRESS.findall(html), key=lambda tag: tag.lower().startswith("<base"))
    return next((url.replace("&amp;", "&") for tag in tags for url in _URL.findall(tag)), "")
