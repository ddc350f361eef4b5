"""Keeps the extractors whose identifiers lead to pages on other sites that agree with their own (section 4)."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from raf.discover.extractors import Extractor
from raf.discover.reinforcement import id_weight, principal_beliefs, relative_beliefs
from raf.discover.similarity import Floats, Indexes, Mask, blocks
from raf.discover.survey import incidence
from raf.discover.witness import Chance, Witness, numbered
from raf.page.gtin import is_gtin

BELIEVED = 0.5
"""The paper's threshold, for extractors and identifiers alike."""

PARTNERS = 4
"""An identifier's page is compared with this many pages on either side of it, so popular ones cost nothing extra."""

WITNESS_COVERAGE = 0.3
"""The share of its source's pages on which an extractor must work, to vouch for others."""

SILENT_VOTE = 0.5
"""How much an extractor counts against its label if no other site prints its values."""

FEW_VALUES = 3
"""An extractor with fewer values has only part of a vote on its label, and may be a counter for all we know."""

COUNTER_STEP = 10
"""A counter's values are at most this far apart, which allows for a crawl that has a tenth of the shop."""

_NO_DIGITS = re.compile(r"[^0-9]+")

ENOUGH_PARTNERS = 3
LEAST_AGREEMENT = 0.2
"""A value of believed extractors is dropped if, of this many pairs of its pages or more, a smaller share agrees."""


class Verdict(Struct, frozen=True):
    beliefs: list[float]
    """For each extractor. 0 for one that failed validation."""
    is_compared: list[bool]
    """Whether any other site prints one of its identifiers."""
    identifiers: list[str]
    """Those of the believed extractors that other sites print too, the most widespread first."""
    rejected: frozenset[str]
    """Values of believed extractors that stand on unrelated pages."""
    labels: frozenset[str]


def filter_extractors(extractors: Sequence[Extractor], witness: Witness) -> Verdict:
    edges = _Edges(extractors, witness)
    first, second = edges.pairs()
    agreement = edges.agree(first, second)
    standing = np.array([_standing(extractor) for extractor in extractors])
    meeting, agreeing = edges.meetings(first, second, agreement, standing)
    prior = _Prior(extractors, standing, meeting.sum(axis=1) > 0)
    beliefs = relative_beliefs(agreeing, meeting, prior.expect)
    is_believed = beliefs > BELIEVED

    is_fair = is_believed[edges.extractors[first]] & is_believed[edges.extractors[second]]
    compared = np.bincount(edges.identifiers[first[is_fair]], minlength=len(edges.values))
    agreed = np.bincount(edges.identifiers[first[is_fair & agreement]], minlength=len(edges.values))
    is_rejected = (compared >= ENOUGH_PARTNERS) & (agreed < LEAST_AGREEMENT * compared)
    is_title = np.array([extractor.place.kind == "title" for extractor in extractors], bool)
    is_rejected[edges.identifiers[is_title[edges.extractors]]] = False
    return Verdict(
        beliefs=beliefs.round(4).tolist(),
        is_compared=(meeting.sum(axis=1) > 0).tolist(),
        identifiers=edges.head_first(is_believed, is_rejected),
        rejected=frozenset(edges.values[number] for number in np.flatnonzero(is_rejected)),
        labels=prior.trusted_labels(beliefs),
    )


def keep_all(extractors: Sequence[Extractor]) -> Verdict:
    """The verdict of no filter, to measure what the filter adds."""
    values = sorted({value for extractor in extractors if not extractor.flaw for value in extractor.values})
    beliefs = [float(not extractor.flaw) for extractor in extractors]
    return Verdict(beliefs, [True] * len(extractors), values, frozenset(), frozenset())


class _Edges:
    """The bipartite graph of section 4: an edge for each valid extractor and identifier, with one of its pages."""

    def __init__(self, extractors: Sequence[Extractor], witness: Witness) -> None:
        self._witness, self._count = witness, len(extractors)
        valid = [(number, extractor) for number, extractor in enumerate(extractors) if not extractor.flaw]
        self._chances = np.array([Chance.UNKNOWN if e.flaw else _chance(e) for e in extractors], np.int8)
        numbers: dict[str, int] = {}
        found = np.array([numbers.setdefault(v, len(numbers)) for _, e in valid for v in e.values], np.int64)
        owners = np.repeat(np.array([number for number, _ in valid], np.int64), [len(e.values) for _, e in valid])
        pages = np.fromiter(chain.from_iterable(extractor.pages for _, extractor in valid), np.int64)
        self._printed = incidence(pages, found, (len(witness.sites), len(numbers)))
        _, firsts, repeats = np.unique(found * self._count + owners, return_index=True, return_counts=True)
        self.values = list(numbers)
        self.identifiers, self.extractors, self.pages = found[firsts], owners[firsts], pages[firsts]
        sites = witness.sites[self.pages]
        lost = [(numbers[v], witness.sites[e.pages[0]]) for _, e in valid for v in e.discarded if v in numbers]
        lowest, highest = np.full(len(numbers), len(witness.sites) + 1), np.full(len(numbers), -1)
        for number, site in lost:
            lowest[number], highest[number] = min(lowest[number], site), max(highest[number], site)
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


class _Prior:
    """What to expect of an extractor that few other sites can judge: what its label stands for on other sources."""

    def __init__(self, extractors: Sequence[Extractor], standing: Floats, is_compared: Mask) -> None:
        self._label_names = [extractor.place.label for extractor in extractors]
        self._labels = numbered(self._label_names)
        size = np.array([min(1, len(extractor.values) / FEW_VALUES) for extractor in extractors])
        # Values that no other site prints speak against their label, though less than values that clash.
        self._votes = standing * size * (self._labels > 0) * np.where(is_compared, 1, SILENT_VOTE)
        self._yes = self._votes * is_compared
        self._is_valid = np.array([not extractor.flaw for extractor in extractors], bool)
        self._is_evident = np.array([_is_evident(extractor) for extractor in extractors], bool)

    def expect(self, beliefs: Floats) -> Floats:
        by_label = self._label_beliefs(beliefs, leave_out=1)
        expected: Floats = np.where(self._is_evident, 1, by_label) * self._is_valid
        return expected

    def trusted_labels(self, beliefs: Floats) -> frozenset[str]:
        trusted = np.flatnonzero(self._label_beliefs(beliefs, leave_out=0) > BELIEVED)
        return frozenset(self._label_names[number] for number in trusted)

    def _label_beliefs(self, beliefs: Floats, leave_out: int) -> Floats:
        def total(values: Floats) -> Floats:
            return np.bincount(self._labels, values)[self._labels] - leave_out * values

        return total(self._yes * beliefs) / (total(self._votes) + SILENT_VOTE)


def _standing(extractor: Extractor) -> float:
    """Only an extractor that works on much of its source is a witness. Rare oddities of copied feeds agree too."""
    return float(not extractor.flaw and (extractor.place.kind == "title" or extractor.coverage >= WITNESS_COVERAGE))


def _is_evident(extractor: Extractor) -> bool:
    """Titles were judged when they were read, and a labelled column of right check digits is no accident."""
    if extractor.place.kind == "title":
        return True
    sample = extractor.values[:20]
    return bool(extractor.place.label) and sum(map(is_gtin, sample)) > len(sample) / 2


def _chance(extractor: Extractor) -> Chance:
    """Values that count up, as stock numbers do, meet on unrelated pages without anyone's help."""
    if extractor.place.kind == "title":
        return Chance.RARE
    if _is_evident(extractor):
        return Chance.GTIN
    numbers = {int(digits) for value in sorted(extractor.values)[:200] if (digits := _NO_DIGITS.sub("", value)[-15:])}
    if len(numbers) < FEW_VALUES:
        return Chance.UNKNOWN
    return Chance.COUNTER if np.median(np.diff(sorted(numbers))) <= COUNTER_STEP else Chance.RARE
