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

WITNESS_SITES = 2
WITNESS_SHARE = 0.5
"""This many sites, and this share of those with the code, must list both lines. One seller's wording proves nothing."""

NAMED_SHARE = 0.9
"""Where a code says so little, nearly every title names the line."""

MOST_WORDINGS = 8
"""Of one code on one site, so that marketplaces cost no quadratic time."""

Lead = tuple[str, ...]


def name_lines(titles: Sequence[TitleCodes], tokens: Sequence[Tokens], brands: Container[str]) -> list[TitleCodes]:
    """The titles, with each code that several lines share joined to the words of its line."""
    pages: dict[tuple[str, str], list[int]] = defaultdict(list)
    for page, title in enumerate(titles):
        for candidate in title.candidates:
            pages[title.brand, candidate.name].append(page)
    result = list(titles)
    for (_, name), own in pages.items():
        sites = {titles[page].site for page in own}
        if len(sites) < WITNESS_SITES or len(own) < len(sites) + WITNESS_SITES or is_gtin(name.zfill(14)):
            continue
        leads = {page: _lead(titles[page], name, tokens[page], brands) for page in own}
        lines = _line_words(((titles[page].site, lead) for page, lead in leads.items()), len(sites))
        if lines and sum(not lines.isdisjoint(lead) for lead in leads.values()) >= NAMED_SHARE * len(own):
            for page, lead in leads.items():
                words = [word for word in lead if word in lines]
                joined = (_join(words, c) if c.name == name else c for c in result[page].candidates)
                result[page] = replace(result[page], candidates=tuple(filter(None, joined)))
    return result


def _lead(title: TitleCodes, name: str, tokens: Tokens, brands: Container[str]) -> Lead:
    """The words before the code. Those after it describe variants, unless the code is a mere number."""
    text = next(candidate.code.text for candidate in title.candidates if candidate.name == name)
    end = None if is_short_number(name) else tokens.index(text.partition(" ")[0])
    return tuple(
        w for w in tokens[:end] if w.isalpha() and w.isupper() and not (w in brands or w in COLOURS or w in BUNDLES)
    )


def _line_words(leads: Iterable[tuple[str, Lead]], sites: int) -> set[str]:
    """Words that never stand in one title, but stand for two products on enough sites."""
    by_site: dict[str, dict[frozenset[str], None]] = defaultdict(dict)
    for site, lead in leads:
        by_site[site][frozenset(lead)] = None
    if sum(len(wordings) > 1 for wordings in by_site.values()) < WITNESS_SITES:
        return set()
    witnesses: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for site, wordings in by_site.items():
        for one, two in combinations(list(wordings)[:MOST_WORDINGS], 2):
            for pair in ((first, second) for first in one - two for second in two - one):
                witnesses[tuple(sorted(pair))].add(site)
    rivals = [pair for pair, seen in witnesses.items() if len(seen) >= max(WITNESS_SITES, WITNESS_SHARE * sites)]
    everywhere = [wording for wordings in by_site.values() for wording in wordings]
    return {word for pair in rivals if not any(wording.issuperset(pair) for wording in everywhere) for word in pair}


def _join(words: list[str], candidate: NamedCode) -> NamedCode | None:
    """A title that names no line says too little to keep the code."""
    if not words:
        return None
    line, code = "".join(words), candidate.code
    return NamedCode(intern(line + candidate.name), Code(line + code.value, " ".join([*words, code.text])))
