"""The codes of each title, as candidates for the name of its model, with one name for all spellings."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import chain
from sys import intern

from msgspec import Struct

from raf.offers.titles.codes import Code, Mention, Tokens, is_code, mentions
from raf.offers.titles.spelling import Parts, learn_parts
from raf.page.sources import Source
from raf.values.gtin import long_gtin
from raf.values.tokens import squash

TEMPLATE_SHARE = 0.5
TEMPLATE_TITLES = 10
"""A code on this share of a source's titles, on this many, and nowhere else, is the shop's and not a product's."""

USUAL_BRAND = 0.8
"""A title with no brand takes the one that this share of the titles with its first code name."""

MINOR_PREFIX = 0.15
"""A prefix this much rarer than the commonest one of its core is a misspelling of it."""


class NamedCode(Struct, frozen=True, gc=False):
    name: str
    code: Code


class TitleCodes(Struct, frozen=True, gc=False):
    """Those of one title, in its order."""

    site: str
    brand: str
    candidates: tuple[NamedCode, ...]


def find_candidates(
    sources: Sequence[Source],
    tokens: list[Tokens],
    cell_values: Iterable[Iterable[str]],
    brand_words: Container[str],
    brands: list[str],
) -> list[TitleCodes]:
    """`tokens`, `cell_values` and `brands` have an entry for each page of the sources."""
    sites = [source.site for source in sources for _ in source.pages]
    found = _mentions(sources, tokens, _written(tokens, cell_values), brand_words)
    by_site: dict[str, list[Mention]] = defaultdict(list)
    for site, own in zip(sites, found, strict=True):
        by_site[site] += own
    parts = learn_parts(by_site.values())
    brands = _infer_brands(brands, found, parts)
    names = _names(brands, found, parts)
    candidate = cache(lambda mention, brand: _candidate(mention, parts, names, brand))
    return [
        TitleCodes(site, brand, tuple([candidate(mention, brand) for mention in own]))
        for site, brand, own in zip(sites, brands, found, strict=True)
    ]


def _written(titles: Iterable[Tokens], cell_values: Iterable[Iterable[str]]) -> set[str]:
    """The values that the crawl writes as one token, in a title or a cell."""
    return {squash(token) for token in set().union(*titles) if is_code(token)}.union(*cell_values)


def _mentions(
    sources: Sequence[Source], tokens: list[Tokens], written: Container[str], brands: Container[str]
) -> list[tuple[Mention, ...]]:
    shared: dict[Mention, Mention] = {}
    found = [tuple({shared.setdefault(m, m): None for m in mentions(title, written, brands)}) for title in tokens]
    everywhere = Counter(chain.from_iterable(found))
    first = 0
    for source in sources:
        span = slice(first, first := first + len(source.pages))
        limit = max(TEMPLATE_SHARE * len(source.pages), TEMPLATE_TITLES)
        counts = Counter(chain.from_iterable(found[span]))
        if template := {m for m, count in counts.items() if count >= limit and count == everywhere[m]}:
            found[span] = [tuple(m for m in title if m not in template) for title in found[span]]
    return found


def _infer_brands(brands: list[str], found: list[tuple[Mention, ...]], parts: dict[str, Parts]) -> list[str]:
    wanted = {parts[own[0].value] for brand, own in zip(brands, found, strict=True) if own and not brand}
    seen: dict[Parts, Counter[str]] = defaultdict(Counter)
    for brand, own in zip(brands, found, strict=True):
        for mention in own if brand else ():
            if (code := parts[mention.value]) in wanted and len("".join(code)) > 3 and not code.core.isdigit():
                seen[code][brand] += 1
    usual = {code: _dominant(counts, USUAL_BRAND) for code, counts in seen.items()}
    return [
        brand or (usual.get(parts[own[0].value], "") if own else "") for brand, own in zip(brands, found, strict=True)
    ]


def _names(
    brands: list[str], found: list[tuple[Mention, ...]], parts: dict[str, Parts]
) -> dict[tuple[str, Parts], str]:
    """One name for the long and short forms: a brand's `W370` is its `DSCW370`, unless it has other `W370`s too."""
    prefixes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    uses = Counter((brand, parts[mention.value]) for brand, own in zip(brands, found, strict=True) for mention in own)
    for (brand, (prefix, core)), count in uses.items():
        if prefix:
            prefixes[brand, core][prefix] = count
    names = {}
    for brand, own in uses:
        if counts := prefixes.get((brand, own.core)):
            usual = _dominant(counts, 1 - MINOR_PREFIX)
            is_rare = counts[usual] < uses[brand, Parts("", own.core)]
            if usual and (own.is_distinctive or (not own.prefix and not is_rare)):
                names[brand, own] = own.core if is_rare else usual + own.core
    return names


def _candidate(mention: Mention, parts: dict[str, Parts], names: dict[tuple[str, Parts], str], brand: str) -> NamedCode:
    value = mention.value
    own = parts[value]
    name = f"{names.get((brand, own)) or ''.join(own)}+{mention.edition}".rstrip("+")
    text = f"{mention.text} {mention.edition}".rstrip()
    return NamedCode(intern(name), Code(intern(long_gtin(value) or value + mention.edition), intern(text)))


def _dominant(counts: Counter[str], share: float) -> str:
    best, count = counts.most_common(1)[0]
    return best if count >= share * counts.total() else ""
