"""Brands, learnt from the crawl: the first word that the titles with one code share across sites."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, repeat

from raf.offers.titles.codes import BREAK, TARGET, Tokens, is_code, is_short_number, title_tokens
from raf.values.gtin import is_gtin
from raf.values.tokens import fold, squash
from raf.values.words import TARGET_MARKS

SITES_COMPARED = 8
"""Titles of one code that are compared, each from another site."""

AGREEMENT = 0.6
"""The share of a code's sites whose titles must have a word, for the word to belong to the product."""

LEAD_SHARE = 0.5
"""A brand leads the shared words of at least this share of its codes. A category's name is shared but seldom first."""

STATED_SHARE = 0.1
"""A word is also a brand if this share of the pages with it in their title state it as their brand."""

OPENING_SHARE = 0.3
"""A brand opens at least this share of the titles that have it."""

ALIAS_SHARE = 0.5
"""A word stands for a larger brand that is named beside this share of its codes. Beside many, it is no brand."""

SHORTEST_STEM = 4
"""A word that starts with a larger brand of this length is that brand's full name."""

FIRST_WORDS = 10
"""How far into a title a brand is looked for."""

TITLE_OPENING = 3
"""A brand that is reported comes among a title's first words. Later it may name what an accessory is for."""

MOST_BRAND_WORDS = 3

STATING_PAGES = 2
"""One seller's entry in a brand field makes no brand."""


def learn_brands(
    sites: Sequence[str], titles: Sequence[Tokens], stated: Sequence[str], cell_values: Sequence[tuple[str, ...]]
) -> dict[str, str]:
    """Maps each word that names a brand to that brand.

    The arguments have an entry for each page, site by site. `stated` is the first word of the page's own brand field.
    """
    vocabulary = set[str]().union(*titles)
    is_word = set(filter(_is_word, vocabulary)).__contains__
    words = [tuple(dict.fromkeys(filter(is_word, title)))[:FIRST_WORDS] for title in titles]
    codes = {token: squash(token) for token in vocabulary if _may_name_a_product(token)}
    groups = _titles_by_code(sites, map(_codes, titles, cell_values, repeat(codes)), words)
    shared: Counter[str] = Counter()
    votes: Counter[str] = Counter()
    for group in groups:
        common = _common_words(group)
        shared.update(common)
        votes.update(common[:1])
    likely = {word for word, count in votes.items() if count >= LEAD_SHARE * shared[word]}
    declared = Counter(brand for brand, own in zip(stated, words, strict=True) if brand in own)
    uses = Counter(chain.from_iterable(words))
    likely.update(word for word, count in declared.items() if count >= STATED_SHARE * uses[word])
    opens = Counter(word for own in words for word in own[:2] if word in likely)
    brands = {word: uses[word] for word, count in opens.items() if count >= OPENING_SHARE * uses[word]}
    return _merge_aliases(brands, chain(groups, ([own] for own in words)))


@lru_cache(maxsize=1 << 14)
def first_word(brand: str) -> str:
    return next(iter(title_tokens(brand)), "")


def brand_of(title: Tokens, stated: str, brands: Mapping[str, str]) -> str:
    """The title's first brand, unless a later part opens with one before any code: `Outlet | Velmora K200`."""
    found = later = ""
    for index, word in enumerate(title[: 2 * FIRST_WORDS]):
        if found and is_code(word):
            return later or found
        if word in brands and not found:
            found = brands[word]
        elif word in brands and title[index - 1] == BREAK:
            later = brands[word]
    return found or brands.get(stated, "")


def learn_brand_names(titles_and_brands: Iterable[tuple[str, str]]) -> frozenset[str]:
    """The brands, folded and squashed, that pages state and open their titles with."""
    opening = Counter(brand for title, brand in titles_and_brands if brand and _opens_with(title, brand))
    pages: Counter[str] = Counter()
    for brand, count in opening.items():
        pages[_brand_key(brand)] += count
    return frozenset(name for name, count in pages.items() if count >= STATING_PAGES and name[:1].isalpha())


def spelt_brand(title: str, names: Container[str]) -> str:
    """The first of these brands that the title opens with, in the title's own spelling and in full.

    >>> [spelt_brand(title, {"LUMO", "OSTRELLABS"}) for title in ("New: Ostrel Labs L1", "Case for Lumo L1")]
    ['Ostrel Labs', '']
    """
    words = title.split(maxsplit=TITLE_OPENING + MOST_BRAND_WORDS)
    keys = list(map(_brand_key, words))
    for start in range(min(TITLE_OPENING, len(words))):
        if start and keys[start - 1] in TARGET_MARKS:
            break
        for end in range(min(start + MOST_BRAND_WORDS, len(words)), start, -1):
            if keys[start] and keys[end - 1] and "".join(keys[start:end]) in names:
                return " ".join(words[start:end]).strip(" ,:;|-()[]®™")
    return ""


@lru_cache(maxsize=1 << 14)
def _brand_key(word: str) -> str:
    return squash(fold(word))


def _opens_with(title: str, brand: str) -> bool:
    return title[: len(brand)].casefold() == brand.casefold()


def _is_word(token: str) -> bool:
    return len(token) > 1 and squash(token).isalpha() and not token.startswith(TARGET)


def _may_name_a_product(token: str) -> bool:
    return len(token) > 3 and not is_short_number(token) and is_code(token)


def _codes(title: Tokens, cell_values: tuple[str, ...], codes: Mapping[str, str]) -> list[str]:
    """Codes that likely name the product. Bare numbers in cells are mostly stock numbers, unless they are GTINs."""
    in_title = [codes[token] for token in title if token in codes]
    return in_title or [value for value in cell_values if is_gtin(value) or (len(value) > 5 and not value.isdigit())]


def _titles_by_code(sites: Sequence[str], codes: Iterable[list[str]], words: Sequence[Tokens]) -> list[list[Tokens]]:
    pages: dict[str, list[int]] = defaultdict(list)
    for page, own in enumerate(codes):
        for code in own:
            seen = pages[code]
            if len(seen) < SITES_COMPARED and not (seen and sites[seen[-1]] == sites[page]):
                seen.append(page)
    return [[words[page] for page in seen] for seen in pages.values() if len(seen) > 1]


def _common_words(titles: Sequence[Tokens]) -> list[str]:
    """The words that most of the titles have, the earliest first."""
    places: dict[str, list[int]] = defaultdict(list)
    for words in titles:
        for place, word in enumerate(words):
            places[word].append(place)
    needed = max(2, AGREEMENT * len(titles))
    return [word for _, word in sorted((sum(at) / len(at), word) for word, at in places.items() if len(at) >= needed)]


def _merge_aliases(brands: Mapping[str, int], groups: Iterable[Sequence[Tokens]]) -> dict[str, str]:
    """Joins a maker's spellings and product lines to the maker, and drops words such as `New` that go with others."""
    seen: Counter[tuple[str, bool]] = Counter()
    beside: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    alike = Counter(tuple([tuple(filter(brands.__contains__, words)) for words in titles]) for titles in groups)
    for named, count in alike.items():
        for word in {own[0] for own in named if own}:
            key = word, len(named) > 1
            seen[key] += count
            if others := {other for own in named for other in own if other != word}:
                beside[key][max(others, key=lambda other: (brands[other], other))] += count
    merged: dict[str, str] = {}
    mixed = {word for word in brands if _goes_with_any(beside[word, False], seen[word, False])}
    for word in sorted(brands.keys() - mixed, key=lambda word: (-brands[word], word)):
        key = word, seen[word, True] > 0
        count, other = max(((n, other) for other, n in beside[key].items() if other in merged), default=(0, word))
        if count > ALIAS_SHARE * seen[key]:
            merged[word] = merged[other]
        elif stem := next((word[:end] for end in range(SHORTEST_STEM, len(word)) if word[:end] in merged), ""):
            merged[word] = merged[stem]
        elif sum(n for other, n in beside[word, False].items() if other in merged) <= ALIAS_SHARE * seen[word, False]:
            merged[word] = word
    return merged


def _goes_with_any(others: Counter[str], titles: int) -> bool:
    return len(others) > 2 and others.total() - max(others.values()) > (1 - ALIAS_SHARE) * titles / 2
