"""One name for each model, whichever of its aliases a page prints."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from sys import intern

from raf.discover.codes import is_short_number
from raf.discover.spelling import split_parts
from raf.page.tokens import atoms, fold, normalise_identifier
from raf.resolve.items import Item, by_site
from raf.resolve.result import Identifier

ALIAS_SHARE = 0.6
"""A name is an alias of another if this share of its pages, and two at least, point to that one."""

OWNER_SHARE = 0.6
"""An identifier belongs to a model if this share of the pages that print it name that model."""

_REGION = re.compile(r"(?<=\w{5})(?:#\w{3}|/\w{1,3})$")


def name_models(items: Sequence[Item]) -> None:
    """Set each item's `name`."""
    for item in items:
        if _has_title_name(item):
            item.name = _qualified(item, item.reading.name)
    sites = _count_sites(items)
    for item in items:
        stated = [name for name in _stated_names(item) if name in sites]
        if stated and sites.get(item.name, 0) < 2:
            item.name = max([item.name, *stated], key=lambda name: sites.get(name, 0))
    _name_by_regional_numbers(items)
    aliases = _aliases(items, _count_sites(items))
    for item in items:
        item.name = aliases.get(item.name, item.name)


@lru_cache(maxsize=1 << 10)
def is_weak(name: str) -> bool:
    """A name with no brand before it, or a short number, needs titles that agree."""
    brand, _, own = name.partition(" ")
    return not brand or is_short_number(own)


def are_related(first: str, second: str) -> bool:
    """Whether two codes may be spellings of one, with a prefix or suffix that the other leaves out."""
    short, long = sorted((first, second), key=len)
    before, found, after = long.partition(short)
    continues_a_number = (before[-1:].isdigit() and short[0].isdigit()) or (after[:1].isdigit() and len(after) < 2)
    return bool(found) and not continues_a_number


def names_differ(first: str, second: str) -> bool:
    """Whether two names are surely not one model's. One that only extends the other may be."""
    (one, _, edition), (two, _, other) = (name.rpartition(" ")[2].partition("+") for name in (first, second))
    return edition != other or not are_related(one, two)


def _has_title_name(item: Item) -> bool:
    codes = item.reading.codes
    return bool(item.reading.name) and any(codes[0].value == found.value for found in item.global_identifiers())


def _qualified(item: Item, name: str) -> str:
    return intern(f"{item.reading.brand} {name}")


def _count_sites(items: Sequence[Item]) -> Counter[str]:
    return Counter(name for _, own in by_site(items) for name in {item.name for item in own} if name)


def _stated_names(item: Item) -> Iterator[str]:
    for identifier in item.global_identifiers():
        if identifier.kind != "gtin" and identifier.value in item.stated:
            yield from _names_in(item, identifier)


def _names_in(item: Item, identifier: Identifier) -> Iterator[str]:
    yield _qualified(item, identifier.value)
    if not identifier.text.isalnum() and (parts := atoms(fold(identifier.text))):
        yield _qualified(item, "".join(split_parts(parts)))


def _name_by_regional_numbers(items: Sequence[Item]) -> None:
    """Where no title names the model, a part number does if some page prints it with a suffix: `C9V75AA#ABA`."""
    stems = [
        (item, _qualified(item, normalise_identifier(text := _REGION.sub("", found.text))), text != found.text)
        for item in items
        if not item.name
        for found in item.global_identifiers()
        if found.kind == "part" and found.value in item.stated
    ]
    suffixed = {name for _, name, has_suffix in stems if has_suffix}
    for item, name, _ in stems:
        if name in suffixed and not item.name:
            item.name = name


def _aliases(items: Sequence[Item], sites: Counter[str]) -> dict[str, str]:
    """A part number that heads some shops' titles is an alias of the name that its pages give besides."""
    owners = _owners(items)
    sizes = Counter(item.name for item in items)
    witnesses: Counter[str] = Counter()
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for item in items:
        if item.name:
            pointed = {
                *(_qualified(item, name) for name in item.reading.other_names),
                *_stated_names(item),
                *(owners.get(identifier.value, "") for identifier in item.global_identifiers()),
            }
            witnesses[item.name] += 1
            if others := [name for name in pointed if name != item.name and name in sites]:
                votes[item.name].update(others)
    aliases: dict[str, str] = {}

    def rank(name: str) -> tuple[int, int, str]:
        return sites[name], sizes[name], name

    def final(name: str) -> str:
        return final(aliases[name]) if name in aliases else name

    for name in sorted(votes, key=rank, reverse=True):
        target = max(votes[name], key=lambda other: (votes[name][other], rank(other)))
        count = votes[name][target]
        is_alias = count >= ALIAS_SHARE * witnesses[name] and (count > 1 or not names_differ(name, target))
        if is_alias and final(target) != name:
            aliases[name] = final(target)
    return {name: final(name) for name in aliases}


def _owners(items: Sequence[Item]) -> dict[str, str]:
    """The model of each GTIN and part number that several pages print."""
    named = [item for item in items if item.name]
    pairs = Counter((i.value, item.name) for item in named for i in item.global_identifiers() if i.kind != "model")
    totals: Counter[str] = Counter()
    for (value, _), count in pairs.items():
        totals[value] += count
    return {value: name for (value, name), count in pairs.items() if count > 1 and count >= OWNER_SHARE * totals[value]}
