"""Reads every title of the crawl for its brand, its identifiers and the name of its model."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import cache
from itertools import chain, groupby
from operator import itemgetter
from sys import intern

from msgspec import Struct

from raf.discover.brands import brand_of, learn_brands
from raf.discover.candidates import TEMPLATE_TITLES, Candidates, find_candidates
from raf.discover.codes import BREAK, Code, Title, title_tokens
from raf.discover.lines import name_lines
from raf.discover.spelling import stem
from raf.discover.usage import Usage
from raf.discover.vocabulary import COLOURS, SIZE, SIZE_WORDS
from raf.page.sources import Source
from raf.page.tokens import UNITS, squash

TEMPLATE_WORD = 0.8
TEMPLATE_SITES = 2
"""A word on this share of a source's titles, and on no more sites than this, is the shop's own."""

_is_size = re.compile(r"\d\d?(?:[.,/]\d+)?|X{0,3}[SL]|M").fullmatch
_is_count = re.compile(r"\d\d?X").fullmatch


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


def read_titles(sources: Sequence[Source], cell_values: Sequence[tuple[str, ...]]) -> list[Reading]:
    """One reading for each page of the sources, in their order. `cell_values` has the codes in each page's cells."""
    sites = [source.site for source in sources for _ in source.pages]
    tokens = [title_tokens(page.title) for source in sources for page in source.pages]
    first_word = cache(lambda brand: next(iter(title_tokens(brand)), ""))
    stated = [first_word(page.brand) for source in sources for page in source.pages]
    brands = learn_brands(sites, tokens, stated, cell_values)
    page_brands = [brand_of(title, brand, brands) for title, brand in zip(tokens, stated, strict=True)]
    titles = name_lines(find_candidates(sources, tokens, cell_values, brands, page_brands), tokens, brands)
    usage, word_sites = Usage(titles), _count_sites(sites, tokens)
    readings: list[Reading] = []
    for source in sources:
        span = slice(len(readings), len(readings) + len(source.pages))
        common = _template_words(tokens[span], word_sites) - brands.keys()
        readings += [_read(usage, title, own, common) for title, own in zip(titles[span], tokens[span], strict=True)]
    return readings


def _read(usage: Usage, title: Candidates, tokens: Title, common: Container[str]) -> Reading:
    names, codes = usage.choose(title)
    stems = map(stem, (*names[:1], *(code.value for code in codes)))
    words = tuple(map(intern, dict.fromkeys([*_words(tokens, common), *stems])))
    return Reading(words, title.brand, names[0] if names else "", tuple(names[1:]), codes)


def _count_sites(sites: Sequence[str], titles: Sequence[Title]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for _, pages in groupby(zip(sites, titles, strict=True), key=itemgetter(0)):
        counts.update(set().union(*(title for _, title in pages)))
    return counts


def _words(tokens: Title, common: Container[str]) -> list[str]:
    """Colours in one language, and each number as one word with its unit."""
    words: list[str] = []
    for token in tokens:
        if token in UNITS and words and words[-1].isdigit():
            words[-1] += token
        elif words and words[-1] in SIZE_WORDS and _is_size(token):
            words[-1] = squash(token) + SIZE
        elif words and _is_count(words[-1]) and token[0].isdigit() and token.endswith(("G", "L")):  # 6 x 1kg
            words[-1:] = ["MULTIPACK", squash(token)]
        elif token != BREAK and token not in common:
            words.append(COLOURS.get(token) or squash(token))
    return words


def _template_words(titles: Sequence[Title], word_sites: Counter[str]) -> set[str]:
    counts = Counter(chain.from_iterable(map(set, titles)))
    often = max(TEMPLATE_WORD * len(titles), TEMPLATE_TITLES)
    return {token for token, count in counts.items() if count >= often and word_sites[token] <= TEMPLATE_SITES}
