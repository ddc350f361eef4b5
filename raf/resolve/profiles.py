"""What the pages of a group say about their product, together."""

from collections.abc import Sequence, Set
from functools import cache
from typing import TypeVar

from msgspec import Struct

from raf.discover.identified import IdentifiedPage
from raf.values.words import COLOURS

T = TypeVar("T")

MOST_VALUES = 100
"""A group with so many brands, names, GTINs or part numbers notes no more, as each comparison goes through them."""

NOTHING: frozenset[str] = frozenset()

_COLOUR_WORDS = frozenset(COLOURS)


class Profile(Struct, gc=False):
    sites: set[str]
    brands: frozenset[str]
    names: frozenset[str]
    gtins: frozenset[str]
    parts: frozenset[str]
    colours: frozenset[str]
    variant_groups: Set[str]
    communities: Set[int]
    apart: frozenset[int] = frozenset()
    """Pages that a reviewer set apart from one of these."""
    watched: frozenset[int] = frozenset()
    """Those of these pages that a reviewer set apart from another."""

    def absorb(self, other: "Profile") -> None:
        """Most pages bring a site and nothing else. Sets that stay as they are can stay shared."""
        self.sites |= other.sites
        if not other.brands <= self.brands:
            self.brands = _bounded(self.brands, other.brands)
        if not other.names <= self.names:
            self.names = _bounded(self.names, other.names)
        if not other.gtins <= self.gtins:
            self.gtins = _bounded(self.gtins, other.gtins)
        if not other.parts <= self.parts:
            self.parts = _bounded(self.parts, other.parts)
        if not other.colours <= self.colours:
            self.colours |= other.colours
        if not other.communities <= self.communities:
            self.communities = _grown(self.communities, other.communities)
        if other.variant_groups:
            self.variant_groups = _grown(self.variant_groups, other.variant_groups)
        if other.apart:
            self.apart |= other.apart
            self.watched |= other.watched


def _bounded(own: frozenset[str], added: frozenset[str]) -> frozenset[str]:
    return own if len(own) >= MOST_VALUES else own | added


def _grown(own: Set[T], added: Set[T]) -> set[T]:
    """A frozen set may be shared, and is copied once. From then on it grows in place."""
    grown = own if isinstance(own, set) else set(own)
    grown.update(added)
    return grown


class Profiler:
    """Makes the profile of a single page."""

    def __init__(self, items: Sequence[IdentifiedPage], communities: Sequence[int]) -> None:
        """`communities` has one for each source."""
        self._items = items
        self._communities = [frozenset([community]) for community in communities]
        self._brands = cache(lambda brand: frozenset([brand]) if brand else NOTHING)
        self._colours = cache(lambda colours: colours)  # A set takes 216 bytes, even an empty one: share them.

    def profile(self, page: int) -> Profile:
        item = self._items[page]
        group = item.page.variant_group
        return Profile(
            {item.site},
            self._brands(item.reading.brand),
            frozenset([item.model_name]) if item.model_name else NOTHING,
            frozenset(item.gtins) if len(item.gtins) == 1 else NOTHING,
            frozenset(item.parts) if item.parts else NOTHING,
            self._colours(_COLOUR_WORDS.intersection(item.reading.words)),
            frozenset([f"{item.site} {group}"]) if group else NOTHING,
            self._communities[item.source],
        )
