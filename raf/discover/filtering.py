"""Keeps the extractors whose identifiers lead to pages on other sites that agree with their own (section 4)."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from raf.arrays import Indexes
from raf.discover.agreement import PageAgreement
from raf.discover.confirmation import ConfirmedPlaces
from raf.discover.edges import Edges
from raf.discover.prior import Prior, can_vouch
from raf.discover.reinforcement import BELIEVED, relative_beliefs
from raf.discover.sightings import Sightings
from raf.discover.title_matches import TitleMatches

ENOUGH_PARTNERS = 3
LEAST_AGREEMENT = 0.2
"""A value of believed extractors is dropped if, of this many pairs of its pages or more, a smaller share agrees."""


class FilterResult(Struct, frozen=True):
    sources: Indexes
    """Of each extractor, ascending."""
    beliefs: list[float]
    """For each extractor. 0 for one that failed validation."""
    is_compared: list[bool]
    """Whether any other site prints one of its identifiers."""
    identifiers: Indexes
    """The keys of those of the believed extractors, the most widespread first."""
    rejected: Indexes
    """The keys of those values of believed extractors that stand on unrelated pages."""
    labels: frozenset[str]

    def of_source(self, source: int) -> Iterator[tuple[float, bool]]:
        """For each of its extractors, the belief and whether it was compared."""
        own = slice(*np.searchsorted(self.sources, [source, source + 1]))
        return zip(self.beliefs[own], self.is_compared[own], strict=True)


def filter_extractors(found: Sightings, agreement: PageAgreement, matches: TitleMatches) -> FilterResult:
    extractors, edges = found.all_extractors, Edges(found, agreement)
    first, second = edges.pairs()
    confirmed = ConfirmedPlaces(matches, found, len(agreement.sites))
    are_confirmed = confirmed.join(edges.extractors[first], edges.extractors[second])
    agrees = edges.agree(first, second, matches, are_confirmed)
    vouching = np.maximum([can_vouch(extractor) for extractor in extractors], confirmed.is_confirmed)
    # Confirmed places vouch for each other outright, but each of their values must still hold up by itself.
    meeting, agreeing = edges.meetings(first, second, agrees | are_confirmed, vouching)
    prior = Prior(extractors, vouching, meeting.sum(axis=1) > 0)
    beliefs = relative_beliefs(agreeing, meeting, prior.expect)
    is_believed = beliefs > BELIEVED

    is_fair = is_believed[edges.extractors[first]] & is_believed[edges.extractors[second]]
    compared = np.bincount(edges.identifiers[first[is_fair]], minlength=len(edges.keys))
    agreed = np.bincount(edges.identifiers[first[is_fair & agrees]], minlength=len(edges.keys))
    is_rejected = (compared >= ENOUGH_PARTNERS) & (agreed < LEAST_AGREEMENT * compared)
    is_title = np.array([extractor.place.kind == "title" for extractor in extractors], bool)
    is_rejected[edges.identifiers[is_title[edges.extractors]]] = False
    return FilterResult(
        sources=_sources(found),
        beliefs=beliefs.round(4).tolist(),
        is_compared=(meeting.sum(axis=1) > 0).tolist(),
        identifiers=edges.head_first(is_believed, is_rejected),
        rejected=edges.keys[is_rejected],
        labels=prior.trusted_labels(beliefs),
    )


def keep_all(found: Sightings) -> FilterResult:
    """The result of no filter, to measure what the filter adds."""
    beliefs = [float(not extractor.flaw) for extractor in found.all_extractors]
    return FilterResult(_sources(found), beliefs, [True] * len(beliefs), found.keys, found.keys[:0], frozenset())


def _sources(found: Sightings) -> Indexes:
    return np.array([extractor.source for extractor in found.all_extractors], np.int64)
