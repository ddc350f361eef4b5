"""The site of a URL, and which URLs are one page."""

import ipaddress
import re
from functools import cache, lru_cache
from typing import Any
from urllib.parse import SplitResult, urlsplit

# Only names that never choose the content. `ref`, `tag` and `source` name the product in some shops.
_TRACKING = re.compile(
    r"(?:(?:utm|mtm|pk|mc|hsa|gad)_\w+|\w*clid|[gw]braid|srsltid|gclsrc|igshid|mkt_tok|_ga|_gl|_hsenc|_hsmi"
    r"|phpsessid|jsessionid|oscsid|zenid)(?:=|$)",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/;]*", re.IGNORECASE)
_CANONICAL_PATH = re.compile(r"(?:/[\w~-][\w.~-]*)*/?", re.ASCII)
_HOST_NAME = re.compile(r"(?:[\w-]+\.)+([\w-]+)(?::\d+)?")
_RESERVED_ENDINGS = ("example", "test", "invalid", "localhost", "local", "internal")
# In a single-page shop such a fragment is the address of the product.
_ROUTES = ("!", "/")


def site_of(url: str) -> str:
    """The registrable domain or the IP address, or nothing if the URL has no host."""
    parts = _split(url)
    return _site_of_host(parts.hostname) if parts and parts.hostname else ""


def page_key(url: str) -> str:
    """The URL without what leaves the page the same: scheme, `www.`, tracking, order of parameters, fragment."""
    parts = _split(url)
    if not parts or not parts.hostname:
        return url
    host = _ascii_host(parts.hostname).removeprefix("www.")
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    route = f"#{parts.fragment}" if parts.fragment.startswith(_ROUTES) else ""
    return f"{host}{port}{_canonical(parts.path, parts.query)}{route}"


def path_of(url: str) -> str:
    """Nothing if the URL is malformed, as `https://[shop]/a` is."""
    return parts.path if (parts := _split(url)) else ""


@lru_cache(maxsize=1 << 12)
def is_host(name: str) -> bool:
    """Whether a folder or file is named after a host, as `shop.example` is and `index.php` is not."""
    found = _HOST_NAME.fullmatch(name.lower())
    if not found:
        return False
    ending = found[1]
    return ending in _RESERVED_ENDINGS or _is_address(name.partition(":")[0]) or _is_top_level_domain(ending)


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url.strip())
        if not parts.netloc and is_host(url.partition("/")[0]):
            parts = urlsplit(f"//{url}")
        _ = parts.port
    except ValueError:
        return None
    return parts


def _canonical(path: str, query: str) -> str:
    query = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    if not query and _CANONICAL_PATH.fullmatch(path):
        return path or "/"
    from w3lib.url import canonicalize_url

    return canonicalize_url(f"http://host{_SESSION_IN_PATH.sub('', path)}?{query}").removeprefix("http://host")


@lru_cache(maxsize=1 << 14)
def _site_of_host(host: str) -> str:
    host = _ascii_host(host)
    if _is_address(host):
        return host
    # `www.myshopify.com` would count as a customer's domain, so the prefix goes first.
    host = host.removeprefix("www.")
    return str(_suffixes("xn--" in host).privatesuffix(host) or host)


def _ascii_host(host: str) -> str:
    host = host.rstrip(".")
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _is_top_level_domain(ending: str) -> bool:
    # Some countries, such as South Africa, register only below a second level.
    return _suffixes("xn--" in ending).publicsuffix(f"co.{ending}", accept_unknown=False) is not None


@cache
def _suffixes(punycode: bool) -> Any:
    """Encoding the list as punycode takes ten times as long as loading it, and few hosts need that."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_encoded_idn=punycode)
