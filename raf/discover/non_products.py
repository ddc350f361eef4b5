"""Pages that show no single product: listings, and error pages served with status 200."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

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


class Habits(Struct, frozen=True, array_like=True):
    """What a site's HTML pages are usually like."""

    teasers: float
    has_fields: bool
    is_mostly_identified: bool
    repeated_titles: frozenset[str]

    @staticmethod
    def learn(site_pages: Sequence[IdentifiedPage]) -> "Habits | None":
        """None for a site of records."""
        if not (pages := [page for page in site_pages if not page.is_record]):
            return None
        labelled = [page for page in pages if _has_field(page)]
        titles = Counter(page.page.title for page in pages if _is_doubtful(page) and not page.is_numbered)
        return Habits(
            teasers=median(page.page.teasers for page in labelled or pages),
            has_fields=bool(labelled),
            is_mostly_identified=sum(page.is_numbered for page in pages) >= IDENTIFIED * len(pages),
            repeated_titles=frozenset(title for title, count in titles.items() if count >= SAME_TITLE),
        )

    def shows_product(self, page: IdentifiedPage, product_words: Container[str]) -> bool:
        """A record always does, even a bare table of specifications."""
        if not _is_doubtful(page):
            return True
        lists_products = page.page.teasers >= LISTED_PRODUCTS and page.page.teasers > 2 * self.teasers
        is_listing, title = page.page.marked_as == "listing", page.page.title
        if _has_field(page):  # A number of the shop's own, which a listing may have too.
            return bool(page.reading.name) or not lists_products
        if page.identifiers:
            return not (lists_products and (is_listing or self.has_fields))
        is_error = title in self.repeated_titles or (self.is_mostly_identified and _is_strange(page, product_words))
        return bool(title) and not (lists_products or is_listing or is_error or _names_an_error(title))


def mark_non_products(
    pages: Sequence[IdentifiedPage], habits: Habits | None, product_words: Container[str]
) -> list[IdentifiedPage]:
    """Of one site. `product_words` are those of the crawl's titles whose pages print a number."""
    return [page if not habits or habits.shows_product(page, product_words) else no_product(page) for page in pages]


def no_product(page: IdentifiedPage) -> IdentifiedPage:
    return replace(page, is_product=False, identifiers=(), stock_numbers=())


def _is_doubtful(page: IdentifiedPage) -> bool:
    return not (page.is_record or page.stated or page.page.marked_as == "product")


def _is_strange(page: IdentifiedPage, vocabulary: Container[str]) -> bool:
    words = page.reading.words
    if page.page.brand or page.reading.brand or any(has_digit(word) and not _is_status(word) for word in words):
        return False
    return sum(word in vocabulary for word in words) < FAMILIAR * len(words)


def _has_field(page: IdentifiedPage) -> bool:
    return bool(page.stated or page.stock_numbers)
