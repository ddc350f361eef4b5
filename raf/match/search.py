"""The first step of matching: the candidates of a collection's offers, and what they show its sources to share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from raf.arrays import Indexes, incidence, pair_products
from raf.match.candidates import Candidates, by_identifier, by_text
from raf.match.corpus import Corpus
from raf.match.description import Description
from raf.match.statistics import gather_statistics
from raf.match.table import OfferTable

SAME_GOODS = 0.6
"""Titles with this cosine show that two sources sell the same kind of thing, if not the same product."""


class Search(NamedTuple):
    table: OfferTable
    without_barcodes: Candidates
    """Those that would have been found if no offer had a barcode."""
    candidates: Candidates

    def shared_goods(self, sources: Indexes, source_count: int) -> csr_array:
        """Sources by what they sell: identifiers, and pairs of like titles, which stand in where there are none."""
        table, words = self.table, self.table.words
        titles = words.unit_vectors(np.log1p(len(table) / np.bincount(words.columns)[words.columns]))
        first, second = (
            side[sources[self.candidates.first] != sources[self.candidates.second]] for side in self.candidates
        )
        is_alike = pair_products(titles, first, second) >= SAME_GOODS
        # An offer and all its like ones are one column, so that it counts once, as an identifier does.
        first, second = first[is_alike], second[is_alike]
        alike = incidence(sources[np.concatenate([first, second])], np.tile(first, 2), (source_count, len(table)))
        identified = (
            incidence(sources[sets.offers], sets.columns, (source_count, len(sets.texts)))
            for sets in (table.barcodes, table.model_names)
        )
        return csr_array(hstack([*identified, alike], "csr"))

    def corpus(self, scopes: Indexes) -> Corpus:
        """`scopes` has, for each offer, the number of the community in which its words are counted."""
        self.table.scopes = scopes
        return Corpus(self.table, *gather_statistics(self.table, self.candidates))


def search(offers: Sequence[Description]) -> Search:
    table = OfferTable(offers)
    found = Candidates.of(by_text(table), by_identifier(table, table.codes), by_identifier(table, table.model_names))
    return Search(table, found, Candidates.of(found, by_identifier(table, table.barcodes)))
