"""Which of a title's codes names the model, judged by how the whole crawl uses each.

The paper takes a region's rarest token (section 3.2). In a real title that is a stock number or a typo, and the
commonest code is a feature such as `USB3`. A model's name is the code that keeps to one brand and leads its titles.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from raf.offers.titles.codes import Code, is_short_number
from raf.offers.titles.naming import NamedCode, TitleCodes
from raf.values.gtin import is_gtin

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

SHORTEST_PART_NUMBER = 5
SHORTEST_UNBRANDED = 4
"""Shorter codes do not identify a product beside the model's name, or with no brand before them."""

_has_word = re.compile(r"[A-Z]{8}").search

BrandCode = tuple[str, str]
"""A brand, which may be empty, and the name of a code."""


class CodeUse(Struct, frozen=True, array_like=True, gc=False):
    """How the titles of one brand use a code."""

    titles: int
    only_site: str
    """Empty if several sites have the code."""


class Usage(Struct, frozen=True):
    """How each brand's codes are used across the crawl. A code that is not in it counts as used once."""

    uses: dict[BrandCode, CodeUse]
    titles: dict[str, int]
    """How many titles have each code, whatever their brand."""
    features: frozenset[str]
    """The codes that `FEATURE_BRANDS` use."""
    followers: frozenset[BrandCode] = frozenset()
    """The codes that trail many others, as a kit's lens does."""
    series: frozenset[BrandCode] = frozenset()

    def choose(self, title: TitleCodes) -> tuple[list[str], tuple[Code, ...]]:
        """The names that the title may give its model, the likeliest first, and its identifiers."""
        if not title.codes or not (plausible := self.plausible(title)):
            return [], ()
        named = [c for c in plausible if (title.brand, c.name) not in self.followers and not is_gtin(c.code.value)]
        named = [c for c in named if (title.brand, c.name) not in self.series] or named
        # The first code, but one that other sites print comes before a stock number or a bare number.
        named.sort(key=lambda c: (not self.is_on_other_sites(title, c.name), c.name.isdigit()))
        parts = [c for c in plausible if self._is_part_number(title, c)]
        codes = {c.code.value: c.code for c in named[:1] + parts}
        return list({c.name: None for c in named}), tuple(codes.values())

    def plausible(self, title: TitleCodes) -> list[NamedCode]:
        """Drops features, which many brands have. A code that starts with a letter may be two brands' by chance."""
        return [
            code
            for code in title.codes
            if (code.name[0].isalpha() and title.brand) or self._keeps_to_brand(title, code.name)
            if title.brand or _needs_no_brand(code.name)
        ]

    def is_on_other_sites(self, title: TitleCodes, name: str) -> bool:
        use = self.uses.get((title.brand, name))
        return use is not None and use.only_site != title.site

    def _keeps_to_brand(self, title: TitleCodes, name: str) -> bool:
        """With no brand to vouch for it, a code that one site repeats needs a second site."""
        use, everywhere = self.uses.get((title.brand, name)), self.titles.get(name, 0)
        own, everywhere = (use.titles, everywhere) if use else (1, everywhere + 1)
        if not title.brand and (name in self.features or (own > 2 and not self.is_on_other_sites(title, name))):
            return False
        return own / everywhere >= OWN_BRAND

    def _is_part_number(self, title: TitleCodes, named: NamedCode) -> bool:
        name, value = named.name, named.code.value
        if len(value) < SHORTEST_PART_NUMBER or (title.brand, name) in self.followers:
            return False
        is_wordy = " " in named.code.text or (_has_word(value) and not self.is_on_other_sites(title, name))
        return not is_wordy and self._keeps_to_brand(title, name)


def _needs_no_brand(name: str) -> bool:
    """A word with one digit is more likely a volume or an edition: `VOL1`, `2ED`."""
    is_ordinal = sum(map(str.isdigit, name)) == 1 and "+" not in name
    return len(name) >= SHORTEST_UNBRANDED and not (is_short_number(name) or is_ordinal)


def learn_usage(titles: Sequence[TitleCodes]) -> Usage:
    uses: dict[BrandCode, CodeUse] = {}
    counts: Counter[str] = Counter()
    for title in titles:
        for name in dict.fromkeys([code.name for code in title.codes]):
            use = uses.get((title.brand, name)) or CodeUse(0, title.site)
            uses[title.brand, name] = CodeUse(use.titles + 1, title.site if use.only_site == title.site else "")
            counts[name] += 1
    brands = Counter(name for brand, name in uses if brand)
    usage = Usage(uses, dict(counts), frozenset(name for name, count in brands.items() if count >= FEATURE_BRANDS))
    several = [(title, codes) for title in titles if len(title.codes) > 1 and len(codes := usage.plausible(title)) > 1]
    series = _find_series(usage, several)
    members = {(brand, name) for (brand, _), names in series.items() for name in names}
    return replace(usage, followers=frozenset(_find_followers(usage, several) - members), series=frozenset(series))


def _find_followers(usage: Usage, titles: Iterable[tuple[TitleCodes, list[NamedCode]]]) -> set[BrandCode]:
    follows: dict[BrandCode, list[str]] = defaultdict(list)
    for title, codes in titles:
        names = [named.name for named in codes if not is_gtin(named.code.value)]
        first = next((name for name in names if usage.is_on_other_sites(title, name)), "")
        for name in set(names[names.index(first) :] if first else ()) - {first}:
            follows[title.brand, name].append(first)
    return {
        key
        for key, names in follows.items()
        if len(set(names)) >= FOLLOWED_CODES and len(names) > (1 - LEADS) * usage.uses[key].titles
    }


def _find_series(usage: Usage, titles: Iterable[tuple[TitleCodes, list[NamedCode]]]) -> dict[BrandCode, list[str]]:
    """Each series, with the codes that go on from it."""
    continued: dict[BrandCode, list[str]] = defaultdict(list)
    for title, codes in titles:
        first, second = codes[0].name, codes[1].name
        if len(first) < min(len(second), LONGEST_SERIES + 1) and first[0] == second[0] and first[0].isalpha():
            continued[title.brand, first].append(second)
    return {
        key: names
        for key, names in continued.items()
        if len(names) >= SERIES * usage.uses[key].titles and len(set(names)) > 1
    }
