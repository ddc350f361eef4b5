"""What each page says about its product, and the links that its identifiers propose."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from raf.discover.vocabulary import COLOURS
from raf.resolve.conflicts import SHORTEST_PART, Strength
from raf.resolve.groups import Profile
from raf.resolve.items import Item

MANY = 3
"""A page with this many part numbers in one place, or with two GTINs, names several products."""

Pages = dict[str, list[int]]


class Claim(NamedTuple):
    """Pages that print one identifier."""

    value: str
    strength: Strength
    pages: list[int]


def gtin_aliases(items: Iterable[Item]) -> dict[str, str]:
    """A UPC and an EAN that two sites both print together name one trade item."""
    pairs = {(item.site, *gtins) for item in items if len(gtins := sorted(_values(item, "gtin"))) == 2}
    sites = Counter(pair[1:] for pair in pairs)
    confirmed = [pair for pair, count in sites.items() if count > 1]
    uses = Counter(gtin for pair in confirmed for gtin in pair)
    return {second: first for first, second in confirmed if uses[first] == uses[second] == 1}


def make_profiles(items: Sequence[Item], aliases: Mapping[str, str], communities: Sequence[int]) -> list[Profile]:
    """`communities` has one for each source."""
    # Most pages repeat another page's brand, site or identifiers. Sharing those sets saves most of the memory.
    shared = cache(lambda *values: frozenset(value for value in values if value != ""))
    return [
        Profile(
            1,
            shared(item.reading.brand),
            shared(item.name),
            shared(_only_gtin(item, aliases)),
            shared(*_part_numbers(item)),
            shared(*(word for word in item.reading.words if word in COLOURS)),
            shared(item.site),
            shared(item.page.variant_group and f"{item.site} {item.page.variant_group}"),
            shared(communities[item.source]),
        )
        for item in items
    ]


def make_claims(items: Sequence[Item], profiles: Sequence[Profile], aliases: Mapping[str, str]) -> list[Claim]:
    """Every proposal, in the order in which it is heard."""
    gtins, parts, weak, names = (defaultdict[str, list[int]](list) for _ in range(4))
    for item, own in zip(items, profiles, strict=True):
        for value in own.gtins:
            gtins[value].append(item.number)
        for found in item.global_identifiers():
            if found.value in own.parts:
                parts[found.value].append(item.number)
            elif found.kind != "gtin" and found.value in item.stated and not own.parts:
                weak[found.value].append(item.number)
        if item.name:
            names[item.name].append(item.number)
    for value, page in list(_titles_led_by_parts(items, parts)):
        parts[value].append(page)
    for item, own in zip(items, profiles, strict=True):
        for value in () if own.gtins else {aliases.get(value, value) for value in _values(item, "gtin")}:
            weak[value] += [item.number, *gtins.get(value, ())[:1]]
    tiers = (Strength.GTIN, gtins), (Strength.PART, parts), (Strength.NAME, weak), (Strength.NAME, names)
    return [claim for strength, pages in tiers for claim in _rarest_first(strength, pages)]


def _titles_led_by_parts(items: Sequence[Item], parts: Pages) -> Iterator[tuple[str, int]]:
    """Pages whose name is what other pages print as their part number, beside a name of their own."""
    is_their_name = cache(lambda value, name: any(items[page].name == name for page in parts[value]))
    for item in items:
        for value in _values(item, "model"):
            if value in parts and not is_their_name(value, item.name):
                yield value, item.number


def _rarest_first(strength: Strength, pages: Pages) -> list[Claim]:
    shared = (Claim(value, strength, own) for value, own in pages.items() if len(own) > 1)
    return sorted(shared, key=lambda claim: (len(claim.pages), claim.value))


def _only_gtin(item: Item, aliases: Mapping[str, str]) -> str:
    """A page with several names several products."""
    gtins = {aliases.get(value, value) for value in _values(item, "gtin")}
    return gtins.pop() if len(gtins) == 1 else ""


def _part_numbers(item: Item) -> list[str]:
    """Without the lists that name many products."""
    parts = [identifier for identifier in item.global_identifiers() if identifier.kind == "part"]
    if len(parts) >= MANY:
        counts = Counter(identifier.extractor for identifier in parts)
        parts = [identifier for identifier in parts if counts[identifier.extractor] < MANY]
    values = [identifier.value for identifier in parts if len(identifier.value) >= SHORTEST_PART]
    name = item.reading.name
    if name in values and any(code.value.startswith(name) and code.value != name for code in item.reading.codes):
        values.remove(name)  # The title says which variant it means.
    return sorted(values)


def _values(item: Item, kind: str) -> list[str]:
    return [identifier.value for identifier in item.global_identifiers() if identifier.kind == kind]
