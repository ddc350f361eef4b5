"""A remote crawl's URL as RAF shows and remembers it: the same on each day, distinct between crawls, with no secret."""

import base64
import hashlib
import re

_PASSWORD = re.compile(r"(?<=://)[^/]*@")
_QUERY = re.compile(r"(?<=\w\?|/\?)[^\s'\"]+")
_SIGNING = re.compile(
    r"x-(?:amz|goog|oss)-.*|awsaccesskeyid|googleaccessid|key-pair-id|policy|signature|sig|expires", re.IGNORECASE
)
_AZURE_SIGNING = re.compile(r"s(?:[eiprstv]|rt|pr|ip|dd|k[a-z]+)")
_SHOP = r"(?:shop|site|store|merchant|seller|vendor|advertiser|program|partner|feed)[_-]?(?:id|name)?|[fm]?id"
_is_shop = re.compile(_SHOP, re.IGNORECASE).fullmatch
_is_open = re.compile(
    rf"(?:{_SHOP}|page|offset|start|limit|lang|language|locale|country|currency|category|format|type|date|day)"
    r"=[\w.,-]{0,20}|[^=]*=~[a-z2-7]{10}|~[a-z2-7]{10}",
    re.IGNORECASE,
).fullmatch


def shown_url(url: str) -> str:
    """Without a password or a signature. Any other value that may be a secret is replaced by a digest.

    >>> shown_url("https://me:pw@net.example/feed.csv?shop=2&token=s3cret&Expires=1714521600&Signature=abc")
    'https://net.example/feed.csv?shop=2&token=~uzzrfyb3sk'
    """
    address, _, query = _PASSWORD.sub("", url).partition("?")
    pairs = {pair: pair.partition("=")[0] for pair in query.split("&") if pair}
    is_azure = "sig" in pairs.values()
    kept = [
        p
        for p, name in pairs.items()
        if not (_SIGNING.fullmatch(name) or (is_azure and _AZURE_SIGNING.fullmatch(name)))
    ]
    return f"{address}?{'&'.join(map(_hidden, kept))}" if kept else address


def shop_query(shown: str) -> str:
    """The parameters that choose a shop, such as `?shop=2`."""
    pairs = [pair for pair in shown.partition("?")[2].split("&") if _is_shop(pair.partition("=")[0])]
    return f"?{'&'.join(pairs)}" if pairs else ""


def without_secrets(message: str) -> str:
    return _QUERY.sub("…", _PASSWORD.sub("", message))


def _hidden(pair: str) -> str:
    if _is_open(pair):
        return pair
    name, equals, value = pair.partition("=")
    digest = base64.b32encode(hashlib.sha256(pair.encode(errors="replace")).digest())[:10].decode().lower()
    return f"{name}=~{digest}" if equals and value.strip("=") else f"~{digest}"
