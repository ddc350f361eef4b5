"""Pages that show no single product: listings, and error pages served with status 200."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from statistics import median

from raf.resolve.items import Item
from raf.values.tokens import has_digit

LISTED_PRODUCTS = 5
"""A page lists products if it links to this many, and to over twice as many as its site's product pages do."""

SAME_TITLE = 3
"""This many pages of a site with one title and no identifier are not products."""

IDENTIFIED = 0.7
FAMILIAR = 0.4
"""Where this share of a site's pages has an identifier, a page with no code or brand is a product only if
this share of its title's words is in the titles of identified products. That knows `Page not found` in any language."""

_is_status = re.compile(r"[45]\d\d").fullmatch


def mark_non_products(items: Sequence[Item]) -> None:
    """Clear `is_product` and the identifiers of such pages. A record is a product unless it is empty."""
    by_site = defaultdict(list)
    for item in items:
        if item.is_record:
            item.is_product = bool(item.page.title) or item.is_numbered
        else:
            by_site[item.site].append(item)
    titles = (item.reading.words for item in items if item.is_numbered)
    vocabulary = set(chain.from_iterable(titles)) if by_site else set()
    for pages in by_site.values():
        _mark_site(pages, vocabulary)


def _mark_site(items: Sequence[Item], vocabulary: set[str]) -> None:
    labelled = [item for item in items if _has_field(item)]
    usual_teasers = median(item.page.teasers for item in labelled or items)
    is_mostly_identified = sum(item.is_numbered for item in items) >= IDENTIFIED * len(items)
    doubtful = [item for item in items if not item.stated and item.page.marked_as != "product"]
    titles = Counter(item.page.title for item in doubtful if not item.is_numbered)
    for item in doubtful:
        page = item.page
        lists_products = page.teasers >= LISTED_PRODUCTS and page.teasers > 2 * usual_teasers
        is_listing = page.marked_as == "listing"
        if _has_field(item):  # A number of the shop's own, which a listing may have too.
            item.is_product = bool(item.reading.name) or not lists_products
        elif item.identifiers:
            item.is_product = not (lists_products and (is_listing or bool(labelled)))
        else:
            is_error = titles[page.title] >= SAME_TITLE or (is_mostly_identified and _is_strange(item, vocabulary))
            item.is_product = bool(page.title) and not (lists_products or is_listing or is_error)
        if not item.is_product:
            item.identifiers = item.stock_numbers = ()


def _is_strange(item: Item, vocabulary: set[str]) -> bool:
    words = item.reading.words
    if item.page.brand or item.reading.brand or any(has_digit(word) and not _is_status(word) for word in words):
        return False
    return sum(word in vocabulary for word in words) < FAMILIAR * len(words)


def _has_field(item: Item) -> bool:
    return bool(item.stated or item.stock_numbers)
