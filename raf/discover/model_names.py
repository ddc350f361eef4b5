"""One name for each model, whichever of its aliases a page prints."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from sys import intern

from msgspec import Struct

from raf.discover.identified import IdentifiedPage, value_of
from raf.offers.titles.reading import TitleReading
from raf.offers.titles.spelling import split_parts
from raf.values.tokens import atoms, fold, normalise_identifier

ALIAS_SHARE = 0.6
"""A name is an alias of another if this share of its pages, and two at least, point to that one."""

OWNER_SHARE = 0.6
"""An identifier belongs to a model if this share of the pages that print it name that model."""

_find_region = re.compile(r"(?:#(?<=\w{5}#)\w{3}|/(?<=\w{5}/)\w{1,3})$").search

Named = Sequence[tuple[IdentifiedPage, str]]
"""Pages that name a model, each with the name."""


class ModelNames(Struct, frozen=True):
    """How a crawl names its models. Each name is a brand, a space and a code."""

    title_sites: dict[str, int]
    """On how many sites titles give each name."""
    regional: frozenset[str]
    """Part numbers that some page prints with a region's suffix, such as the `C9V75AA` of `C9V75AA#ABA`."""
    aliases: dict[str, str]

    @staticmethod
    def learn(pages: Sequence[IdentifiedPage]) -> "ModelNames":
        title_sites = dict(_count_sites((page, name) for page in pages if (name := _title_name(page))))
        names = [_printed_name(page, title_sites) for page in pages]
        nameless = (page for page, name in zip(pages, names, strict=True) if not name)
        regional = frozenset(name for page in nameless for name, has_region in _part_names(page) if has_region)
        names = [name or _regional_name(page, regional) for page, name in zip(pages, names, strict=True)]
        return ModelNames(title_sites, regional, _aliases([pair for pair in zip(pages, names, strict=True) if pair[1]]))

    def name_of(self, page: IdentifiedPage) -> str:
        """Empty if the page names no model."""
        name = _printed_name(page, self.title_sites) or _regional_name(page, self.regional)
        return intern(self.aliases.get(name, name))


def is_name(value: str, text: str, reading: TitleReading) -> bool:
    """Whether the value is the model's name, give or take a prefix, or a suffix that stands apart: `SX600 HS`."""
    name = reading.name.replace("+", "")
    if not name or name.endswith(value) or value.endswith(name):
        return bool(name)
    start = normalise_identifier(text.rpartition(" ")[0]) if " " in text else ""
    return bool(start) and (name.endswith(start) or start.endswith(name))


def _are_related(first: str, second: str) -> bool:
    """Whether two codes may be spellings of one, with a prefix or suffix that the other leaves out."""
    short, long = (first, second) if len(first) <= len(second) else (second, first)
    if short not in long:
        return False
    before, _, after = long.partition(short)
    continues_a_number = (before[-1:].isdigit() and short[0].isdigit()) or (after[:1].isdigit() and len(after) < 2)
    return not continues_a_number


def _names_differ(first: str, second: str) -> bool:
    """Whether two names are surely not one model's. One that only extends the other may be."""
    one, _, edition = first.rpartition(" ")[2].partition("+")
    two, _, other = second.rpartition(" ")[2].partition("+")
    return edition != other or not _are_related(one, two)


def _count_sites(named: Iterable[tuple[IdentifiedPage, str]]) -> Counter[str]:
    return Counter(name for name, _ in {(name, page.site): None for page, name in named})


def _title_name(page: IdentifiedPage) -> str:
    reading = page.reading
    is_believed = reading.name and reading.codes[0].value in map(value_of, page.identifiers)
    return intern(f"{reading.brand} {reading.name}") if is_believed else ""


def _printed_name(page: IdentifiedPage, title_sites: Mapping[str, int]) -> str:
    """The title's name. If no other site has that, a name in the page's fields that more sites have."""
    name = _title_name(page)
    if not page.stated or title_sites.get(name, 0) > 1:
        return name
    return max([name, *_stated_names(page, title_sites)], key=lambda name: title_sites.get(name, 0))


def _stated_names(page: IdentifiedPage, known: Container[str]) -> list[str]:
    """Those of the known names that the page's fields spell, in full or with a suffix."""
    names = []
    for found in page.identifiers:
        if found.kind != "gtin" and found.value in page.stated:
            if (name := f"{page.reading.brand} {found.value}") in known:
                names.append(name)
            if not found.text.isalnum() and (name := f"{page.reading.brand} {_without_suffix(found.text)}") in known:
                names.append(name)
    return names


@lru_cache(maxsize=1 << 16)
def _without_suffix(text: str) -> str:
    return "".join(split_parts(atoms(fold(text))))


def _regional_name(page: IdentifiedPage, regional: Container[str]) -> str:
    return next((name for name, _ in _part_names(page) if name in regional), "") if regional else ""


def _part_names(page: IdentifiedPage) -> Iterator[tuple[str, bool]]:
    """The name that each stated part number would give, and whether a region's suffix was taken off for it."""
    for found in page.identifiers:
        if found.kind == "part" and found.value in page.stated:
            region = _find_region(found.text)
            code = normalise_identifier(found.text[: region.start()]) if region else found.value
            yield f"{page.reading.brand} {code}", bool(region)


def _aliases(named: Named) -> dict[str, str]:
    """A part number that heads some shops' titles is an alias of the name that its pages give besides."""
    sites, sizes, owners = _count_sites(named), Counter(name for _, name in named), _owners(named)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for page, own in named:
        pointed = {*_stated_names(page, sites), *map(owners.get, map(value_of, page.identifiers))}
        pointed.update(f"{page.reading.brand} {other}" for other in page.reading.other_names)
        for name in pointed:
            if name and name != own and name in sites:
                votes[own][name] += 1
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
        is_alias = count >= ALIAS_SHARE * sizes[name] and (count > 1 or not _names_differ(name, target))
        if is_alias and final(target) != name:
            aliases[name] = final(target)
    return {name: final(name) for name in aliases}


def _owners(named: Named) -> dict[str, str]:
    """The model of each GTIN and part number that several pages print."""
    names: dict[str, list[str]] = defaultdict(list)
    for page, name in named:
        for found in page.identifiers:
            if found.kind != "model":
                names[found.value].append(name)
    owners = {}
    for value, own in names.items():
        if len(own) > 1:
            own.sort()
            middle = own[len(own) // 2]  # A name that most of the pages give takes the middle.
            if own.count(middle) >= OWNER_SHARE * len(own):
                owners[value] = middle
    return owners
