"""Offers with the weight that their collection gives to each of their words."""

import numpy as np
from scipy.sparse import csr_array

from raf.arrays import Floats, Indexes, Mask
from raf.match.description import AMOUNT_MARK, COLOUR_MARK
from raf.match.sets import Sets, within
from raf.match.statistics import Specificity, Statistics
from raf.match.table import OfferTable

RARE_SPECIFICITY, RARE_SITES = 0.88, 4
"""A word is rare if a few sites have it, each on one or two offers. Of such a word the crawl can teach little."""

LETTERS, NUMBER, CODE, AMOUNT, COLOUR = range(5)
"""The kinds of word."""


class Corpus:
    """The table may be the whole collection, or a few of its offers. Arrays have an entry for each of its words."""

    def __init__(self, table: OfferTable, statistics: Statistics, telling: Floats) -> None:
        self.table, self.statistics, self.telling = table, statistics, telling
        words = table.words
        self.specificity = statistics.words.weights(table)
        self.kinds = words.each(_kind).astype(np.int8)
        self.scoped_words: Indexes = within(table.scopes[words.offers], words.hashes)
        self.telling_share = statistics.telling_words[self.scoped_words]
        sites = statistics.words.specificity.sites[words.hashes]
        self.is_rare: Mask = (self.specificity >= RARE_SPECIFICITY) & (sites <= RARE_SITES)
        self.title_vectors = words.unit_vectors(self.specificity)
        self.title_weights = np.bincount(words.offers, self.specificity**2, len(table))
        """For each offer, how much its title says."""
        self.ngram_vectors = self._vectors(table.ngrams, statistics.ngrams)
        self.all_word_vectors = self._vectors(table.all_words, statistics.all_words)
        self.value_specificity = statistics.field_values.of_entries(table.field_values, table)
        self.code_specificity = statistics.codes.of_entries(table.codes, table)
        self.name_specificity = statistics.model_names.of_entries(table.model_names, table)

    def _vectors(self, sets: Sets, specificity: Specificity) -> csr_array:
        return sets.unit_vectors(specificity.of_entries(sets, self.table))


def _kind(word: str) -> int:
    if word[0] in (AMOUNT_MARK, COLOUR_MARK):
        return AMOUNT if word[0] == AMOUNT_MARK else COLOUR
    return LETTERS if word.isalpha() else NUMBER if word.replace(".", "").isdigit() else CODE
