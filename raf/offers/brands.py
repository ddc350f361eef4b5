"""Brands for pages that state none: the crawl's other pages say which words of a title are one."""

from collections import Counter
from collections.abc import Iterable, Mapping

from raf.offers.model import Offer
from raf.wrappers.text import squash

TITLE_OPENING = 3
"""A brand comes among a title's first words. Later it may name what an accessory is for."""
MAX_BRAND_WORDS = 2
MIN_BRAND_PAGES = 2
"""One seller's entry in a brand field makes no brand."""


def stated_brands(pages: Iterable[Offer]) -> Counter[str]:
    """The squashed brands that pages state and open their titles with."""
    opening = (page.brand for page in pages if page.brand and page.title.casefold().startswith(page.brand.casefold()))
    brands: Counter[str] = Counter()
    for brand, count in Counter(opening).items():
        brands[squash(brand)] += count
    return brands


def known_brands(stated: Mapping[str, int]) -> frozenset[str]:
    return frozenset(brand for brand, pages in stated.items() if pages >= MIN_BRAND_PAGES and brand[:1].isalpha())


def brand_in_title(title: str, brands: frozenset[str]) -> str:
    """As the title spells it."""
    parts = title.split(maxsplit=TITLE_OPENING + MAX_BRAND_WORDS)
    for start in range(min(TITLE_OPENING, len(parts))):
        if start and parts[start - 1].casefold() in ("for", "für", "pour", "para", "per", "voor", "fits"):
            break
        for length in range(1, MAX_BRAND_WORDS + 1):
            if squash(name := " ".join(parts[start : start + length])) in brands:
                return name.strip(" ,:-()[]")
    return ""
