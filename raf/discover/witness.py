"""Whether two pages that print one identifier agree in other ways too."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from raf.discover.similarity import Indexes, Mask, TitleVectors, row_products
from raf.discover.spelling import stem
from raf.discover.survey import Sheet

ALIKE = 0.25
"""Titles that name no model agree from this cosine on. Unrelated products of one category stay well below."""

NEARLY_EQUAL = 0.7
"""From this cosine on titles agree even if their first codes differ."""


class Witness:
    def __init__(self, sheets: Sequence[Sheet]) -> None:
        readings = [reading for sheet in sheets for reading in sheet.readings]
        self.titles = TitleVectors([reading.words for reading in readings])
        self.sites = np.repeat(numbered([sheet.source.site for sheet in sheets]), [len(s.readings) for s in sheets])
        self.has_title = np.array([bool(reading.words) for reading in readings], bool)
        self._brands = numbered([reading.brand for reading in readings])
        self._names = numbered([reading.name and stem(reading.name) for reading in readings])
        self._names_by_site = np.unique(self.sites * (len(readings) + 1) + self._names)

    def agree(self, first: Indexes, second: Indexes, is_rare: Mask, printed: csr_array) -> Mask:
        """For pairs of pages. `printed` is pages by identifiers, and `is_rare` rules out a meeting by chance.

        Pages agree by their model's name, by their titles, or by a second identifier. Titles in two languages may
        have only the brand in common, which is enough for a rare identifier.
        """
        brands, names = self._brands, self._names
        have_names = (names[first] > 0) & (names[second] > 0)
        have_brands = (brands[first] > 0) & (brands[second] > 0)
        agree = np.where(have_names, names[first] == names[second], have_brands & is_rare)
        unsure = np.flatnonzero(~agree)
        one, two, are_named = first[unsure], second[unsure], have_names[unsure]
        are_alike = row_products(self.titles.matrix, one, two) >= np.where(are_named, NEARLY_EQUAL, ALIKE)
        # A shop that has a page for each of the two names holds them to be two products: one is a related item.
        are_two = are_named & (self._has_name(one, names[two]) | self._has_name(two, names[one]))
        agree[unsure] = are_alike | ((row_products(printed, one, two) > 1) & ~are_two)
        return np.asarray(agree & (~have_brands | (brands[first] == brands[second])), bool)

    def _has_name(self, pages: Indexes, names: Indexes) -> Mask:
        """Whether each page's site has a title with that name."""
        keys, known = self.sites[pages] * (len(self.sites) + 1) + names, self._names_by_site
        return np.asarray(known[np.searchsorted(known, keys) % len(known)] == keys, bool)


def numbered(texts: Sequence[str]) -> Indexes:
    """A number for each text, and 0 for the empty one."""
    numbers = {"": 0}
    return np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int64)
