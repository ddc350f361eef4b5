"""Reads every title of the crawl for its brand, its identifiers and the name of its model.

The paper takes a region's rarest token (section 3.2). In a real title that is a stock number or a typo, and the
commonest code is a feature such as `1080p`. A model's name is the code that keeps to one brand and leads its titles.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import chain
from sys import intern
from typing import NamedTuple

from msgspec import Struct

from raf.discover.brands import brand_of, learn_brands
from raf.discover.codes import BREAK, Code, Mention, Title, is_code, mentions, title_tokens
from raf.discover.spelling import Parts, learn_parts, stem
from raf.discover.vocabulary import COLOURS
from raf.page.gtin import long_gtin
from raf.page.sources import Source
from raf.page.tokens import UNITS, squash

TEMPLATE_CODE = (0.5, 10)
"""A code on this share of a source's titles, on this many, and nowhere else, is the shop's and not a product's."""

TEMPLATE_WORD = 0.8
TEMPLATE_SITES = 2
"""A word on this share of a source's titles, and on no more sites than this, is the shop's own."""

FEATURE_BRANDS = 3
"""A code that this many brands use names no model where the title names no brand."""

OWN_BRAND = 0.6
"""A code keeps to a brand if that brand has this share of its titles."""

LEADS = 0.5
FOLLOWED_CODES = 4
"""A code that leads less than this share of its titles, and follows this many other codes, is a part of kits."""

SERIES = 0.7
LONGEST_SERIES = 4
"""A short code names a series if this share of its titles go on to various longer codes like it: `CB2 CB242Y`."""

MINOR_PREFIX = 0.15
"""A prefix this much rarer than the commonest one of its core is a misspelling of it."""

_has_word = re.compile(r"[A-Z]{8}").search


class Reading(Struct, frozen=True, array_like=True, gc=False):
    """What a title says."""

    words: tuple[str, ...]
    """What titles are compared by. Codes also count without their last letters, in which shops often differ."""
    brand: str
    name: str
    """The model's name, unique within the brand, with any edition after a `+`. Empty if the title has none."""
    other_names: tuple[str, ...]
    codes: tuple[Code, ...]
    """The identifiers in the title. If there is a name, the first is the one that holds it."""


class _Candidate(NamedTuple):
    name: str
    core: str
    code: Code


class _Title(NamedTuple):
    site: str
    brand: str
    candidates: tuple[_Candidate, ...]


def read_titles(sources: Sequence[Source], cell_values: Sequence[tuple[str, ...]]) -> list[Reading]:
    """One reading for each page of the sources, in their order. `cell_values` has the codes in each page's cells."""
    sites = [source.site for source in sources for _ in source.pages]
    tokens = [title_tokens(page.title) for source in sources for page in source.pages]
    first_word = cache(lambda brand: next(iter(title_tokens(brand)), ""))
    stated = [first_word(page.brand) for source in sources for page in source.pages]
    brands = learn_brands(sites, tokens, stated, cell_values)
    found = _mentions(sources, tokens, _written(tokens, cell_values), brands)
    by_site: dict[str, list[Mention]] = defaultdict(list)
    for site, title_mentions in zip(sites, found, strict=True):
        by_site[site] += title_mentions
    parts = learn_parts(by_site.values())
    page_brands = [brand_of(title, brand, brands) for title, brand in zip(tokens, stated, strict=True)]
    page_brands = _infer_brands(page_brands, found, parts)
    names = _names(page_brands, found, parts)
    titles = [
        _Title(site, brand, tuple(_candidate(mention, parts, names, brand) for mention in title_mentions))
        for site, brand, title_mentions in zip(sites, page_brands, found, strict=True)
    ]
    usage = _Usage(titles)
    word_sites = Counter(
        word for word, _ in {(word, site) for site, title in zip(sites, tokens, strict=True) for word in title}
    )
    readings: list[Reading] = []
    for source in sources:
        span = slice(len(readings), len(readings) + len(source.pages))
        common = _template_words(tokens[span], word_sites) - brands.keys()
        readings += [usage.read(title, words, common) for title, words in zip(titles[span], tokens[span], strict=True)]
    return readings


def _words(tokens: Title, common: Container[str]) -> list[str]:
    """Colours in one language, and each number as one word with its unit."""
    words: list[str] = []
    for token in tokens:
        if token in UNITS and words and words[-1].isdigit():
            words[-1] += token
        elif token != BREAK and token not in common:
            words.append(COLOURS.get(token) or squash(token))
    return words


def _template_words(titles: Sequence[Title], word_sites: Counter[str]) -> set[str]:
    counts = Counter(token for title in titles for token in set(title))
    often = max(TEMPLATE_WORD * len(titles), TEMPLATE_CODE[1])
    return {token for token, count in counts.items() if count >= often and word_sites[token] <= TEMPLATE_SITES}


def _written(titles: Iterable[Title], cell_values: Iterable[Iterable[str]]) -> set[str]:
    """The values that the crawl writes as one token, in a title or a cell."""
    return {squash(token) for token in set().union(*titles) if is_code(token)}.union(*cell_values)


def _mentions(
    sources: Sequence[Source], tokens: list[Title], written: Container[str], brands: Container[str]
) -> list[tuple[Mention, ...]]:
    shared: dict[Mention, Mention] = {}
    found = [
        tuple(dict.fromkeys(shared.setdefault(m, m) for m in mentions(title, written, brands))) for title in tokens
    ]
    everywhere = Counter(chain.from_iterable(found))
    first = 0
    for source in sources:
        span = slice(first, first := first + len(source.pages))
        limit = max(TEMPLATE_CODE[0] * len(source.pages), TEMPLATE_CODE[1])
        counts = Counter(chain.from_iterable(found[span]))
        if template := {m for m, count in counts.items() if count >= limit and count == everywhere[m]}:
            found[span] = [tuple(m for m in title if m not in template) for title in found[span]]
    return found


def _infer_brands(brands: list[str], found: list[tuple[Mention, ...]], parts: dict[str, Parts]) -> list[str]:
    """A title without a brand gets the one that its first code keeps to, if most titles with that code name it."""
    wanted = {parts[own[0].value] for brand, own in zip(brands, found, strict=True) if own and not brand}
    seen: dict[Parts, Counter[str]] = defaultdict(Counter)
    for brand, own in zip(brands, found, strict=True):
        for mention in own if brand else ():
            if (code := parts[mention.value]) in wanted and len("".join(code)) > 3 and not code.core.isdigit():
                seen[code][brand] += 1
    usual = {code: _dominant(counts, 0.8) for code, counts in seen.items()}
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


def _candidate(
    mention: Mention, parts: dict[str, Parts], names: dict[tuple[str, Parts], str], brand: str
) -> _Candidate:
    value = mention.value
    own = parts[value]
    name = f"{names.get((brand, own)) or ''.join(own)}+{mention.edition}".rstrip("+")
    text = f"{mention.text} {mention.edition}".rstrip()
    return _Candidate(intern(name), own.core, Code(intern(long_gtin(value) or value + mention.edition), intern(text)))


def _dominant(counts: Counter[str], share: float) -> str:
    best, count = counts.most_common(1)[0]
    return best if count >= share * counts.total() else ""


class _Usage:
    """How each brand's codes are used across the crawl."""

    def __init__(self, titles: Sequence[_Title]) -> None:
        self._titles = Counter((title.brand, name) for title in titles for name in {c.name for c in title.candidates})
        self._sites = Counter(
            key[1:] for key in {(title.site, title.brand, c.name) for title in titles for c in title.candidates}
        )
        self._branded: Counter[str] = Counter()
        self._brands = Counter(name for brand, name in self._titles if brand)
        for (brand, name), count in self._titles.items():
            self._branded[name] += count * bool(brand)
        self._rejected = self._find_followers(titles)
        self._series = self._find_series(titles)

    def read(self, title: _Title, tokens: Title, common: Container[str]) -> Reading:
        plausible = self._plausible(title)
        named = [c for c in plausible if (title.brand, c.name) not in self._rejected and not long_gtin(c.code.value)]
        named = [c for c in named if (title.brand, c.name) not in self._series] or named
        first = self._first(title.brand, named)
        others = [c.code for c in plausible if c is not first and self._is_part_number(title.brand, c)]
        codes = {code.value: code for code in ([first.code] if first else []) + others}
        name = first.name if first else ""
        words = _words(tokens, common)
        stems = [stem(code) for code in (name, *codes) if code]
        other_names = tuple(dict.fromkeys(c.name for c in named if c.name != name))
        return Reading(
            tuple(map(intern, dict.fromkeys([*words, *stems]))), title.brand, name, other_names, tuple(codes.values())
        )

    def _share(self, brand: str, name: str) -> float:
        """How far the code keeps to this brand. With no brand to vouch for it, it needs a second site."""
        if not brand and (
            self._brands[name] >= FEATURE_BRANDS or self._sites[brand, name] < 2 < self._titles[brand, name]
        ):
            return 0.0
        return self._titles[brand, name] / (self._branded[name] + self._titles["", name])

    def _plausible(self, title: _Title) -> list[_Candidate]:
        """Drops features, which many brands have. A code that starts with a letter may be two brands' by chance."""
        return [
            candidate
            for candidate in title.candidates
            if (candidate.name[0].isalpha() and title.brand) or self._share(title.brand, candidate.name) >= OWN_BRAND
            if title.brand or len(candidate.name) > (5 if candidate.name.isdigit() else 3)
        ]

    def _first(self, brand: str, candidates: list[_Candidate]) -> _Candidate | None:
        """The first code, but one that other sites print comes before a stock number or a bare number."""
        return min(candidates, key=lambda c: (self._sites[brand, c.name] < 2, c.name.isdigit()), default=None)

    def _find_followers(self, titles: Sequence[_Title]) -> set[tuple[str, str]]:
        follows: dict[tuple[str, str], list[str]] = defaultdict(list)
        for title in titles:
            if len(title.candidates) > 1:
                names = [c.name for c in self._plausible(title) if not long_gtin(c.code.value)]
                first = next((name for name in names if self._sites[title.brand, name] > 1), "")
                for name in set(names[names.index(first) :] if first else ()) - {first}:
                    follows[title.brand, name].append(first)
        return {
            key
            for key, names in follows.items()
            if len(set(names)) >= FOLLOWED_CODES and len(names) > (1 - LEADS) * self._titles[key]
        }

    def _find_series(self, titles: Sequence[_Title]) -> set[tuple[str, str]]:
        continued: dict[tuple[str, str], list[str]] = defaultdict(list)
        for title in titles:
            if len(title.candidates) > 1 and len(plausible := self._plausible(title)) > 1:
                first, second = plausible[0].name, plausible[1].name
                if len(first) < min(len(second), LONGEST_SERIES + 1) and first[0] == second[0] and first[0].isalpha():
                    continued[title.brand, first].append(second)
        series = {
            key for key, names in continued.items() if len(names) >= SERIES * self._titles[key] and len(set(names)) > 1
        }
        self._rejected -= {(key[0], name) for key in series for name in continued[key]}
        return series

    def _is_part_number(self, brand: str, candidate: _Candidate) -> bool:
        key, value = (brand, candidate.name), candidate.code.value
        is_wordy = " " in candidate.code.text or (self._sites[key] < 2 and _has_word(value))
        return len(value) > 4 and not is_wordy and key not in self._rejected and self._share(*key) >= OWN_BRAND
