"""Pages that show no single product: listings, and error pages served with status 200."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from raf.resolve.items import Item

LISTED_PRODUCTS = 8
"""A page lists products if it links to this many, and to over twice as many as its site's product pages do."""

SAME_TITLE = 3
"""This many pages of a site with one title and no identifier are not products."""

IDENTIFIED = 0.7
FAMILIAR = 0.4
"""Where this share of a site's pages has an identifier, a page without one or a brand is a product only if
this share of its title's words is in the titles of identified products. That knows `Page not found` in any language."""


def mark_non_products(items: Sequence[Item], are_records: Sequence[bool]) -> None:
    """Clear `is_product` and the identifiers of such pages. A record is a product unless it is empty."""
    by_site = defaultdict(list)
    for item in items:
        if are_records[item.source]:
            item.is_product = bool(item.page.title or item.identifiers)
        else:
            by_site[item.site].append(item)
    vocabulary = {word for item in items if item.identifiers for word in item.reading.words} if by_site else set()
    for pages in by_site.values():
        _mark_site(pages, vocabulary)


def _mark_site(items: Sequence[Item], vocabulary: set[str]) -> None:
    labelled = [item for item in items if _has_field(item)]
    bare = [item for item in items if not _has_field(item)]
    usual_teasers = median(item.page.teasers for item in labelled or items)
    is_mostly_identified = sum(bool(item.identifiers) for item in items) >= IDENTIFIED * len(items)
    titles = Counter(item.page.title for item in bare)
    for item in bare:
        page, words = item.page, item.reading.words
        lists_products = page.teasers >= LISTED_PRODUCTS and page.teasers > 2 * usual_teasers
        if item.identifiers:
            item.is_product = not (lists_products and (page.is_listing or bool(labelled)))
        else:
            is_unfamiliar = sum(word in vocabulary for word in words) < FAMILIAR * len(words)
            is_strange = is_mostly_identified and is_unfamiliar and not (page.brand or item.reading.brand)
            is_repeated = titles[page.title] >= SAME_TITLE
            item.is_product = bool(page.title) and not (lists_products or page.is_listing or is_strange or is_repeated)
        if not item.is_product:
            item.identifiers = ()


def _has_field(item: Item) -> bool:
    return bool(item.stated) or any(identifier.scope == "local" for identifier in item.identifiers)
