"""What a collection says about its words and codes before any pair is judged: how specific each is, and how telling."""

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from raf.arrays import Floats, Indexes, blocks, distinct, incidence, pair_products
from raf.match.candidates import Candidates, by_identifier
from raf.match.sets import HASH_BITS, Sets, Tally, hashes_of, within
from raf.match.siblings import contrasts, telling_words
from raf.match.table import OfferTable

UNSEEN_OFFERS = 30
"""A few offers say little about a shop's range, so each site counts as if it had this many more."""

OTHER_COMMUNITIES = 0.1
"""How much the sites of other communities count. They decide only where a community is small."""

SERIES_GAP = 3
"""So many characters more make another code, and not the same with a suffix."""

ENTRIES_AT_ONCE = 500_000

UNRELATED = 0.1
"""Titles with a lower cosine have next to nothing in common."""


class Specificity(Struct, frozen=True):
    """How far each text narrows down the offers of the sites that use it: 1 if to one offer, and 0 if not at all.

    A plain count would take a bestseller's name, which every shop lists once, for a common word.
    """

    sites: Tally
    crowding: Tally
    """The sum over those sites of the logarithm of their offers that have it."""
    room: Tally
    """The same for all their offers."""
    scoped_crowding: Tally
    scoped_room: Tally

    @staticmethod
    def of(sets: Sets, table: OfferTable) -> "Specificity":
        holding, scopes = sets.matrix(np.ones(len(sets.offers), np.int32)), table.scopes
        _, hashes, *sums = _crowding(sets, holding, table.sites)
        offers, scoped_hashes, *scoped_sums = _crowding(sets, holding, within(table.sites, scopes))
        keys = within(scopes[offers], scoped_hashes)
        tallies = *(Tally.of(hashes, own) for own in sums), *(Tally.of(keys, own) for own in scoped_sums)
        return Specificity(Tally.of(hashes), *tallies)

    def of_entries(self, sets: Sets, table: OfferTable) -> Floats:
        def of_block(block: slice) -> Floats:
            scoped = within(table.scopes[sets.offers[block]], sets.text_hashes[sets.columns[block]])
            keys, places = np.unique(scoped, return_inverse=True)
            hashes = keys & HASH_BITS
            crowding = self.scoped_crowding[keys] + OTHER_COMMUNITIES * self.crowding[hashes]
            room = self.scoped_room[keys] + OTHER_COMMUNITIES * self.room[hashes]
            return (1 - crowding / np.maximum(room, 1e-9)).astype(np.float32)[places]

        return np.concatenate(list(map(of_block, blocks(len(sets.offers), ENTRIES_AT_ONCE))))


def _crowding(sets: Sets, holding: csr_array, groups: Indexes) -> tuple[Indexes, Indexes, Floats, Floats]:
    """For each text of each group of offers: one of them, its hash, and the logarithms of its holders and of all."""
    _, firsts, numbers, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    counts = (incidence(numbers, np.arange(len(numbers)), (len(sizes), len(numbers))) @ holding).tocoo()
    return (
        firsts[counts.row],
        sets.text_hashes[counts.col],
        np.log(counts.data),
        np.log(sizes + UNSEEN_OFFERS)[counts.row],
    )


class WordCounts(Struct, frozen=True):
    site_sizes: Tally
    by_site: Tally
    specificity: Specificity

    def weights(self, table: OfferTable) -> Floats:
        """For each word of each offer. A site's own name counts for nothing on that site."""
        sites = table.site_hashes[table.words.offers]
        share = self.by_site[within(sites, table.words.hashes)] / (self.site_sizes[sites] + UNSEEN_OFFERS)
        return self.specificity.of_entries(table.words, table) * (1 - share)


class Statistics(Struct, frozen=True):
    words: WordCounts
    ngrams: Specificity
    all_words: Specificity
    field_values: Specificity
    codes: Specificity
    model_names: Specificity
    telling_words: Tally
    """By community, the share of the offers with each word that it tells from a sibling."""
    contrasts: Tally
    """For two words, how often they tell two siblings apart, one in place of the other."""
    series: Tally
    """For each code, the share of its offers whose titles have various longer ones, as those of a series do."""
    series_names: Tally
    """The same for each model's name."""
    phrases: Tally
    """For two words in a row, the sites that write them so, if those are several."""
    like_wording: Tally
    unlike_wording: Tally
    """For two sites, their pairs with one barcode whose titles share some words, and the others."""


def gather_statistics(table: OfferTable, candidates: Candidates) -> tuple[Statistics, Floats]:
    """Also gives the `telling_words`."""
    words = table.words
    by_site = Tally.of(within(table.site_hashes[words.offers], words.hashes))
    counts = WordCounts(Tally.of(table.site_hashes), by_site, Specificity.of(words, table))
    titles = words.unit_vectors(counts.weights(table))
    telling = telling_words(table, titles, candidates)
    scoped = within(table.scopes[words.offers], words.hashes)
    others = table.ngrams, table.all_words, table.field_values, table.codes, table.model_names
    ngrams, all_words, values, codes, names = (Specificity.of(sets, table) for sets in others)
    shares = Tally.of(scoped, (telling > 0) / (Tally.of(scoped)[scoped] + 1))
    of_words = *_series(table, codes), _phrases(table), *_wording(table, titles)
    of_siblings = shares, contrasts(table, titles, candidates)
    return Statistics(counts, ngrams, all_words, values, codes, names, *of_siblings, *of_words), telling


def site_pairs(table: OfferTable, first: Indexes, second: Indexes) -> Indexes:
    one, two = table.site_hashes[first], table.site_hashes[second]
    return within(np.minimum(one, two), np.maximum(one, two))


def _wording(table: OfferTable, titles: csr_array) -> tuple[Tally, Tally]:
    pairs = by_identifier(table, table.barcodes)
    first, second = (side[table.has_title[pairs.first] & table.has_title[pairs.second]] for side in pairs)
    sites, is_unlike = site_pairs(table, first, second), pair_products(titles, first, second) < UNRELATED
    return Tally.of(sites[~is_unlike]), Tally.of(sites[is_unlike])


def _series(table: OfferTable, known: Specificity) -> tuple[Tally, Tally]:
    """For codes, and for models' names. A model's own part numbers start alike, so one start is not counted."""
    codes = table.codes
    lengths = codes.each(len) * table.is_title_code * (known.sites[codes.hashes] > 1)
    longest, starts, order = np.zeros(len(table)), np.zeros(len(table), np.int64), np.argsort(lengths, kind="stable")
    longest[codes.offers[order]] = lengths[order]
    starts[codes.offers[order]] = hashes_of(text[:SERIES_GAP] for text in codes.texts)[codes.columns[order]]

    def shares(sets: Sets, own_lengths: Floats) -> Tally:
        beside = np.flatnonzero(longest[sets.offers] >= own_lengths + SERIES_GAP)
        by_start = Tally.of(within(sets.columns[beside], starts[sets.offers[beside]]))
        commonest = np.zeros(len(sets.texts))
        np.maximum.at(commonest, by_start.keys >> 32, by_start.sums)
        others = np.bincount(sets.columns[beside], minlength=len(sets.texts)) - commonest
        return Tally.of(sets.text_hashes, others / np.bincount(sets.columns, minlength=len(sets.texts)))

    return shares(codes, codes.each(len)), shares(table.model_names, table.model_names.each(_length_without_brand))


def _length_without_brand(model_name: str) -> int:
    return len(model_name.rpartition(" ")[2])


def _phrases(table: OfferTable) -> Tally:
    sites = Tally.of(distinct(within(table.sites[table.words.offers], table.phrases)) & HASH_BITS)
    is_kept = (sites.sums > 1) & (sites.keys != 0)
    return Tally(sites.keys[is_kept], sites.sums[is_kept])
