"""Which of a title's codes names the model, judged by how the whole crawl uses each.

The paper takes a region's rarest token (section 3.2). In a real title that is a stock number or a typo, and the
commonest code is a feature such as `USB3`. A model's name is the code that keeps to one brand and leads its titles.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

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

_has_word = re.compile(r"[A-Z]{8}").search


class Usage:
    """How each brand's codes are used across the crawl."""

    def __init__(self, titles: Sequence[TitleCodes]) -> None:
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

    def choose(self, title: TitleCodes) -> tuple[list[str], tuple[Code, ...]]:
        """The names that the title may give its model, the likeliest first, and its identifiers."""
        if not title.candidates or not (plausible := self._plausible(title)):
            return [], ()
        named = [c for c in plausible if (title.brand, c.name) not in self._rejected and not is_gtin(c.code.value)]
        named = [c for c in named if (title.brand, c.name) not in self._series] or named
        # The first code, but one that other sites print comes before a stock number or a bare number.
        named.sort(key=lambda c: (self._sites[title.brand, c.name] < 2, c.name.isdigit()))
        parts = [c for c in plausible if self._is_part_number(title.brand, c)]
        codes = {c.code.value: c.code for c in named[:1] + parts}
        return list({c.name: None for c in named}), tuple(codes.values())

    def _share(self, brand: str, name: str) -> float:
        """How far the code keeps to this brand. With no brand to vouch for it, it needs a second site."""
        if not brand and (
            self._brands[name] >= FEATURE_BRANDS or self._sites[brand, name] < 2 < self._titles[brand, name]
        ):
            return 0.0
        return self._titles[brand, name] / (self._branded[name] + self._titles["", name])

    def _plausible(self, title: TitleCodes) -> list[NamedCode]:
        """Drops features, which many brands have. A code that starts with a letter may be two brands' by chance."""
        return [
            candidate
            for candidate in title.candidates
            if (candidate.name[0].isalpha() and title.brand) or self._share(title.brand, candidate.name) >= OWN_BRAND
            if title.brand or (len(candidate.name) > 3 and not is_short_number(candidate.name))
        ]

    def _find_followers(self, titles: Sequence[TitleCodes]) -> set[tuple[str, str]]:
        follows: dict[tuple[str, str], list[str]] = defaultdict(list)
        for title in titles:
            if len(title.candidates) > 1:
                names = [c.name for c in self._plausible(title) if not is_gtin(c.code.value)]
                first = next((name for name in names if self._sites[title.brand, name] > 1), "")
                for name in set(names[names.index(first) :] if first else ()) - {first}:
                    follows[title.brand, name].append(first)
        return {
            key
            for key, names in follows.items()
            if len(set(names)) >= FOLLOWED_CODES and len(names) > (1 - LEADS) * self._titles[key]
        }

    def _find_series(self, titles: Sequence[TitleCodes]) -> set[tuple[str, str]]:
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

    def _is_part_number(self, brand: str, candidate: NamedCode) -> bool:
        key, value = (brand, candidate.name), candidate.code.value
        is_wordy = " " in candidate.code.text or (self._sites[key] < 2 and _has_word(value))
        return len(value) > 4 and not is_wordy and key not in self._rejected and self._share(*key) >= OWN_BRAND
