"""The graph of extractors and identifiers, and where its edges meet across sites (section 4)."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from raf.discover.arrays import Floats, Indexes, Mask, blocks, incidence, numbering
from raf.discover.extractors import Extractor
from raf.discover.reinforcement import id_weight, principal_beliefs
from raf.discover.witness import Witness

PARTNERS = 4
"""An identifier's page is compared with this many pages on either side of it, so popular ones cost nothing extra."""


class Edges:
    """The bipartite graph of section 4: an edge for each valid extractor and identifier, with one of its pages."""

    def __init__(self, extractors: Sequence[Extractor], witness: Witness) -> None:
        self._witness, self._count = witness, len(extractors)
        valid = [(number, extractor) for number, extractor in enumerate(extractors) if not extractor.flaw]
        self._chances = np.array([extractor.chance for extractor in extractors], np.int8)
        numbers = numbering()
        found = np.fromiter(map(numbers.__getitem__, chain.from_iterable(e.values for _, e in valid)), np.int64)
        owners = np.repeat(np.array([number for number, _ in valid], np.int64), [len(e.values) for _, e in valid])
        pages = np.fromiter(chain.from_iterable(extractor.pages for _, extractor in valid), np.int64)
        self._printed = incidence(pages, found, (len(witness.sites), len(numbers)))
        _, firsts, repeats = np.unique(found * self._count + owners, return_index=True, return_counts=True)
        self.values = list(numbers)
        self.identifiers, self.extractors, self.pages = found[firsts], owners[firsts], pages[firsts]
        sites = witness.sites[self.pages]
        lost = [(numbers[v], witness.sites[e.pages[0]]) for _, e in valid for v in e.discarded if v in numbers]
        lost_values, lost_sites = np.array(lost, np.int64).reshape(-1, 2).T
        lowest, highest = np.full(len(numbers), len(witness.sites) + 1), np.full(len(numbers), -1)
        np.minimum.at(lowest, lost_values, lost_sites)
        np.maximum.at(highest, lost_values, lost_sites)
        is_lost_elsewhere = (lowest[self.identifiers] < sites) | (highest[self.identifiers] > sites)
        self.weights = id_weight(is_lost_elsewhere, repeats > 1)

    def pairs(self) -> tuple[Indexes, Indexes]:
        """Edges of one identifier on different sites. Pages without a title say nothing."""
        usable = np.flatnonzero(self._witness.has_title[self.pages])
        identifiers, sites = self.identifiers[usable], self._witness.sites[self.pages[usable]]
        # Edges are in order of identifier and source. Deal out each site's edges, so that neighbours differ in site.
        is_start = np.ones(len(usable), bool)
        is_start[1:] = (identifiers[1:] != identifiers[:-1]) | (sites[1:] != sites[:-1])
        turn = np.arange(len(usable)) - np.flatnonzero(is_start)[np.cumsum(is_start) - 1]
        order = np.lexsort((turn, identifiers))
        usable, identifiers, sites = usable[order], identifiers[order], sites[order]
        firsts, seconds = [], []
        for gap in range(1, PARTNERS + 1):
            at = np.flatnonzero((identifiers[:-gap] == identifiers[gap:]) & (sites[:-gap] != sites[gap:]))
            firsts.append(usable[at])
            seconds.append(usable[at + gap])
        return np.concatenate(firsts), np.concatenate(seconds)

    def meetings(
        self, first: Indexes, second: Indexes, agreement: Mask, standing: Floats
    ) -> tuple[csr_array, csr_array]:
        """The two matrices of `relative_beliefs`. An edge's weight is shared among the witnesses that it meets."""
        own, size, shape = self.extractors, len(self.pages), (self._count, self._count)
        sides = (first, second), (second, first)
        witnesses = sum(np.bincount(one, standing[own[other]], size) for one, other in sides)
        shares = self.weights / np.maximum(1, witnesses)
        meeting = agreeing = csr_array(shape)
        for one, other in sides:
            weights, where = shares[one] * standing[own[other]], (own[one], own[other])
            meeting = meeting + csr_array((weights, where), shape=shape)
            agreeing = agreeing + csr_array((weights * agreement, where), shape=shape)
        return meeting, agreeing

    def agree(self, first: Indexes, second: Indexes) -> Mask:
        """Whether the pages of these pairs of edges agree."""
        chance = np.minimum(self._chances[self.extractors[first]], self._chances[self.extractors[second]])
        pairs = ((self.pages[first[block]], self.pages[second[block]], chance[block]) for block in blocks(len(first)))
        return np.concatenate([self._witness.agree(*pair, self._printed) for pair in pairs])

    def head_first(self, is_believed: Mask, is_rejected: Mask) -> list[str]:
        kept = is_believed[self.extractors] & ~is_rejected[self.identifiers]
        where = self.identifiers[kept], self.extractors[kept]
        beliefs, _ = principal_beliefs(csr_array((self.weights[kept], where), shape=(len(self.values), self._count)))
        counts = np.bincount(where[0], minlength=len(self.values))
        return [self.values[n] for n in np.lexsort((-beliefs.round(6), -counts))[: np.count_nonzero(counts)].tolist()]
