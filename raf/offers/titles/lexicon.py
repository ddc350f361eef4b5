"""What the titles of a collection teach. `raf.offers.titles.reading.read_title` reads one title with it."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import TypeVar

from msgspec import Struct

from raf.offers.titles.brands import brand_of, first_word, learn_brand_names, learn_brands, spelt_brand
from raf.offers.titles.codes import TitleCode, Tokens, is_code, mentions, title_tokens
from raf.offers.titles.lines import Lines, learn_lines, name_lines
from raf.offers.titles.naming import Naming, learn_naming
from raf.offers.titles.usage import Usage, learn_usage
from raf.page.sources import Source
from raf.values.tokens import squash

T = TypeVar("T")

TEMPLATE_TITLES = 10
"""What stands in fewer titles of a source is not part of its template."""

TEMPLATE_CODE = 0.5
"""A code on this share of a source's titles, and nowhere else, is the shop's and not a product's."""

TEMPLATE_WORD = 0.8
TEMPLATE_SITES = 2
"""A word on this share of a source's titles, and on no more sites than this, is the shop's own."""

BRANDED_TITLES = 0.3
"""If fewer titles than this share have a brand, as with books, the few words taken for brands are accidents."""


class SiteWords(Struct, frozen=True):
    """What a site writes into its titles whatever the product, such as its own name."""

    words: frozenset[str] = frozenset()
    codes: frozenset[TitleCode] = frozenset()


NO_SITE_WORDS = SiteWords()


class Lexicon(Struct, frozen=True):
    brands: dict[str, str]
    """Each word that names a brand, with that brand."""
    brand_names: frozenset[str]
    """Brands in full, as pages state them, in capitals and without spaces."""
    unstated_brand_names: frozenset[str]
    """Further brands that only titles name, spelt in the same way."""
    written_as_one: frozenset[str]
    """The codes that some title or cell writes as one token. Neighbouring tokens join only into these."""
    naming: Naming
    lines: Lines
    usage: Usage
    site_words: dict[str, SiteWords]

    def brand_in(self, title: str) -> str:
        """The brand that the title opens with, as the title spells it, or nothing."""
        return spelt_brand(title, self.brand_names) or spelt_brand(title, self.unstated_brand_names)


def learn_lexicon(sources: Sequence[Source], cell_values: Sequence[tuple[str, ...]]) -> Lexicon:
    """Give the sources site by site. `cell_values` has, for each of their pages, the cells that are one code each."""
    pages = [page for source in sources for page in source.pages]
    sites = [source.site for source in sources for _ in source.pages]
    tokens, stated = [title_tokens(page.title) for page in pages], [first_word(page.brand) for page in pages]
    brands = learn_brands(sites, tokens, stated, cell_values)
    written = frozenset(squash(token) for token in set().union(*tokens) if is_code(token)).union(*cell_values)
    found = _all_mentions(tokens, written, brands)
    site_words = _learn_site_words(sources, tokens, found, _count_sites(sites, tokens), brands)
    for page, site in enumerate(sites):
        if site in site_words:
            found[page] = tuple([mention for mention in found[page] if mention not in site_words[site].codes])
    page_brands = [brand_of(title, brand, brands) for title, brand in zip(tokens, stated, strict=True)]
    naming = learn_naming(sites, page_brands, found)
    titles = list(map(naming.name_codes, sites, page_brands, found))
    lines = learn_lines(titles, tokens, brands)
    are_branded = sum(map(bool, page_brands)) >= BRANDED_TITLES * len(pages)
    return Lexicon(
        brands=brands,
        brand_names=learn_brand_names((page.title, page.brand) for page in pages),
        unstated_brand_names=frozenset(map(squash, brands.values() if are_branded else ())),
        written_as_one=written,
        naming=naming,
        lines=lines,
        usage=learn_usage([name_lines(lines, title, own, brands) for title, own in zip(titles, tokens, strict=True)]),
        site_words=site_words,
    )


def _all_mentions(
    titles: Iterable[Tokens], written: Container[str], brands: Container[str]
) -> list[tuple[TitleCode, ...]]:
    """Equal mentions are one object, which saves memory."""
    known: dict[TitleCode, TitleCode] = {}
    return [tuple({known.setdefault(m, m): None for m in mentions(title, written, brands)}) for title in titles]


def _count_sites(sites: Sequence[str], titles: Sequence[Tokens]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for _, pages in groupby(zip(sites, titles, strict=True), key=itemgetter(0)):
        counts.update(set().union(*(title for _, title in pages)))
    return counts


def _learn_site_words(
    sources: Sequence[Source],
    tokens: Sequence[Tokens],
    found: Sequence[tuple[TitleCode, ...]],
    word_sites: Counter[str],
    brands: Container[str],
) -> dict[str, SiteWords]:
    """Of the sites that have any."""
    everywhere = Counter(chain.from_iterable(found))
    site_words: dict[str, SiteWords] = {}
    end = 0
    for source in sources:
        span = slice(end, end := end + len(source.pages))
        frequent = _frequent(tokens[span], TEMPLATE_WORD)
        words = {word for word in frequent if word_sites[word] <= TEMPLATE_SITES and word not in brands}
        codes = {code for code, count in _frequent(found[span], TEMPLATE_CODE).items() if count == everywhere[code]}
        if words or codes:
            known = site_words.get(source.site, NO_SITE_WORDS)
            site_words[source.site] = SiteWords(known.words | words, known.codes | codes)
    return site_words


def _frequent(titles: Sequence[tuple[T, ...]], share: float) -> dict[T, int]:
    """What this share of the titles has, with the number of those titles."""
    least = max(share * len(titles), TEMPLATE_TITLES)
    return {part: count for part, count in Counter(chain.from_iterable(map(set, titles))).items() if count >= least}
