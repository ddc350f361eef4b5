"""One name for all spellings of a code: `DSC-W370/B`, `DSCW370` and `W370` are all `DSCW370`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from sys import intern

from msgspec import Struct

from raf.offers.titles.codes import Code, TitleCode
from raf.offers.titles.spelling import Parts, learn_parts, parts_as_written
from raf.values.gtin import long_gtin

USUAL_BRAND = 0.8
"""A title with no brand takes the one that this share of the titles with its first code name."""

SHORTEST_BRANDED_CODE = 4
"""Shorter codes belong to many brands, so they do not tell a title's."""

MINOR_PREFIX = 0.15
"""A prefix this much rarer than the commonest one of its core is a misspelling of it."""


class NamedCode(Struct, frozen=True, gc=False):
    """A code of a title, with the name that the model would have if the code were its name."""

    name: str
    code: Code


class TitleCodes(Struct, frozen=True, gc=False):
    site: str
    brand: str
    codes: tuple[NamedCode, ...]
    """In the title's order."""


class Prefix(Struct, frozen=True, array_like=True, gc=False):
    """What a brand's titles write before a core: the `DSC` of `DSC-W370`."""

    text: str
    is_mostly_left_out: bool


class Naming(Struct, frozen=True):
    """How the crawl spells its codes."""

    parts: dict[str, Parts]
    """By the code's value."""
    usual_brands: dict[Parts, str]
    prefixes: dict[tuple[str, str], Prefix]
    """By brand and core, where the core has one usual prefix."""

    def name_codes(self, site: str, brand: str, mentions: Sequence[TitleCode]) -> TitleCodes:
        """A title that names no brand takes the usual one of its first code."""
        if mentions and not brand:
            brand = self.usual_brands.get(self._parts(mentions[0]), "")
        return TitleCodes(site, brand, tuple([self._name_code(brand, mention) for mention in mentions]))

    def _parts(self, mention: TitleCode) -> Parts:
        return self.parts.get(mention.value) or parts_as_written(mention)

    def _name_code(self, brand: str, mention: TitleCode) -> NamedCode:
        """One name for the long and short forms: a brand's `W370` is its `DSCW370`, unless it has other `W370`s too."""
        parts = self._parts(mention)
        name = parts.prefix + parts.core
        usual = self.prefixes.get((brand, parts.core))
        if usual and (parts.is_distinctive or not (parts.prefix or usual.is_mostly_left_out)):
            name = parts.core if usual.is_mostly_left_out else usual.text + parts.core
        value, text = long_gtin(mention.value) or mention.value + mention.edition, mention.text
        if mention.edition:
            name, text = f"{name}+{mention.edition}", f"{text} {mention.edition}"
        return NamedCode(intern(name), Code(intern(value), intern(text)))


def learn_naming(sites: Sequence[str], brands: Sequence[str], mentions: Sequence[Sequence[TitleCode]]) -> Naming:
    """The arguments have an entry for each title."""
    by_site: dict[str, list[TitleCode]] = defaultdict(list)
    for site, own in zip(sites, mentions, strict=True):
        by_site[site] += own
    parts = learn_parts(by_site.values())
    usual_brands = _usual_brands(_count_uses(brands, mentions, parts))
    brands = [
        brand or (usual_brands.get(parts[own[0].value], "") if own else "")
        for brand, own in zip(brands, mentions, strict=True)
    ]
    return Naming(parts, usual_brands, _usual_prefixes(_count_uses(brands, mentions, parts)))


def _count_uses(
    brands: Sequence[str], mentions: Sequence[Sequence[TitleCode]], parts: dict[str, Parts]
) -> Counter[tuple[str, Parts]]:
    return Counter(
        (brand, parts[mention.value]) for brand, own in zip(brands, mentions, strict=True) for mention in own
    )


def _usual_brands(uses: Counter[tuple[str, Parts]]) -> dict[Parts, str]:
    seen: dict[Parts, dict[str, int]] = defaultdict(dict)
    for (brand, code), count in uses.items():
        if brand and code.is_distinctive and len("".join(code)) >= SHORTEST_BRANDED_CODE:
            seen[code][brand] = count
    return {code: brand for code, counts in seen.items() if (brand := _dominant(counts, USUAL_BRAND))}


def _usual_prefixes(uses: Counter[tuple[str, Parts]]) -> dict[tuple[str, str], Prefix]:
    seen: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for (brand, (prefix, core)), count in uses.items():
        if prefix:
            seen[brand, core][prefix] = count
    return {
        (brand, core): Prefix(usual, counts[usual] < uses[brand, Parts("", core)])
        for (brand, core), counts in seen.items()
        if (usual := _dominant(counts, 1 - MINOR_PREFIX))
    }


def _dominant(counts: dict[str, int], share: float) -> str:
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= share * sum(counts.values()) else ""
