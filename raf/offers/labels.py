"""Training labels that nobody wrote: what a page's markup declares, and what its linked pages bear out."""

import re
from collections import Counter
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from raf.offers.prices import (
    Price,
    currency_code,
    own_price,
    printed_prices,
    read_declared_price,
)
from raf.page.model import Page, Regions
from raf.page.parse import field_name
from raf.wrappers.mentions import MAX_MENTIONS, Mention, whole_regions
from raf.wrappers.text import COLONS, overlap, squash, words

MIN_TITLE_SCORE = 0.35
"""The overlap of words that makes a plain region the title. A heading needs less."""
MIN_LINKED_OVERLAP = 0.15
"""A title that shares less with the linked page's is the shop's name, which some shops give to every window."""
MAX_TITLE_LENGTH = 400
MAX_BRAND_LENGTH = 50
MAX_BRAND_LIST = 8
"""More regions of one path than this, with no label between them, are a menu of brands."""
CENT = Decimal("0.01")

_META_PROPERTIES = {
    **dict.fromkeys(("product:brand", "og:brand"), "brand"),
    **dict.fromkeys(("product:price:amount", "og:price:amount", "product:price"), "price"),
    **dict.fromkeys(("product:price:currency", "og:price:currency"), "priceCurrency"),
}
_HEADING = re.compile(r"/h([1-6])\b")
_BRAND_LABEL = re.compile(
    r"(?:brand|manufacturer|make|mfr|mfg|marke|hersteller|marque|fabricant|marca|fabricante|produttore|merk|fabrikant"
    r"|marka|producent|výrobce|značka|märke|бренд|производитель|ブランド|メーカー|品牌)(?:name)?"
)


class Declared(NamedTuple):
    """What a page's markup and meta tags, or a record's schema.org field names, say outright."""

    title: str
    brand: str
    price: Price | None
    currency: str


class Labels(NamedTuple):
    title: list[Mention]
    brand: list[Mention]
    price: list[Mention]


def declared(page: Page) -> Declared:
    said = {name: meta.content.strip() for meta in page.metas if (name := _META_PROPERTIES.get(meta.name))}
    said |= {value.name: value.text for value in reversed(page.markup.values) if not value.additional}
    price = read_declared_price(said.get("price") or said.get("lowPrice", ""))
    return Declared(
        said.get("name", ""),
        said.get("brand") or said.get("manufacturer", ""),
        price if price and price.amount else None,
        currency_code(said.get("priceCurrency", "")),
    )


@lru_cache(maxsize=1 << 14)
def is_brand_label(text: str) -> bool:
    return _BRAND_LABEL.fullmatch(squash(text)) is not None


def label_page(page: Page, title: str, witness: tuple[Page, str] | None) -> Labels:
    """`witness` is a page of the same product on another site, with its title."""
    said = declared(page)
    titles = _title_mentions(page, said.title or title)
    if witness and not said.title and overlap(set(words(title)), set(words(witness[1]))) < MIN_LINKED_OVERLAP:
        titles = _title_mentions(page, witness[1]) or titles
    shown = titles[0].value(page.regions) if titles else said.title or title
    brands = _brand_mentions(page, said.brand, [shown, witness[1] if witness else ""])
    return Labels(titles, brands, _price_mentions(page, said.price, titles, witness))


def _title_mentions(page: Page, title: str) -> list[Mention]:
    """The region most like the page's title, where a heading counts for more and the head's `title` for nothing."""
    regions, wanted = page.regions, set(words(title))
    best, best_score = None, MIN_TITLE_SCORE
    for index, text in enumerate(regions.texts):
        if len(title) <= 5 * len(text) <= 5 * MAX_TITLE_LENGTH and not regions.paths[index].endswith("/title"):
            likeness = overlap(wanted, set(words(text)))
            score = likeness + _prominence(regions.paths[index]) - 0.2 * regions.in_link[index] if likeness else 0
            if score > best_score:
                best, best_score = index, score
    if best is None:
        return []
    # A brand often has an element of its own at the start of the heading. What trails it is a part number or a badge.
    start = best
    while "/h1" in regions.paths[start] and "/h1" in regions.paths[start - 1] and _in_one_heading(regions, start):
        start -= 1
    return [Mention(start, best + 1)]


def _in_one_heading(regions: Regions, index: int) -> bool:
    """Whether the region is in the same `h1` as the one before."""
    inside = regions.paths[index].rpartition("/h1")[2].count("/")
    return index > 0 and regions.forks[index] >= regions.depths[index] - inside


@lru_cache(maxsize=1 << 12)
def _prominence(path: str) -> float:
    heading, own = _HEADING.search(path), path.rpartition("/")[2].lower()
    rank = 0.0 if not heading else 0.4 if heading[1] == "1" else 0.2
    return rank + 0.15 * ("title" in own or "name" in own) - 0.3 * ("crumb" in path.lower())


def _brand_mentions(page: Page, brand: str, titles: list[str]) -> list[Mention]:
    """The regions that a label calls the brand; else those that give the declared brand, or open a title."""
    regions = page.regions
    openings = {"".join(words(title)[:count]) for title in titles for count in (1, 2) if count < len(words(title))}
    wanted = {squash(brand)} if brand else openings
    repeats = Counter(regions.paths)
    labelled, alike = [], []
    for index, text in enumerate(regions.texts):
        if len(text) > MAX_BRAND_LENGTH:
            continue
        name, colon, value = text.partition(":")
        if colon and squash(value) and is_brand_label(name):
            labelled.append(Mention(index, index + 1, name + colon))
        elif squash(text) and _follows_brand_label(page, index):
            labelled.append(whole_regions(regions, index, index + 1))
        elif squash(text) in wanted and repeats[regions.paths[index]] <= MAX_BRAND_LIST:
            alike.append(whole_regions(regions, index, index + 1))
    borne_out = [mention for mention in labelled if squash(mention.value(regions)) in wanted]
    return (borne_out or labelled[:1] or alike)[:MAX_MENTIONS]


def _follows_brand_label(page: Page, index: int) -> bool:
    regions = page.regions
    if page.is_record:
        return is_brand_label(field_name(regions.paths[index]))
    label = index - 1 - (regions.texts[index - 1] in COLONS)
    if label < 0 or len(regions.texts[label]) > MAX_BRAND_LENGTH or not is_brand_label(regions.texts[label]):
        return False
    # Over a menu or a drop-down list of brands, the label is followed by several regions of one path.
    is_list = regions.paths[index : index + 3].count(regions.paths[index]) == 3
    in_row = regions.paths[label] == regions.paths[index] and regions.forks[label] < regions.forks[index]
    return not regions.in_link[label] and (in_row or not is_list) and not regions.texts[index].endswith(COLONS)


def _price_mentions(
    page: Page, price: Price | None, titles: list[Mention], witness: tuple[Page, str] | None
) -> list[Mention]:
    if price:
        same = [p.mention for p in printed_prices(page.regions) if abs(p.price.amount - price.amount) < CENT]
        return same[:MAX_MENTIONS]
    elsewhere = _witness_price(*witness) if witness else None
    own = own_price(page.regions, titles[0].start if titles else None, elsewhere)
    return [own.mention] if own else []


def _witness_price(page: Page, title: str) -> Decimal | None:
    if price := declared(page).price:
        return price.amount
    titles = _title_mentions(page, title)
    own = own_price(page.regions, titles[0].start if titles else None, None)
    return own.price.amount if own else None
