"""How each site lists and numbers its products, as its pages show."""

from collections.abc import Sequence

from raf.resolve.items import Item, by_site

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
        self._names = {site: {item.name for item in own} for site, own in by_site(items)}
        self._fields: dict[str, tuple[str, ...]] = {}
        for item in items:
            for found in item.identifiers:
                if found.kind == "part" and found.value in item.stated:
                    known = self._fields.get(found.value, ())
                    if len(known) < FIELDS_KEPT and found.extractor not in known:
                        self._fields[found.value] = (*known, found.extractor)

    def may_be_aliases(self, first: Item, second: Item) -> bool:
        """Whether two shops may call one product by two names. Not if either has a page for the other's name."""
        is_known = any(two.name in self._names[one.site] for one, two in ((first, second), (second, first)))
        return not is_known and self.marketplaces.isdisjoint((first.site, second.site))

    def share_a_field(self, first: str, second: str) -> bool:
        """Whether some source prints both part numbers in one field, and so holds them to be two products."""
        return any(field in self._fields.get(second, ()) for field in self._fields.get(first, ()))


def _distinct_shares(items: Sequence[Item]) -> dict[str, float]:
    shares = {}
    for site, own in by_site(items):
        printed = [values for item in own if (values := frozenset(i.value for i in item.global_identifiers()))]
        if len(printed) >= ENOUGH_PAGES:
            shares[site] = len(set(printed)) / len(printed)
    return shares
