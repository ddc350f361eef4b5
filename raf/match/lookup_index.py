"""An index of a collection's offers, in which one new offer finds its candidates as it would have in a job."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from raf.arrays import Floats, Indexes, ranges
from raf.match.candidates import LEAST_SIMILARITY, SEARCH_BUDGET, SHARES
from raf.match.sets import Sets
from raf.match.table import OfferTable

MOST_HITS = 200
"""Enough to reach past a marketplace's many listings of one product."""

HOLDERS_OF_COMMON_IDENTIFIER = 20
"""A search never reads a term that is beyond its budget. But an identifier counts, however many offers have it."""


class Postings(Struct, frozen=True):
    """Which offers have each text of one kind."""

    hashes: Indexes
    """Ascending."""
    holders: Indexes
    starts: Indexes
    """Where the offers of each text begin, and at last where all end."""
    offers: Indexes
    lengths: Floats
    """Of each offer's vector."""

    @staticmethod
    def of(sets: Sets, kept_if_common: int = 0) -> "Postings":
        hashes, of_column = np.unique(sets.text_hashes, return_inverse=True)
        terms, size = of_column.astype(np.int32)[sets.columns], len(sets.sizes)
        lists = csr_array((np.ones(len(terms), bool), (terms, sets.offers)), (len(hashes), size))
        holders = np.diff(lists.indptr)
        kept = np.where(holders > SEARCH_BUDGET, kept_if_common, holders)
        starts = np.concatenate([[0], kept.cumsum()])
        offers = lists.indices[ranges(lists.indptr[:-1], kept)]
        lengths = np.sqrt(np.bincount(sets.offers, (np.log1p(size / holders) ** 2)[terms], size))
        return Postings(hashes, holders, starts, offers.astype(np.int32), lengths.astype(np.float32))

    def plus(self, new: "Postings") -> "Postings":
        """With the offers of another after its own. The lengths of their vectors are in the weights of both."""
        hashes = np.union1d(self.hashes, new.hashes)
        old_terms, new_terms = (np.searchsorted(hashes, own.hashes) for own in (self, new))
        holders = np.zeros(len(hashes), self.holders.dtype)
        holders[old_terms] += self.holders
        holders[new_terms] += new.holders
        old_terms, new_terms = np.repeat(old_terms, np.diff(self.starts)), np.repeat(new_terms, np.diff(new.starts))
        weights = np.log1p((len(self.lengths) + len(new.lengths)) / holders[new_terms])
        lengths = np.sqrt(np.bincount(new.offers, weights**2, len(new.lengths))).astype(np.float32)
        terms, offers = np.concatenate([old_terms, new_terms]), np.append(self.offers, new.offers + len(self.lengths))
        starts = np.concatenate([[0], np.bincount(terms, minlength=len(hashes)).cumsum()])
        offers = offers[np.argsort(terms, kind="stable")]
        return Postings(hashes, holders, starts, offers, np.concatenate([self.lengths, lengths]))

    def find(self, hashes: Indexes) -> Indexes:
        """The places of those that some offer has."""
        places = np.searchsorted(self.hashes, hashes)
        is_inside = places < len(self.hashes)
        return np.extract(self.hashes[places[is_inside]] == hashes[is_inside], places[is_inside])

    def holding(self, places: Indexes) -> Indexes:
        """The offers of each of these texts in turn."""
        return self.offers[ranges(self.starts[places], self.starts[places + 1] - self.starts[places])]


class OfferIndex(Struct, frozen=True):
    texts: list[Postings]
    """One for each of `SHARES`."""
    identifiers: list[Postings]
    """The most telling kind first."""

    @staticmethod
    def of(table: OfferTable) -> "OfferIndex":
        identifiers = [Postings.of(sets, HOLDERS_OF_COMMON_IDENTIFIER) for sets in _identifiers(table)]
        return OfferIndex(list(map(Postings.of, _texts(table))), identifiers)

    def plus(self, new: "OfferIndex") -> "OfferIndex":
        texts = list(map(Postings.plus, self.texts, new.texts))
        return OfferIndex(texts, list(map(Postings.plus, self.identifiers, new.identifiers)))

    def search(self, new: OfferTable) -> Iterator[tuple[list[int], list[int]]]:
        """For each new offer, those that share an identifier and those with a like title, the nearest first."""
        for offer in range(len(new)):
            alike = self._alike([_hashes(sets, offer) for sets in _texts(new)])
            sharing: list[int] = []
            for postings, sets in zip(self.identifiers, _identifiers(new), strict=True):
                found = postings.holding(postings.find(_hashes(sets, offer))).tolist()
                sharing += [*filter(set(found).__contains__, alike), *found[:MOST_HITS]]
            yield sharing, alike

    def _alike(self, hashes: list[Indexes]) -> list[int]:
        places = [postings.find(own) for postings, own in zip(self.texts, hashes, strict=True)]
        holders = [postings.holders[own] for postings, own in zip(self.texts, places, strict=True)]
        rarest = np.sort(np.concatenate(holders))
        most_holders = rarest[rarest.cumsum() <= SEARCH_BUDGET].max(initial=0)
        offers, scores = [], []
        for postings, own, counts, share in zip(self.texts, places, holders, SHARES, strict=True):
            weights, is_read = np.log1p(len(postings.lengths) / counts) ** 2, counts <= most_holders
            offers.append(found := postings.holding(own[is_read]))
            length = max(float(np.sqrt(weights.sum())), 1e-9)
            scores.append(np.repeat(share * weights[is_read] / length, counts[is_read]) / postings.lengths[found])
        distinct, at = np.unique(np.concatenate(offers), return_inverse=True)
        similarities = np.bincount(at, np.concatenate(scores), len(distinct))
        nearest = np.argsort(-similarities, kind="stable")[:MOST_HITS]
        return list(distinct[nearest[similarities[nearest] >= LEAST_SIMILARITY]].tolist())


def _texts(table: OfferTable) -> tuple[Sets, ...]:
    return table.words, table.ngrams, table.codes


def _identifiers(table: OfferTable) -> tuple[Sets, ...]:
    return table.barcodes, table.model_names, table.codes


def _hashes(sets: Sets, offer: int) -> Indexes:
    return sets.hashes[slice(*np.searchsorted(sets.offers, [offer, offer + 1]))]
