"""Whether two pages that print one identifier agree in other ways too."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from raf.arrays import Indexes, Mask, numbered, pair_products
from raf.discover.chance import Chance
from raf.discover.similarity import TitleVectors
from raf.discover.survey import SurveyedSource
from raf.offers.titles.spelling import stem

ALIKE = 0.25
"""Titles that name no model agree from this cosine on. Unrelated products of one category stay well below."""

MUCH_ALIKE = 0.5
"""The same for an identifier that counts up, which two shops of one brand share by chance."""

NEARLY_EQUAL = 0.7
"""From this cosine on titles agree even if their first codes differ."""

UNTITLED_SITE = 0.5
"""A page without a title says nothing, unless its site has titles on less than this share of its pages."""


class PageAgreement:
    def __init__(self, sources: Sequence[SurveyedSource]) -> None:
        readings = [reading for source in sources for reading in source.readings]
        self.titles = TitleVectors([reading.words for reading in readings])
        self.sites = np.repeat(numbered([source.site for source in sources]), [len(s.readings) for s in sources])
        self._has_title = np.array([bool(reading.words) for reading in readings], bool)
        titled_shares = np.bincount(self.sites, self._has_title) / np.maximum(1, np.bincount(self.sites))
        self.is_comparable = self._has_title | (titled_shares < UNTITLED_SITE)[self.sites]
        self._brands = numbered([reading.brand for reading in readings])
        self._names = _Keys(self.sites, numbered([reading.name and stem(reading.name) for reading in readings]))
        self._keywords = _Keys(self.sites, self.titles.keywords(self.sites))

    def agree(self, first: Indexes, second: Indexes, chance: Indexes, printed: csr_array) -> Mask:
        """For pairs of pages, with the `Chance` of each pair's identifier. `printed` is pages by identifiers.

        Pages agree by their model's name, by their titles, or by a second identifier. Titles in two languages may
        have nothing in common. Then a GTIN or a confirmed place is enough, or a rare identifier and the brand, unless
        a shop has a page that fits the other title better: the identifier is then that of a related item. Where a site
        has no titles, a rare identifier is enough.
        """
        brands, names = self._brands, self._names.numbers
        have_names = (names[first] > 0) & (names[second] > 0)
        have_brands = (brands[first] > 0) & (brands[second] > 0)
        may_agree = ~have_brands | (brands[first] == brands[second])
        agree = may_agree & have_names & (names[first] == names[second])
        unsure = np.flatnonzero(may_agree & ~agree)
        one, two, are_named, chance = first[unsure], second[unsure], have_names[unsure], chance[unsure]
        are_untitled = ~(self._has_title[one] & self._has_title[two])
        cosines = pair_products(self.titles.matrix, one, two)
        are_alike = ~are_named & (cosines >= np.where(chance == Chance.COUNTER, MUCH_ALIKE, ALIKE))
        is_unique = (chance >= Chance.GTIN) | ((chance == Chance.RARE) & (have_brands[unsure] | are_untitled))
        are_tied = (pair_products(printed, one, two) > 1) | (is_unique & ~are_named)
        doubts = np.zeros(len(unsure), np.int64)
        by_name, by_keyword = are_named & are_tied, ~are_named & (are_tied | are_alike)
        doubts[by_name] = self._names.doubts(one[by_name], two[by_name])
        doubts[by_keyword] = self._keywords.doubts(one[by_keyword], two[by_keyword])
        agree[unsure] = (cosines >= NEARLY_EQUAL) | (are_alike & (doubts < 2)) | (are_tied & (doubts == 0))
        return np.asarray(agree, bool)


class _Keys:
    """A number for what each page is best known by, or 0."""

    def __init__(self, sites: Indexes, numbers: Indexes) -> None:
        self._sites, self.numbers = sites * (numbers.max(initial=0) + 1), numbers
        self._known = np.unique(self._sites + numbers)

    def doubts(self, first: Indexes, second: Indexes) -> Indexes:
        """How many of the two pages' sites have another page with the other's key."""
        found = self._is_on_site(first, second).astype(np.int64) + self._is_on_site(second, first)
        return np.asarray(found * (self.numbers[first] != self.numbers[second]), np.int64)

    def _is_on_site(self, pages: Indexes, hosts: Indexes) -> Mask:
        keys, known = self._sites[hosts] + self.numbers[pages], self._known
        return np.asarray((known[np.searchsorted(known, keys) % len(known)] == keys) & (self.numbers[pages] > 0), bool)
