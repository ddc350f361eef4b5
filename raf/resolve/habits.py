"""How each site lists and numbers its products, as its pages show."""

from collections import Counter
from collections.abc import Sequence

from raf.resolve.items import Item

ENOUGH_PAGES = 20
TIDY = 0.9
MARKETPLACE = 0.8
"""By its share of pages with identifiers of their own, a site of enough pages is tidy (it lists a product once) from
the first figure on, and a marketplace below the second."""

FIELDS_KEPT = 4
"""Bounds what is remembered of a part number that thousands of sources print."""


class Habits:
    def __init__(self, items: Sequence[Item]) -> None:
        shares = _distinct_shares(items)
        self.tidy_sites = frozenset(site for site, share in shares.items() if share >= TIDY)
        self.marketplaces = frozenset(site for site, share in shares.items() if share < MARKETPLACE)
        self._fields: dict[str, tuple[str, ...]] = {}
        for item in items:
            for found in item.identifiers:
                if found.kind == "part" and found.value in item.stated:
                    known = self._fields.get(found.value, ())
                    if len(known) < FIELDS_KEPT and found.extractor not in known:
                        self._fields[found.value] = (*known, found.extractor)

    def share_a_field(self, first: str, second: str) -> bool:
        """Whether some source prints both part numbers in one field, and so holds them to be two products."""
        return any(field in self._fields.get(second, ()) for field in self._fields.get(first, ()))


def _distinct_shares(items: Sequence[Item]) -> dict[str, float]:
    pages: Counter[str] = Counter()
    distinct = set()
    for item in items:
        if values := sorted(identifier.value for identifier in item.global_identifiers()):
            pages[item.site] += 1
            distinct.add((item.site, *values))
    products = Counter(site for site, *_ in distinct)
    return {site: products[site] / count for site, count in pages.items() if count >= ENOUGH_PAGES}
