"""Whether two pages that print one identifier agree in other ways too."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow
from msgspec import Struct
from scipy.sparse import csr_array, vstack

from raf.arrays import Indexes, Mask, distinct, pair_products, places_among
from raf.discover.chance import Chance
from raf.discover.similarity import Vocabulary, count_words
from raf.discover.survey import Outline, SurveyedSource, page_sites
from raf.discover.title_matches import asking_pages
from raf.keys import keys_of, numbered_keys
from raf.offers.titles.spelling import stem
from raf.terms import Terms

ALIKE = 0.25
"""Titles that name no model agree from this cosine on. Unrelated products of one category stay well below."""

MUCH_ALIKE = 0.5
"""The same for an identifier that counts up, which two shops of one brand share by chance."""

NEARLY_EQUAL = 0.7
"""From this cosine on titles agree even if their first codes differ."""

UNTITLED_SITE = 0.5
"""A page without a title says nothing, unless its site has titles on less than this share of its pages."""


class BatchTitles(Struct, frozen=True):
    """What the titles of a batch of sites say, as keys."""

    words: Terms
    counts: pyarrow.Table
    brands: Indexes
    names: Indexes
    asking: Mask
    """The pages for which title matches are sought."""

    @staticmethod
    def of(sources: Sequence[SurveyedSource]) -> "BatchTitles":
        readings = [reading for source in sources for reading in source.readings]
        words = Terms.of(reading.words for reading in readings)
        brands, names = keys_of(own.brand for own in readings), keys_of(own.name and stem(own.name) for own in readings)
        return BatchTitles(words, count_words(words, page_sites(sources)), brands, names, asking_pages(sources))


class _Keys(Struct, frozen=True):
    """A number for what each page is best known by, or 0."""

    numbers: Indexes
    known: Indexes
    """Each site with each number of its pages."""

    @staticmethod
    def of(sites: Indexes, numbers: Indexes) -> "_Keys":
        return _Keys(numbers.astype(np.int32), distinct(sites.astype(np.int64) << 32 | numbers))

    def doubts(self, sites: Indexes, first: Indexes, second: Indexes) -> Indexes:
        """How many of the two pages' sites have another page with the other's key."""
        found = self._is_on_site(first, sites[second]).astype(np.int64) + self._is_on_site(second, sites[first])
        return np.asarray(found * (self.numbers[first] != self.numbers[second]), np.int64)

    def _is_on_site(self, pages: Indexes, sites: Indexes) -> Mask:
        keys = sites.astype(np.int64) << 32 | self.numbers[pages]
        return (places_among(self.known, keys) >= 0) & (self.numbers[pages] > 0)


class PageAgreement(Struct, frozen=True):
    """Arrays have an entry for each page of the crawl."""

    words: Indexes
    """The keys of the columns of `titles`."""
    titles: csr_array
    sites: Indexes
    has_title: Mask
    is_comparable: Mask
    brands: Indexes
    names: _Keys
    keywords: _Keys

    @staticmethod
    def of(batches: Iterable[BatchTitles], vocabulary: Vocabulary, outline: Outline) -> "PageAgreement":
        vectors, columns = [], []
        for batch in batches:
            vectors.append(vocabulary.vectors(batch.words))
            columns.append((batch.brands, batch.names, vocabulary.keywords(vectors[-1])))
        brands, names, keywords = map(np.concatenate, zip(*columns, strict=True))
        titles, sites = csr_array(vstack(vectors)), np.repeat(outline.sites.astype(np.int32), outline.sizes)
        has_title = np.diff(titles.indptr) > 0
        titled_shares = np.bincount(sites, has_title) / np.maximum(1, np.bincount(sites))
        is_comparable = has_title | (titled_shares < UNTITLED_SITE)[sites]
        keys = _Keys.of(sites, numbered_keys(names)), _Keys.of(sites, keywords)
        return PageAgreement(vocabulary.keys, titles, sites, has_title, is_comparable, numbered_keys(brands), *keys)

    def agree(self, first: Indexes, second: Indexes, chance: Indexes, printed: csr_array) -> Mask:
        """For pairs of pages, with the `Chance` of each pair's identifier. `printed` is pages by identifiers.

        Pages agree by their model's name, by their titles, or by a second identifier. Titles in two languages may
        have nothing in common. Then a GTIN or a confirmed place is enough, or a rare identifier and the brand, unless
        a shop has a page that fits the other title better: the identifier is then that of a related item. Where a site
        has no titles, a rare identifier is enough.
        """
        brands, names = self.brands, self.names.numbers
        have_names = (names[first] > 0) & (names[second] > 0)
        have_brands = (brands[first] > 0) & (brands[second] > 0)
        may_agree = ~have_brands | (brands[first] == brands[second])
        agree = may_agree & have_names & (names[first] == names[second])
        unsure = np.flatnonzero(may_agree & ~agree)
        one, two, are_named, chance = first[unsure], second[unsure], have_names[unsure], chance[unsure]
        are_untitled = ~(self.has_title[one] & self.has_title[two])
        cosines = pair_products(self.titles, one, two)
        are_alike = ~are_named & (cosines >= np.where(chance == Chance.COUNTER, MUCH_ALIKE, ALIKE))
        is_unique = (chance >= Chance.GTIN) | ((chance == Chance.RARE) & (have_brands[unsure] | are_untitled))
        are_tied = (pair_products(printed, one, two) > 1) | (is_unique & ~are_named)
        doubts = np.zeros(len(unsure), np.int64)
        by_name, by_keyword = are_named & are_tied, ~are_named & (are_tied | are_alike)
        doubts[by_name] = self.names.doubts(self.sites, one[by_name], two[by_name])
        doubts[by_keyword] = self.keywords.doubts(self.sites, one[by_keyword], two[by_keyword])
        agree[unsure] = (cosines >= NEARLY_EQUAL) | (are_alike & (doubts < 2)) | (are_tied & (doubts == 0))
        return np.asarray(agree, bool)
