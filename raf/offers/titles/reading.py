"""Reads every title of the crawl for its brand, its identifiers and the name of its model."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, groupby
from operator import itemgetter

from msgspec import Struct

from raf.offers.titles.brands import brand_of, learn_brands
from raf.offers.titles.codes import BREAK, Code, Tokens, title_tokens
from raf.offers.titles.lines import name_lines
from raf.offers.titles.naming import TEMPLATE_TITLES, TitleCodes, find_candidates
from raf.offers.titles.spelling import stem
from raf.offers.titles.usage import Usage
from raf.offers.titles.words import Wording
from raf.page.sources import Source

TEMPLATE_WORD = 0.8
TEMPLATE_SITES = 2
"""A word on this share of a source's titles, and on no more sites than this, is the shop's own."""


class TitleReading(Struct, frozen=True, array_like=True, gc=False):
    """What a title says."""

    words: tuple[str, ...]
    """What titles are compared by. Codes also count without their last letters, in which shops often differ."""
    brand: str
    name: str
    """The model's name, unique within the brand, with any edition after a `+`. Empty if the title has none."""
    other_names: tuple[str, ...]
    codes: tuple[Code, ...]
    """The identifiers in the title. If there is a name, the first is the one that holds it."""


def read_titles(sources: Sequence[Source], cell_values: Sequence[tuple[str, ...]]) -> list[TitleReading]:
    """One reading for each page of the sources, in their order. `cell_values` has the codes in each page's cells."""
    sites = [source.site for source in sources for _ in source.pages]
    tokens = [title_tokens(page.title) for source in sources for page in source.pages]
    first_word = cache(lambda brand: next(iter(title_tokens(brand)), ""))
    stated = [first_word(page.brand) for source in sources for page in source.pages]
    brands = learn_brands(sites, tokens, stated, cell_values)
    page_brands = [brand_of(title, brand, brands) for title, brand in zip(tokens, stated, strict=True)]
    titles = name_lines(find_candidates(sources, tokens, cell_values, brands, page_brands), tokens, brands)
    usage, word_sites = Usage(titles), _count_sites(sites, tokens)
    wording = Wording(word_sites)
    readings: list[TitleReading] = []
    for source in sources:
        span = slice(len(readings), len(readings) + len(source.pages))
        left_out = {BREAK, *_template_words(tokens[span], word_sites) - brands.keys()}
        for title, own in zip(titles[span], tokens[span], strict=True):
            readings.append(_read(usage, title, wording.words(own, left_out)))
    return readings


def _read(usage: Usage, title: TitleCodes, words: list[str]) -> TitleReading:
    names, codes = usage.choose(title)
    words += map(stem, [*names[:1], *[code.value for code in codes]])
    return TitleReading(tuple(dict.fromkeys(words)), title.brand, names[0] if names else "", tuple(names[1:]), codes)


def _count_sites(sites: Sequence[str], titles: Sequence[Tokens]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for _, pages in groupby(zip(sites, titles, strict=True), key=itemgetter(0)):
        counts.update(set().union(*(title for _, title in pages)))
    return counts


def _template_words(titles: Sequence[Tokens], word_sites: Counter[str]) -> set[str]:
    often = max(TEMPLATE_WORD * len(titles), TEMPLATE_TITLES)
    counts = Counter(chain.from_iterable(titles))
    common = (token for token, count in counts.items() if count >= often and word_sites[token] <= TEMPLATE_SITES)
    return {token for token in common if sum(token in title for title in titles) >= often}
