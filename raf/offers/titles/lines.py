"""Product lines that share a code: in `GWS 18V-10` and `GAS 18V-10` the code is a size, and names nothing by itself.

Shops show this by listing both. Then the words that tell the lines apart become part of the name.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import combinations
from sys import intern

from msgspec.structs import replace

from raf.offers.titles.codes import Code, Tokens, is_short_number
from raf.offers.titles.naming import NamedCode, TitleCodes
from raf.values.gtin import is_gtin
from raf.values.words import BUNDLES, COLOURS

CONFIRMING_SITES = 2
CONFIRMING_SHARE = 0.5
"""This many sites, and this share of those with the code, must list both lines. One seller's wording proves nothing."""

NAMED_SHARE = 0.9
"""Where a code says so little, nearly every title names the line."""

MOST_WORDINGS = 8
"""Of one code on one site, so that marketplaces cost no quadratic time."""

Lead = tuple[str, ...]

Lines = dict[tuple[str, str], frozenset[str]]
"""For a brand and a code's name, the words that tell its lines apart."""


def learn_lines(titles: Sequence[TitleCodes], tokens: Sequence[Tokens], brands: Container[str]) -> Lines:
    pages: dict[tuple[str, str], list[int]] = defaultdict(list)
    for page, title in enumerate(titles):
        for code in title.codes:
            pages[title.brand, code.name].append(page)
    lines = {}
    for (brand, name), own in pages.items():
        sites = {titles[page].site for page in own}
        if len(sites) < CONFIRMING_SITES or len(own) < len(sites) + CONFIRMING_SITES or is_gtin(name.zfill(14)):
            continue
        leads = {page: _lead(titles[page], name, tokens[page], brands) for page in own}
        words = _line_words(((titles[page].site, lead) for page, lead in leads.items()), len(sites))
        if words and sum(not words.isdisjoint(lead) for lead in leads.values()) >= NAMED_SHARE * len(own):
            lines[brand, name] = frozenset(words)
    return lines


def name_lines(lines: Lines, title: TitleCodes, tokens: Tokens, brands: Container[str]) -> TitleCodes:
    """The title, with each code that several lines share joined to the words of its line.

    A title that names no line says too little to keep the code.
    """
    if not any((title.brand, code.name) in lines for code in title.codes):
        return title
    codes = []
    for code in title.codes:
        if not (line_words := lines.get((title.brand, code.name))):
            codes.append(code)
        elif words := [word for word in _lead(title, code.name, tokens, brands) if word in line_words]:
            codes.append(_join(words, code))
    return replace(title, codes=tuple(codes))


def _lead(title: TitleCodes, name: str, tokens: Tokens, brands: Container[str]) -> Lead:
    """The words before the code. Those after it describe variants, unless the code is a mere number."""
    text = next(named.code.text for named in title.codes if named.name == name)
    end = None if is_short_number(name) else tokens.index(text.partition(" ")[0])
    return tuple(
        w for w in tokens[:end] if w.isalpha() and w.isupper() and not (w in brands or w in COLOURS or w in BUNDLES)
    )


def _line_words(leads: Iterable[tuple[str, Lead]], sites: int) -> set[str]:
    """Words that never stand in one title, but stand for two products on enough sites."""
    by_site: dict[str, dict[frozenset[str], None]] = defaultdict(dict)
    for site, lead in leads:
        by_site[site][frozenset(lead)] = None
    if sum(len(wordings) > 1 for wordings in by_site.values()) < CONFIRMING_SITES:
        return set()
    listing_both: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for site, wordings in by_site.items():
        for one, two in combinations(list(wordings)[:MOST_WORDINGS], 2):
            for pair in ((first, second) for first in one - two for second in two - one):
                listing_both[tuple(sorted(pair))].add(site)
    rivals = [
        pair for pair, seen in listing_both.items() if len(seen) >= max(CONFIRMING_SITES, CONFIRMING_SHARE * sites)
    ]
    everywhere = [wording for wordings in by_site.values() for wording in wordings]
    return {word for pair in rivals if not any(wording.issuperset(pair) for wording in everywhere) for word in pair}


def _join(words: list[str], named: NamedCode) -> NamedCode:
    line, code = "".join(words), named.code
    return NamedCode(intern(line + named.name), Code(line + code.value, " ".join([*words, code.text])))
