"""The numbers that each page gives its product, and the links that they propose."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from msgspec import Struct

from raf.resolve.conflicts import GTIN, NAME, PART, SHORTEST_PART, Strength
from raf.resolve.items import Item

MANY = 3
"""A page with this many part numbers in one place, or with two GTINs, names several products."""

Pages = dict[str, list[int]]


class Claim(Struct, frozen=True, gc=False):
    """Pages that print one identifier."""

    value: str
    strength: Strength
    pages: list[int]


def choose_numbers(items: Sequence[Item]) -> None:
    """Set each item's `gtins` and `parts`."""
    for item in items:
        for found in item.identifiers:
            if found.kind == "gtin":
                item.gtins += (found.value,)
            elif found.kind == "part" and len(found.value) >= SHORTEST_PART:
                item.parts += (found.value,)
        if item.parts and (len(item.identifiers) >= MANY or item.reading.name in item.parts):
            item.parts = _own_parts(item)
    if aliases := _gtin_aliases(items):
        for item in items:
            if not aliases.keys().isdisjoint(item.gtins):
                item.gtins = tuple({aliases.get(value, value): None for value in item.gtins})


def make_claims(items: Sequence[Item]) -> Iterator[Claim]:
    """Every proposal, in the order in which it is heard."""
    gtins, parts, weak, names = (defaultdict[str, list[int]](list) for _ in range(4))
    for item in items:
        if len(item.gtins) == 1:
            gtins[item.gtins[0]].append(item.number)
        for value in item.parts:
            parts[value].append(item.number)
        for found in () if item.parts else item.identifiers:
            if found.kind != "gtin" and found.value in item.stated:
                weak[found.value].append(item.number)
        if item.name:
            names[item.name].append(item.number)
    for value, page in list(_titles_led_by_parts(items, parts)):
        parts[value].append(page)
    for item in items:
        for value in item.gtins if len(item.gtins) > 1 else ():
            weak[value] += [item.number, *gtins.get(value, ())[:1]]
    return chain.from_iterable(map(_rarest_first, (GTIN, PART, NAME, NAME), (gtins, parts, weak, names)))


def _gtin_aliases(items: Iterable[Item]) -> dict[str, str]:
    """A UPC and an EAN that two sites both print together name one trade item."""
    pairs = {(item.site, *sorted(item.gtins)) for item in items if len(item.gtins) == 2}
    sites = Counter(pair[1:] for pair in pairs)
    confirmed = [pair for pair, count in sites.items() if count > 1]
    uses = Counter(gtin for pair in confirmed for gtin in pair)
    return {second: first for first, second in confirmed if uses[first] == uses[second] == 1}


def _own_parts(item: Item) -> tuple[str, ...]:
    """Without the lists that name many products, and without the model's name where the title gives a variant."""
    places = [found.extractor for found in item.identifiers if found.kind == "part"]
    name = item.reading.name
    is_variant = name in item.parts and any(c.value.startswith(name) and c.value != name for c in item.reading.codes)
    if len(places) < MANY and not is_variant:
        return item.parts
    listed = {found.value for found in item.identifiers if places.count(found.extractor) >= MANY}
    return tuple(value for value in item.parts if value not in listed and not (is_variant and value == name))


def _titles_led_by_parts(items: Sequence[Item], parts: Pages) -> Iterator[tuple[str, int]]:
    """Pages whose name is what other pages print as their part number, beside a name of their own."""
    names_beside = cache(lambda value: {items[page].name for page in parts[value]})
    for item in items:
        for found in item.identifiers:
            if found.kind == "model" and found.value in parts and item.name not in names_beside(found.value):
                yield found.value, item.number


def _rarest_first(strength: Strength, pages: Pages) -> list[Claim]:
    shared = [Claim(value, strength, own) for value, own in pages.items() if len(own) > 1]
    shared.sort(key=lambda claim: claim.value)
    return sorted(shared, key=lambda claim: len(claim.pages))
