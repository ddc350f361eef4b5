"""Pages that show no single product: listings, and error pages served with status 200."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import median

from raf.discover.identified import IdentifiedPage
from raf.values.tokens import has_digit

LISTED_PRODUCTS = 5
"""A page lists products if it links to this many, and to over twice as many as its site's product pages do."""

SAME_TITLE = 3
"""This many pages of a site with one title and no identifier are not products."""

IDENTIFIED = 0.7
FAMILIAR = 0.4
"""Where this share of a site's pages has an identifier, a page with no code or brand is a product only if
this share of its title's words is in the titles of identified products. That knows `Page not found` in any language."""

_names_an_error = re.compile(
    r"(?i)(?:^|[|:–-] )(?:(?:error )?[45]\d\d\W*)?(?:(?:page|product|item) not found|not found|access denied|forbidden"
    r"|seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|pagina non trovata)\W*(?:$|[|:–-] )"
).search
"""A site with few pages has too few titles to tell an error page by."""
_is_status = re.compile(r"[45]\d\d").fullmatch


def find_non_products(pages: Sequence[IdentifiedPage]) -> list[int]:
    """Their numbers. A record is always a product, even a bare table of specifications."""
    numbers: list[int] = []
    by_site = defaultdict(list)
    for page in pages:
        if not page.is_record:
            by_site[page.site].append(page)
    titles = (page.reading.words for page in pages if page.is_numbered)
    vocabulary = set(chain.from_iterable(titles)) if by_site else set()
    for own in by_site.values():
        numbers += _site_non_products(own, vocabulary)
    return numbers


def _site_non_products(pages: Sequence[IdentifiedPage], vocabulary: set[str]) -> Iterator[int]:
    labelled = [page for page in pages if _has_field(page)]
    usual_teasers = median(page.page.teasers for page in labelled or pages)
    is_mostly_identified = sum(page.is_numbered for page in pages) >= IDENTIFIED * len(pages)
    doubtful = [page for page in pages if not page.stated and page.page.marked_as != "product"]
    titles = Counter(page.page.title for page in doubtful if not page.is_numbered)
    for page in doubtful:
        lists_products = page.page.teasers >= LISTED_PRODUCTS and page.page.teasers > 2 * usual_teasers
        is_listing = page.page.marked_as == "listing"
        if _has_field(page):  # A number of the shop's own, which a listing may have too.
            is_product = bool(page.reading.name) or not lists_products
        elif page.identifiers:
            is_product = not (lists_products and (is_listing or bool(labelled)))
        else:
            is_error = titles[page.page.title] >= SAME_TITLE or (is_mostly_identified and _is_strange(page, vocabulary))
            is_error = is_error or bool(_names_an_error(page.page.title))
            is_product = bool(page.page.title) and not (lists_products or is_listing or is_error)
        if not is_product:
            yield page.number


def _is_strange(page: IdentifiedPage, vocabulary: set[str]) -> bool:
    words = page.reading.words
    if page.page.brand or page.reading.brand or any(has_digit(word) and not _is_status(word) for word in words):
        return False
    return sum(word in vocabulary for word in words) < FAMILIAR * len(words)


def _has_field(page: IdentifiedPage) -> bool:
    return bool(page.stated or page.stock_numbers)
