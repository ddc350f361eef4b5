"""How far each site can be trusted, and which sites copy each other. Both come from the votes alone.

Sites that are right agree anyway, so agreement proves no copying. Sharing the same wrong values does. What is wrong
depends on the votes' weights, so the two are estimated in turn.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from msgspec import Struct

Ballot = tuple[tuple[str, ...], ...]
"""For one fact of one product: the sites behind each of the values that were stated."""
Pair = tuple[str, str]

PRIOR_RELIABILITY = 0.8
PRIOR_VOTES = 10
"""A site starts as if it had cast this many votes, with the reliability above."""
WRONG_VALUES = 10
"""How many wrong values an erring site is taken to choose from. It sets how much an agreement tells."""
MIN_WEIGHT = 0.1
"""Even the worst site's word is better than none."""
PRIOR_ERRORS = 3
"""Unshared errors that each pair of sites starts with, so that one coincidence is not copying."""
MIN_COPYING = 0.2
"""Independent sites share about one error in `WRONG_VALUES` by chance. Twice that is copying."""
MIN_VOICES = 1.5
"""A ballot with fewer independent voices is one feed agreeing with itself, and tells nothing of its reliability."""
ROUNDS = 6
MAX_CAMP_DOUBT = 0.4
"""The most that a losing camp keeps. The camp that agrees more closely is still the likelier one to copy."""
MIN_DOUBT = 0.01
"""A value that a site contradicts is never certain."""


class Trust(Struct, frozen=True):
    reliability: dict[str, float] = {}
    """The estimated share of a site's values that are right."""
    copying: dict[str, dict[str, float]] = {}
    """For two sites, both ways round: the share of their errors that they have in common."""

    def beliefs(self, ballot: Ballot) -> list[float]:
        """The probability of each value. The rest belongs to values that no site stated."""
        scores = [sum(self._weight(site) * share for site, share in self.voices(sites)) for sites in ballot]
        top = max(scores)
        odds = [math.exp(score - top) for score in scores]
        total = sum(odds) + max(0, WRONG_VALUES + 1 - len(ballot)) * math.exp(-top)
        return [value / total for value in odds]

    def confidences(self, ballot: Ballot) -> list[float]:
        """The `beliefs`, less the certainty that rests on a guess about which of two camps copies.

        Honest sites that face copiers vote just as copiers that face honest sites do. Only a third party can tell
        them apart, so without one the losing camp keeps a chance, by its share of the sites.
        """
        beliefs = self.beliefs(ballot)
        if len(ballot) == 1:
            return beliefs
        best = beliefs.index(max(beliefs))
        camps = [self._camp_size(sites, ballot[best]) for sites in ballot]
        rival = max((value for value in range(len(ballot)) if value != best), key=lambda v: (camps[v], beliefs[v]))
        share = 0 if self._has_third_party(ballot[best]) else camps[rival] / max(1, camps[rival] + len(ballot[best]))
        excess = max(0, beliefs[best] - 1 + max(MIN_DOUBT, min(share, MAX_CAMP_DOUBT)))
        beliefs[best] -= excess
        beliefs[rival] += excess
        return beliefs

    def _camp_size(self, sites: Sequence[str], opponents: Sequence[str]) -> int:
        """How many of the sites are taken for copiers, and not of the opponents' feed."""
        return sum(site in self.copying and self.copying[site].keys().isdisjoint(opponents) for site in sites)

    def _has_third_party(self, sites: Sequence[str]) -> bool:
        """Whether the sites are a camp and someone outside it."""
        return any(len(set(sites) - self.copying[site].keys()) > 1 for site in sites if site in self.copying)

    def voices(self, sites: Iterable[str]) -> Iterator[tuple[str, float]]:
        """Each site with the share of its vote that is its own, and no copy of a more reliable site's."""
        counted: set[str] = set()
        for site in sorted(sites, key=lambda site: (-self._reliability(site), site)):
            copied = self.copying.get(site, {})
            yield site, math.prod(1 - copied[other] for other in sorted(copied.keys() & counted))
            counted.add(site)

    def _reliability(self, site: str) -> float:
        return self.reliability.get(site, PRIOR_RELIABILITY)

    def _weight(self, site: str) -> float:
        reliability = self._reliability(site)
        return max(MIN_WEIGHT, math.log(WRONG_VALUES * reliability / (1 - reliability)))


def estimate_trust(ballots: Iterable[Ballot]) -> Trust:
    counts = Counter(ballot for ballot in ballots if sum(map(len, ballot)) > 1)
    trust = Trust(copying=_suspected_copying(counts))
    for _ in range(ROUNDS):
        beliefs = {ballot: trust.beliefs(ballot) for ballot in counts}
        trust = Trust(_reliability(counts, beliefs, trust), _copying(counts, beliefs))
    return trust


def _suspected_copying(counts: Mapping[Ballot, int]) -> dict[str, dict[str, float]]:
    """Sites that differ far less often than the rest. Starting from a plain vote, copiers would define the truth."""
    met: Counter[Pair] = Counter()
    differed: Counter[Pair] = Counter()
    for ballot, count in counts.items():
        for pair, value, other_value in _meetings(ballot):
            met[pair] += count
            differed[pair] += count * (value != other_value)
    if not (usual := differed.total() / max(1, met.total())):
        return {}
    return _both_ways({pair: 1 - (differed[pair] + 1) / (met[pair] * usual + 1) for pair in met})


def _reliability(
    counts: Mapping[Ballot, int], beliefs: Mapping[Ballot, Sequence[float]], trust: Trust
) -> dict[str, float]:
    right: defaultdict[str, float] = defaultdict(float)
    votes: Counter[str] = Counter()
    for ballot, count in counts.items():
        if len(ballot) > 1 or sum(share for _, share in trust.voices(ballot[0])) >= MIN_VOICES:
            for sites, belief in zip(ballot, beliefs[ballot], strict=True):
                for site in sites:
                    right[site] += count * belief
                    votes[site] += count
    return {site: (right[site] + PRIOR_VOTES * PRIOR_RELIABILITY) / (votes[site] + PRIOR_VOTES) for site in votes}


def _copying(counts: Mapping[Ballot, int], beliefs: Mapping[Ballot, Sequence[float]]) -> dict[str, dict[str, float]]:
    """Measured against the errors of the site that has fewer, since a copier adds errors of its own."""
    errors: defaultdict[Pair, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    for ballot, count in counts.items():
        if len(ballot) > 1:
            doubts = [count * (1 - belief) for belief in beliefs[ballot]]
            for pair, value, other_value in _meetings(ballot):
                of_pair = errors[pair]
                of_pair[0] += doubts[value]
                of_pair[1] += doubts[other_value]
                of_pair[2] += doubts[value] * (value == other_value)
    return _both_ways({pair: both / (min(one, other) + PRIOR_ERRORS) for pair, (one, other, both) in errors.items()})


def _meetings(ballot: Ballot) -> Iterator[tuple[Pair, int, int]]:
    """Each pair of sites, with the values that they stand behind."""
    votes = sorted((site, value) for value, sites in enumerate(ballot) for site in sites)
    return (((site, other), value, other_value) for (site, value), (other, other_value) in combinations(votes, 2))


def _both_ways(shares: Mapping[Pair, float]) -> dict[str, dict[str, float]]:
    copying: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (site, other), share in shares.items():
        if share >= MIN_COPYING:
            copying[site][other] = copying[other][site] = share
    return dict(copying)
