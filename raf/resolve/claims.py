"""The numbers that each page gives its product, and the links that they propose."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

from msgspec import Struct

from raf.discover.identified import IdentifiedPage
from raf.resolve.conflicts import GTIN, NAME, PART, Strength

Pages = dict[str, list[int]]


class Claim(Struct, frozen=True, gc=False):
    """Pages that print one identifier."""

    value: str
    strength: Strength
    pages: list[int]


def make_claims(items: Sequence[IdentifiedPage]) -> Iterator[Claim]:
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
        if item.model_name:
            names[item.model_name].append(item.number)
    for value, page in list(_titles_led_by_parts(items, parts)):
        parts[value].append(page)
    for item in items:
        for value in item.gtins if len(item.gtins) > 1 else ():
            weak[value] += [item.number, *gtins.get(value, ())[:1]]
    return chain.from_iterable(map(_rarest_first, (GTIN, PART, NAME, NAME), (gtins, parts, weak, names)))


def _titles_led_by_parts(items: Sequence[IdentifiedPage], parts: Pages) -> Iterator[tuple[str, int]]:
    """Pages whose name is what other pages print as their part number, beside a name of their own."""
    names_beside = cache(lambda value: {items[page].model_name for page in parts[value]})
    for item in items:
        for found in item.identifiers:
            if found.kind == "model" and found.value in parts and item.model_name not in names_beside(found.value):
                yield found.value, item.number


def _rarest_first(strength: Strength, pages: Pages) -> list[Claim]:
    shared = [Claim(value, strength, own) for value, own in pages.items() if len(own) > 1]
    shared.sort(key=lambda claim: claim.value)
    return sorted(shared, key=lambda claim: len(claim.pages))
