"""The site that the name of a file or a folder stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from raf.crawl.dates import DAY_OR_MONTH, without_dates
from raf.crawl.urls import is_host, site_of
from raf.values.roles import plain_name

_GOODS = (
    "products?|items?|articles?|offers?|produkte?|artikel|produits?|productos?|prodotti|produtos?|producten|produkty"
)
_FILE_WORDS = (
    rf"{_GOODS}|(?:product|data|produkt)?(?:feeds?|exports?|data|daten|list|liste)|catalog(?:ue|o)?s?|katalog|records"
    "|prices?|price-?lists?|preisliste|inventory|full|delta|updates?|latest|final"
    r"|copy(?: \d+)?|kopie|copie|copia|daily|weekly|dump|snapshots?"
    "|google(?:base|shopping)?|shopping|csv|tsv|xml|jsonl?|xlsx|parquet"
)
_FOLDER_WORDS = (
    "in|out|inputs?|outputs?|incoming|inbox|imports?|uploads?|downloads?|ftp|sftp|files?|raw|te?mp|new|old|current|all"
    "|archives?|backups?|crawls?|scrapes?|results?|pages|html|warcs?|mirrors?|sources?|api|v[0-9]|today|yesterday"
    "|shops|stores|sites|merchants|retailers|vendors|sellers|suppliers|partners|competitors|affiliates?|advertisers"
    "|h(?:ä|ae)ndler|lieferanten|marchands|fournisseurs|flux|tiendas|proveedores|negozi|fornitori|lojas|winkels|sklepy"
)
_PART = r"(?:part|page|chunk|batch|shard|run|day|week|teil|seite)[ _.=-]?\d+|\d+-of-\d+"
_NAMES_NO_SITE = re.compile(
    rf"(?:(?:{_FILE_WORDS}|{_FOLDER_WORDS}|{_PART}|{DAY_OR_MONTH}|merchant)(?:[ _.-]+|$))*"
    rf"|(?:{_GOODS}|export|data|records|output|crawl)[ _.-]?\d+|part-\d.*",
    re.IGNORECASE,
)
"""`products_2` is a part of one shop's feed, but `feed_2` and `vendor2` are the second shop."""
_AROUND_SITE = re.compile(
    rf"^(?:(?:{_FILE_WORDS})[ _-]+(?=\D))+|(?:[ _.-]+(?:{_FILE_WORDS}|{_PART}|v\d|(?:{_GOODS})[ _-]?\d+)| ?\(\d+\))+$",
    re.IGNORECASE,
)
_PARTITION = re.compile(r"^(?:site|shop|store|merchant)=|^(?:dt|ds|date|day|month|year|hour)=.*", re.IGNORECASE)
_TARGET = re.compile(
    r"[?&](?:\w{0,8}(?:url|link)|u|ued|ulp|dest(?:ination)?|target|redirect)=(https?(?::|%3A|%253A)[^&]+)",
    re.IGNORECASE,
)
_COUNTS_CLICKS = re.compile(
    r"https?://(?:(?:clicks?|clk|track(?:ing)?)\.[^/.]+\.|[^/]+/(?:\w+/)?[a-z]{0,2}click(?:[?/]|-\d|\.(?:php|aspx?)))",
    re.IGNORECASE,
)
_NAMES_A_TIME = re.compile(
    r"(?:(?:first|second|third|last|earlier|later|before|after|previous|again|retry|spring|summer|autumn|fall|winter"
    r"|morning|noon|evening|night(?:ly)?|jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun"
    r"|tmp[._-]?\w{6,10}|(?=[a-f]*\d)[\da-f]{8}[\da-f-]*"  # A temporary folder, and a job's id.
    r"|[qw]\d\d?|20\d\d|\d{1,3})(?:[ _.-]+|$))+",
    re.IGNORECASE,
)
_is_goods_folder = re.compile(_GOODS, re.IGNORECASE).fullmatch

SHORTEST_NAME = 3
"""Fewer letters occur in another name by chance."""


@lru_cache(maxsize=1 << 12)
def site_in_name(name: str) -> str:
    """Without dates, and without the words that any shop's files have. It is empty if nothing else is left.

    >>> [site_in_name(name) for name in ("alder_products_2024-05-01", "m.alder.co.uk", "feeds", "part-00001")]
    ['alder', 'alder.co.uk', '', '']
    """
    name = without_dates(_PARTITION.sub("", name))
    if "_" in name or not is_host(name):
        name = _AROUND_SITE.sub("", name)
    if is_host(name):
        return site_of(name)
    return "" if _NAMES_NO_SITE.fullmatch(name) else name


def names_a_time(name: str) -> bool:
    """Whether a crawl with this name is one of a series, as `second`, `spring-2024` and `7` are."""
    return bool(_NAMES_A_TIME.fullmatch(name))


def host_among(names: list[str]) -> str:
    """The first name that is a host's, so that folders by date or category above the sites do no harm."""
    return next(filter(is_host, map(site_in_name, names)), "")


def first_site(names: list[str]) -> str:
    return next(filter(None, map(site_in_name, names)), "")


def site_of_folders(folders: list[str]) -> str:
    """The first folder that names a site. Those inside `products/` are a shop's own."""
    for folder in folders:
        if site_in_name(folder) or _is_goods_folder(folder):
            return site_in_name(folder)
    return ""


def linked_site(url: str) -> str:
    """The site that a link leads to. It is empty for a network's link that does not say where.

    >>> linked_site("https://n.example/t?url=https%3A%2F%2Falder.example"), linked_site("https://n.example/click?p=1")
    ('alder.example', '')
    """
    if target := _TARGET.search(url):
        return site_of(unquote(unquote(target[1])))
    return "" if _COUNTS_CLICKS.match(url) else site_of(url)


def is_shop_host(host: str) -> bool:
    """As `www.alder.example` is, and an IP address or `files.network.example` is not."""
    return host.lower().removeprefix("www.") == site_of(host) and not host[-1:].isdigit()


def given_site(name: str) -> str:
    """A site as a record gives it. One that is written as an address is the site of that address."""
    return (name.lower().startswith(("http://", "https://", "www.")) and site_of(name)) or name


@lru_cache(maxsize=1 << 12)
def is_named_after(site: str, merchant: str) -> bool:
    """Whether a URL's site is the merchant's own, and not that of a network that counts the clicks.

    >>> is_named_after("alder-shop.de", "Alder"), is_named_after("network.example", "Alder")
    (True, False)
    """
    label, name = plain_name(site.partition(".")[0]), plain_name(merchant)
    first_word = plain_name(merchant.partition(" ")[0])
    return any(len(part) >= SHORTEST_NAME and part in whole for part, whole in ((label, name), (first_word, label)))


class Namesakes:
    """The host that a plain name stands for: `alder` is `alder.example`, unless there is an `alder.test` too.

    >>> Namesakes(["alder.example", "birch.example", "birch.test"]).hosts
    {'alder': 'alder.example'}
    """

    def __init__(self, sites: Iterable[str]) -> None:
        by_name = defaultdict(list)
        for site in sites:
            if is_host(site) and is_shop_host(site):
                by_name[plain_name(site.partition(".")[0])].append(site)
        self.hosts = {name: hosts[0] for name, hosts in by_name.items() if len(hosts) == 1}

    def host_of(self, site: str) -> str:
        """Empty if the site has no namesake."""
        return "" if not self.hosts or "." in site else self.hosts.get(plain_name(site), "")


def key_on_host(key: str, site: str, host: str) -> str:
    """An HTML file in the site's folder gets the key that the page has in a mirror of the host, or in a WARC."""
    return host + key.removeprefix(site) if key.startswith(f"{site}/") else key
