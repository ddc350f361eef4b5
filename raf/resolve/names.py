"""One name for each model, whichever of its aliases a page prints."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache, lru_cache
from sys import intern

from raf.offers.titles.codes import is_short_number
from raf.offers.titles.spelling import split_parts
from raf.resolve.items import Item, by_site, value_of
from raf.resolve.result import Identifier
from raf.values.tokens import atoms, fold, normalise_identifier

ALIAS_SHARE = 0.6
"""A name is an alias of another if this share of its pages, and two at least, point to that one."""

OWNER_SHARE = 0.6
"""An identifier belongs to a model if this share of the pages that print it name that model."""

_find_region = re.compile(r"(?:#(?<=\w{5}#)\w{3}|/(?<=\w{5}/)\w{1,3})$").search


def name_models(items: Sequence[Item]) -> None:
    """Set each item's `name`."""
    for item in items:
        if item.reading.name and item.reading.codes[0].value in map(value_of, item.identifiers):
            item.name = intern(f"{item.reading.brand} {item.reading.name}")
    sites, without_suffix = _count_sites(items), cache(_without_suffix)
    for item in items:
        if item.stated and sites.get(item.name, 0) < 2 and (stated := _stated_names(item, sites, without_suffix)):
            item.name = intern(max([item.name, *stated], key=lambda name: sites.get(name, 0)))
    _name_by_regional_numbers(items)
    named = [item for item in items if item.name]
    aliases = _aliases(named, without_suffix)
    for item in named:
        item.name = aliases.get(item.name, item.name)


@lru_cache(maxsize=1 << 10)
def is_weak(name: str) -> bool:
    """A name with no brand before it, or a short number, needs titles that agree."""
    brand, _, own = name.partition(" ")
    return not brand or is_short_number(own)


def are_related(first: str, second: str) -> bool:
    """Whether two codes may be spellings of one, with a prefix or suffix that the other leaves out."""
    short, long = (first, second) if len(first) <= len(second) else (second, first)
    if short not in long:
        return False
    before, _, after = long.partition(short)
    continues_a_number = (before[-1:].isdigit() and short[0].isdigit()) or (after[:1].isdigit() and len(after) < 2)
    return not continues_a_number


def names_differ(first: str, second: str) -> bool:
    """Whether two names are surely not one model's. One that only extends the other may be."""
    one, _, edition = first.rpartition(" ")[2].partition("+")
    two, _, other = second.rpartition(" ")[2].partition("+")
    return edition != other or not are_related(one, two)


def _count_sites(items: Sequence[Item]) -> Counter[str]:
    sites: Counter[str] = Counter()
    for _, own in by_site(items):
        sites.update({item.name for item in own if item.name})
    return sites


def _stated_names(item: Item, known: Container[str], without_suffix: Callable[[str], str]) -> list[str]:
    """Those of the known names that the page's fields spell, in full or with a suffix."""
    names = []
    for found in item.identifiers:
        if found.kind != "gtin" and found.value in item.stated:
            if (name := f"{item.reading.brand} {found.value}") in known:
                names.append(name)
            if not found.text.isalnum() and (name := f"{item.reading.brand} {without_suffix(found.text)}") in known:
                names.append(name)
    return names


def _without_suffix(text: str) -> str:
    return "".join(split_parts(atoms(fold(text))))


def _name_by_regional_numbers(items: Sequence[Item]) -> None:
    """Where no title names the model, a part number does if some page prints it with a suffix: `C9V75AA#ABA`."""
    stems = {
        (item.reading.brand, normalise_identifier(found.text[: region.start()]))
        for item, found in _nameless_parts(items)
        if (region := _find_region(found.text))
    }
    for item, found in _nameless_parts(items) if stems else ():
        region = _find_region(found.text)
        own = normalise_identifier(found.text[: region.start()]) if region else found.value
        if (item.reading.brand, own) in stems and not item.name:
            item.name = intern(f"{item.reading.brand} {own}")


def _nameless_parts(items: Sequence[Item]) -> Iterator[tuple[Item, Identifier]]:
    return (
        (item, found)
        for item in items
        if not item.name
        for found in item.identifiers
        if found.kind == "part" and found.value in item.stated
    )


def _aliases(named: Sequence[Item], without_suffix: Callable[[str], str]) -> dict[str, str]:
    """A part number that heads some shops' titles is an alias of the name that its pages give besides."""
    sites, sizes, owners = _count_sites(named), Counter(item.name for item in named), _owners(named)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for item in named:
        pointed = {*_stated_names(item, sites, without_suffix), *map(owners.get, map(value_of, item.identifiers))}
        for other in item.reading.other_names:
            pointed.add(f"{item.reading.brand} {other}")
        for name in pointed:
            if name and name != item.name and name in sites:
                votes[item.name][name] += 1
    aliases: dict[str, str] = {}

    def rank(name: str) -> tuple[int, int, str]:
        return sites[name], sizes[name], name

    def final(name: str) -> str:
        while name in aliases:
            name = aliases[name]
        return name

    for name in sorted(votes, key=rank, reverse=True):
        target = max(votes[name], key=lambda other: (votes[name][other], rank(other)))
        count = votes[name][target]
        is_alias = count >= ALIAS_SHARE * sizes[name] and (count > 1 or not names_differ(name, target))
        if is_alias and final(target) != name:
            aliases[name] = final(target)
    return {name: final(name) for name in aliases}


def _owners(named: Sequence[Item]) -> dict[str, str]:
    """The model of each GTIN and part number that several pages print."""
    names: dict[str, list[str]] = defaultdict(list)
    for item in named:
        for found in item.identifiers:
            if found.kind != "model":
                names[found.value].append(item.name)
    owners = {}
    for value, own in names.items():
        if len(own) > 1:
            own.sort()
            middle = own[len(own) // 2]  # A name that most of the pages give takes the middle.
            if own.count(middle) >= OWNER_SHARE * len(own):
                owners[value] = middle
    return owners
