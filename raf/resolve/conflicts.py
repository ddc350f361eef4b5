"""What speaks against two groups of pages being one product."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import product, repeat, starmap

from msgspec import Struct

from raf.discover.agreement import MUCH_ALIKE
from raf.discover.identified import IdentifiedPage, value_of
from raf.discover.model_names import are_related, is_weak, names_differ
from raf.discover.similarity import TitleVectors
from raf.resolve.communities import Communities
from raf.resolve.groups import Products
from raf.resolve.habits import Habits
from raf.resolve.profiles import Profile
from raf.resolve.result import EvidenceKind
from raf.resolve.variants import Variants, Words
from raf.values.words import AMOUNT_UNITS

UNRELATED = 0.05
"""Titles with a lower cosine have nothing but the commonest words in common."""

BEARS_OUT = 0.1
"""The cosine that the rest of two titles needs, where all that joins them is a weak name or a short code."""

SHORTEST_PART = 5
SHORTEST_NUMBER = 6
"""Shorter codes recur by chance."""

OVERRULES = 0.6
"""Titles with this cosine outweigh a different community."""


class Strength(IntEnum):
    """What a link would rest on. The weaker it is, the more can speak against it."""

    TEXT = 0
    NAME = 1
    PART = 2
    GTIN = 3


TEXT, NAME, PART, GTIN = Strength


class Conflict(Struct, frozen=True, gc=False):
    kind: EvidenceKind
    reason: str


class Judge:
    def __init__(
        self, items: Sequence[IdentifiedPage], products: Products, titles: TitleVectors, communities: Communities | None
    ) -> None:
        self._items, self._products, self._communities = items, products, communities
        self.titles = titles
        self.habits = Habits(items)
        self._variants = Variants(titles.vocabulary)

    def conflict(self, page: int, other: int, strength: Strength, shared: str = "") -> Conflict | None:
        """Why the groups of these two pages must not be joined on the identifier `shared`, if anything."""
        one, two = self._products.profile(page), self._products.profile(other)
        first, second = self._items[page], self._items[other]
        if one.apart and not one.apart.isdisjoint(two.watched):
            return Conflict("decision", "a reviewer set them apart")
        if strength is not GTIN:
            if _disjoint(one.gtins, two.gtins):
                return _different("GTINs", one.gtins, two.gtins)
            if one.variant_groups and not one.variant_groups.isdisjoint(two.variant_groups):
                return Conflict("conflict", "a shop marks them up as two variants")
            is_firm = strength is PART and (shared in first.stated or shared in second.stated)
            if not is_firm and (conflict := self._variant_conflict(first, second, one, two, shared)):
                return conflict
            if reason := self._title_difference(first.reading.words, second.reading.words, strength):
                return Conflict("conflict", reason)
            if strength is PART and (conflict := self._numbering_conflict(one.parts, two.parts)):
                return conflict
        return self._kind_conflict(first, second, one, two, strength, shared)

    def titles_differ(self, page: int, other: int) -> bool:
        """Whether the titles describe different variants. An identifier that both pages state outweighs this."""
        if _disjoint(self._products.profile(page).colours, self._products.profile(other).colours):
            return True
        return bool(self._variants.difference(self._items[page].reading.words, self._items[other].reading.words))

    def _title_difference(self, first: Words, second: Words, strength: Strength) -> str:
        if strength is PART:
            return self._variants.size_difference(first, second, AMOUNT_UNITS)
        return self._variants.difference(first, second)

    def _numbering_conflict(self, first: frozenset[str], second: frozenset[str]) -> Conflict | None:
        """Pages may share one code and differ in another, such as a distributor's. But not within one field."""
        if first == second or len(first & second) > 1:
            return None
        for one in sorted(first - second):
            for two in sorted(second - first):
                if self.habits.share_a_field(one, two) and not are_related(one, two):
                    return Conflict("conflict", f"different part numbers: {one} and {two}")
        return None

    def bears_out(self, name: str, page: int, other: int) -> bool:
        """Whether two pages mean the same by a name. A weak name needs a shared word besides the brand and itself."""
        if not is_weak(name):
            return True
        return self.titles.cosine(page, other, without=name.split()) >= BEARS_OUT

    def are_apart(self, one: Profile, two: Profile) -> bool:
        known = self._communities
        if known is None or not one.communities.isdisjoint(two.communities):
            return False
        return all(known.are_apart(a, b) for a in one.communities for b in two.communities)

    def _variant_conflict(
        self, first: IdentifiedPage, second: IdentifiedPage, one: Profile, two: Profile, shared: str
    ) -> Conflict | None:
        if one.parts and two.parts:
            own, others = one.parts - {shared}, two.parts - {shared}
            if _disjoint(own, others) and _are_rival_numbers(own, others, first.reading.name):
                return _different("part numbers", own, others)
        if _disjoint(one.colours, two.colours):
            return _different("colours", one.colours, two.colours)
        sites = one.sites & two.sites & self.habits.tidy_sites
        if sites and first.page.title != second.page.title:
            return Conflict("conflict", f"{min(sites)} lists them as two products")
        return None

    def _kind_conflict(
        self, first: IdentifiedPage, second: IdentifiedPage, one: Profile, two: Profile, strength: Strength, shared: str
    ) -> Conflict | None:
        """Whether the pages are about different things altogether, as when two shops' stock numbers collide."""
        page, other, cosine = first.number, second.number, self.titles.cosine
        names = one.names & two.names
        has_one_name = bool(names) and any(map(self.bears_out, names, repeat(page), repeat(other)))
        if strength is NAME and names and not has_one_name:
            return Conflict("conflict", "unrelated titles")
        is_apart = strength is not GTIN and self.are_apart(one, two)
        if (has_one_name and not is_apart) or not (first.reading.words and second.reading.words):
            return None
        if is_apart and strength is not TEXT and cosine(page, other) < OVERRULES:
            return Conflict("community", "their sources sell different kinds of product")
        if _disjoint(one.names, two.names) and all(starmap(names_differ, product(one.names, two.names))):
            are_aliases = _quote_each_other(first, second) or (
                strength is GTIN and not _disjoint(one.brands, two.brands) and self.habits.may_be_aliases(first, second)
            )
            return None if are_aliases else _different("models", one.names, two.names)
        if strength is GTIN:
            return None
        if _disjoint(one.brands, two.brands) and cosine(page, other) < OVERRULES / 2:
            return _different("brands", one.brands, two.brands)
        if _recurs_by_chance(shared):
            least = MUCH_ALIKE if len(shared) < SHORTEST_PART else BEARS_OUT
            is_related = cosine(page, other, without=one.brands) >= least
        else:
            is_related = not one.brands.isdisjoint(two.brands) or cosine(page, other) >= UNRELATED
        return None if is_related else Conflict("conflict", "unrelated titles")


def _are_rival_numbers(first: frozenset[str], second: frozenset[str], name: str) -> bool:
    """`W370/B` and `W370/R` are rivals. `W370/B` and `2186B002` are of two systems, and may both be right."""
    if any(starmap(are_related, product(first, second))):
        return False
    return not name or not {name in one for one in first}.isdisjoint(name in two for two in second)


def _recurs_by_chance(value: str) -> bool:
    """A word, such as `UNKNOWN`, or a short code."""
    return value.isalpha() or 0 < len(value) < (SHORTEST_NUMBER if value.isdigit() else SHORTEST_PART)


def _quote_each_other(first: IdentifiedPage, second: IdentifiedPage) -> bool:
    """Whether one page's name is an identifier on the other: one title leads with the part number, say."""
    return ("+" in first.model_name) == ("+" in second.model_name) and (
        _quotes(second, first) or _quotes(first, second)
    )


def _quotes(item: IdentifiedPage, other: IdentifiedPage) -> bool:
    names = {other.reading.name, other.reading.codes[0].value} if other.reading.codes else set()
    return not names.isdisjoint(map(value_of, item.identifiers + item.stock_numbers))


def _disjoint(first: frozenset[str], second: frozenset[str]) -> bool:
    return first.isdisjoint(second) if first and second else False


def _different(what: str, first: frozenset[str], second: frozenset[str]) -> Conflict:
    return Conflict("conflict", f"different {what}: {min(first).strip()} and {min(second).strip()}")
