"""Training labels that nobody wrote: what a page's markup declares, and what its wording and layout suggest."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from raf.offers.declared import declared
from raf.offers.price_wording import Wording
from raf.offers.prices import PagePrices
from raf.page.labelled import declared_brand, labelled_values
from raf.page.model import Page, Regions
from raf.values.brands import LONGEST_BRAND, read_brand
from raf.values.roles import Role
from raf.wrappers.mentions import MAX_MENTIONS, Mention, whole_regions
from raf.wrappers.text import overlap, squash, words

MIN_TITLE_SCORE = 0.35
"""The overlap of words that makes a plain region the title. A heading needs less."""
MAX_TITLE_LENGTH = 400
NEAR_HEADING = 3
"""In regions."""
MAX_BRAND_LIST = 8
"""More regions of one path than this, with no label between them, are a menu of brands."""

_is_named_for_brand = re.compile(r"(?i)brand|manufact|vendor|designer|producer|maker|hersteller|mar[kc][ae]\b").search
_HEADING = re.compile(r"/h([1-6])\b")


class Labels(NamedTuple):
    title: list[Mention]
    brand: list[Mention]
    price: list[Mention]
    is_on_sale: bool


def label_page(page: Page, title: str) -> Labels:
    said = declared(page.markup.values, page.metas)
    titles = _title_mentions(page, said.title or title)
    shown = titles[0].value(page.regions) if titles else said.title or title
    heading = titles[0].start if titles else main_heading(page.regions)
    prices = PagePrices(page.regions, heading)
    own = prices.like(said.price.amount) if said.price else prices.own()
    same = prices.printing(own.money.amount) if own and said.price else [own] if own else []
    is_on_sale = any(Wording.SALE in price.wording for price in same)
    return Labels(
        titles, _brand_mentions(page, shown, heading), [price.mention for price in same[:MAX_MENTIONS]], is_on_sale
    )


def main_heading(regions: Regions) -> int | None:
    """The longest text in an `h1` that is no link."""
    headings = [index for index, path in enumerate(regions.paths) if "/h1" in path and not regions.in_link[index]]
    return max(headings, key=lambda index: len(regions.texts[index]), default=None)


def _title_mentions(page: Page, title: str) -> list[Mention]:
    """The region most like the page's title, where a heading counts for more and the head's `title` for nothing."""
    regions, wanted = page.regions, set(words(title)).difference(words(page.site))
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


def _brand_mentions(page: Page, title: str, heading: int | None) -> list[Mention]:
    """The regions that a label calls the brand; else those that give the declared brand, or open the title."""
    regions, brand = page.regions, declared_brand(page)
    openings = {"".join(words(title)[:count]) for count in (1, 2, 3) if count < len(words(title))}
    wanted = {squash(brand)} if brand else openings
    labelled = [
        Mention(found.region, found.region + 1, found.lead)
        if found.lead
        else whole_regions(regions, found.region, found.region + 1)
        for found in labelled_values(regions).get(Role.BRAND, ())
        if read_brand(found.value)
    ]
    repeats = Counter(regions.paths)
    alike = [
        whole_regions(regions, index, index + 1)
        for index, text in enumerate(regions.texts)
        if len(text) <= LONGEST_BRAND and squash(text) in wanted and repeats[regions.paths[index]] <= MAX_BRAND_LIST
    ]
    alike = [mention for mention in alike if brand or _is_set_like_a_brand(regions, mention.start, heading)]
    borne_out = [mention for mention in labelled if squash(mention.value(regions)) in wanted]
    return (borne_out or labelled[:1] or alike)[:MAX_MENTIONS]


def _is_set_like_a_brand(regions: Regions, index: int, heading: int | None) -> bool:
    """A title's first word may also be a category or a badge. A brand is named so, or is a link or a heading by it."""
    path = regions.paths[index]
    is_near = heading is not None and abs(index - heading) <= NEAR_HEADING and "crumb" not in path.lower()
    return bool(_is_named_for_brand(path)) or (is_near and (regions.in_link[index] or bool(_HEADING.search(path))))
