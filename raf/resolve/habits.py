"""How each site lists and numbers its products, as its pages show."""

from collections.abc import Sequence
from functools import cached_property

from raf.discover.identified import IdentifiedPage, by_site, value_of

ENOUGH_PAGES = 20
TIDY = 0.9
MARKETPLACE = 0.8
"""By its share of pages with identifiers of their own, a site of enough pages is tidy (it lists a product once) from
the first figure on, and a marketplace below the second."""

FIELDS_KEPT = 4
"""Bounds what is remembered of a part number that thousands of sources print."""


class Habits:
    def __init__(self, items: Sequence[IdentifiedPage]) -> None:
        shares = _distinct_shares(items)
        self.tidy_sites = frozenset(site for site, share in shares.items() if share >= TIDY)
        self.marketplaces = frozenset(site for site, share in shares.items() if share < MARKETPLACE)
        self._items = items

    def may_be_aliases(self, first: IdentifiedPage, second: IdentifiedPage) -> bool:
        """Whether two shops may call one product by two names. Not if either has a page for the other's name."""
        is_known = any(two.model_name in self._names[one.site] for one, two in ((first, second), (second, first)))
        return not is_known and self.marketplaces.isdisjoint((first.site, second.site))

    def share_a_field(self, first: str, second: str) -> bool:
        """Whether some source prints both part numbers in one field, and so holds them to be two products."""
        return any(field in self._fields.get(second, ()) for field in self._fields.get(first, ()))

    @cached_property
    def _names(self) -> dict[str, set[str]]:
        return {site: {item.model_name for item in own} for site, own in by_site(self._items)}

    @cached_property
    def _fields(self) -> dict[str, tuple[str, ...]]:
        """The extractors of each stated part number."""
        fields: dict[str, tuple[str, ...]] = {}
        for item in self._items:
            for found in item.identifiers:
                if found.kind == "part" and found.value in item.stated:
                    known = fields.get(found.value, ())
                    if len(known) < FIELDS_KEPT and found.extractor not in known:
                        fields[found.value] = (*known, found.extractor)
        return fields


def _distinct_shares(items: Sequence[IdentifiedPage]) -> dict[str, float]:
    shares = {}
    for site, own in by_site(items):
        printed = [frozenset(map(value_of, item.identifiers)) for item in own if item.identifiers]
        if len(printed) >= ENOUGH_PAGES:
            shares[site] = len(set(printed)) / len(printed)
    return shares
