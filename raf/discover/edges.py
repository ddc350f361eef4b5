"""The graph of extractors and identifiers, and where its edges meet across sites (section 4)."""

from functools import reduce
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from raf.arrays import Floats, Indexes, Mask, blocks, extremes, incidence, pair_products
from raf.discover.agreement import PageAgreement
from raf.discover.chance import Chance
from raf.discover.reinforcement import id_weight, principal_beliefs
from raf.discover.sightings import Sightings
from raf.discover.title_matches import MARGIN, TitleMatches

PARTNERS = 4
"""An identifier's page is compared with this many pages on either side of it, so popular ones cost nothing extra."""

NEXT_NUMBERS = 6
"""So many values on either side of one that counts up are its rivals."""

PAIRS_AT_ONCE = 1_000_000
"""Bounds the memory in which pairs are added up."""


class Edges:
    """The bipartite graph of section 4: an edge for each valid extractor and identifier, with one of its pages."""

    def __init__(self, found: Sightings, agreement: PageAgreement) -> None:
        self._agreement, self._count, self.keys = agreement, len(found.all_extractors), found.keys
        self._chances = np.array([extractor.chance for extractor in found.all_extractors], np.int8)
        self._printed = incidence(found.pages, found.identifiers, (len(agreement.sites), len(self.keys)))
        firsts, is_repeated = _first_sightings(found)
        self.identifiers, self.extractors = found.identifiers[firsts], found.extractors[firsts]
        self.pages, self._ranks = found.pages[firsts], found.ranks[firsts]
        lowest, highest = extremes(*found.discarded, len(self.keys))
        sites = agreement.sites[self.pages]
        is_discarded_elsewhere = (lowest[self.identifiers] < sites) | (highest[self.identifiers] > sites)
        self.weights = id_weight(is_discarded_elsewhere, is_repeated)

    def pairs(self) -> tuple[Indexes, Indexes]:
        """Edges of one identifier on different sites."""
        usable = np.flatnonzero(self._agreement.is_comparable[self.pages])
        identifiers, sites = self.identifiers[usable], self._agreement.sites[self.pages[usable]]
        # Edges are in order of identifier and source. Deal out each site's edges, so that neighbours differ in site.
        is_start = np.ones(len(usable), bool)
        is_start[1:] = (identifiers[1:] != identifiers[:-1]) | (sites[1:] != sites[:-1])
        turn = np.arange(len(usable)) - np.flatnonzero(is_start)[np.cumsum(is_start) - 1]
        order = np.lexsort((turn, identifiers))
        usable, identifiers, sites = usable[order].astype(np.int32), identifiers[order], sites[order]
        firsts, seconds = [], []
        for gap in range(1, PARTNERS + 1):
            at = np.flatnonzero((identifiers[:-gap] == identifiers[gap:]) & (sites[:-gap] != sites[gap:]))
            firsts.append(usable[at])
            seconds.append(usable[at + gap])
        return np.concatenate(firsts), np.concatenate(seconds)

    def meetings(self, first: Indexes, second: Indexes, agrees: Mask, vouching: Floats) -> tuple[csr_array, csr_array]:
        """The two matrices of `relative_beliefs`. An edge's weight is shared among the vouching edges that it meets."""
        own, size, shape = self.extractors, len(self.pages), (self._count, self._count)
        sides = (first, second), (second, first)
        vouchers = np.zeros(size)
        for (one, other), block in product(sides, blocks(len(first), PAIRS_AT_ONCE)):
            np.add.at(vouchers, one[block], vouching[own[other[block]]])
        shares = self.weights / np.maximum(1, vouchers)
        meeting = agreeing = csr_array(shape)
        for (one, other), block in product(sides, blocks(len(first), PAIRS_AT_ONCE)):
            where = own[one[block]], own[other[block]]
            weights = shares[one[block]] * vouching[where[1]]
            meeting = meeting + csr_array((weights, where), shape=shape)
            agreeing = agreeing + csr_array((weights * agrees[block], where), shape=shape)
        return meeting, agreeing

    def agree(self, first: Indexes, second: Indexes, matches: TitleMatches, are_confirmed: Mask) -> Mask:
        """Whether the pages of these pairs of edges agree. `are_confirmed` marks the pairs of confirmed places."""
        chance = np.minimum(self._chances[self.extractors[first]], self._chances[self.extractors[second]])
        chance[are_confirmed] = Chance.CONFIRMED
        pairs = ((self.pages[first[block]], self.pages[second[block]], chance[block]) for block in blocks(len(first)))
        agrees: Mask = np.concatenate([self._agreement.agree(*pair, self._printed) for pair in pairs])
        counted = np.flatnonzero(agrees & (chance == Chance.COUNTER))
        one, two = first[counted], second[counted]
        agrees[counted] = ~(self._next_fits_better(one, two) | self._next_fits_better(two, one))
        return agrees | matches.include(self.pages[first], self.pages[second])

    def _next_fits_better(self, own: Indexes, others: Indexes) -> Mask:
        """Whether a title fits a page that is a few numbers away better than the page with its own number.

        Two shops that number like ranges in turn give one number to siblings, whose titles agree.
        """
        edges = np.flatnonzero(np.isin(self.extractors, self.extractors[others]))
        in_turn = edges[np.lexsort((self._ranks[edges], self.extractors[edges]))]
        places = np.zeros(len(self.pages), np.int32)
        places[in_turn] = np.arange(len(in_turn))

        def cosines(step: int) -> Floats:
            near = in_turn.take(places[others] + step, mode="clip")
            found = pair_products(self._agreement.titles, self.pages[own], self.pages[near])
            return np.where(self.extractors[near] == self.extractors[others], found, 0)

        best = reduce(np.maximum, (cosines(step) for step in range(-NEXT_NUMBERS, NEXT_NUMBERS + 1) if step))
        return np.asarray(best > cosines(0) + MARGIN)

    def head_first(self, is_believed: Mask, is_rejected: Mask) -> Indexes:
        """The keys of the identifiers that believed extractors find."""
        kept = is_believed[self.extractors] & ~is_rejected[self.identifiers]
        where = self.identifiers[kept], self.extractors[kept]
        beliefs, _ = principal_beliefs(csr_array((self.weights[kept], where), shape=(len(self.keys), self._count)))
        counts = np.bincount(where[0], minlength=len(self.keys))
        return self.keys[np.lexsort((-beliefs.round(6), -counts))[: np.count_nonzero(counts)]]


def _first_sightings(found: Sightings) -> tuple[Indexes, Mask]:
    """That of each identifier by each extractor, in this order, and whether the extractor found it again."""
    order = np.argsort(found.identifiers, kind="stable")  # Sightings are in order of extractor already.
    changes = (np.diff(own[order], prepend=-1) != 0 for own in (found.identifiers, found.extractors))
    starts = np.flatnonzero(np.logical_or(*changes))
    return order[starts], np.diff(starts, append=len(order)) > 1
