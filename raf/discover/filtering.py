"""Keeps the extractors whose identifiers lead to pages on other sites that agree with their own (section 4)."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from raf.discover.agreement import PageAgreement
from raf.discover.confirmation import ConfirmedPlaces
from raf.discover.edges import Edges
from raf.discover.extractors import Extractor
from raf.discover.prior import Prior, can_vouch
from raf.discover.reinforcement import BELIEVED, relative_beliefs
from raf.discover.sightings import Sightings
from raf.discover.title_matches import TitleMatches

ENOUGH_PARTNERS = 3
LEAST_AGREEMENT = 0.2
"""A value of believed extractors is dropped if, of this many pairs of its pages or more, a smaller share agrees."""


class FilterResult(Struct, frozen=True):
    beliefs: list[float]
    """For each extractor. 0 for one that failed validation."""
    is_compared: list[bool]
    """Whether any other site prints one of its identifiers."""
    identifiers: list[str]
    """Those of the believed extractors, the most widespread first."""
    rejected: frozenset[str]
    """Values of believed extractors that stand on unrelated pages."""
    labels: frozenset[str]


def filter_extractors(
    extractors: Sequence[Extractor], found: Sightings, agreement: PageAgreement, matches: TitleMatches
) -> FilterResult:
    edges = Edges(extractors, found, agreement)
    first, second = edges.pairs()
    confirmed = ConfirmedPlaces(matches, extractors, found, agreement.sites)
    are_confirmed = confirmed.join(edges.extractors[first], edges.extractors[second])
    agrees = edges.agree(first, second, matches, are_confirmed)
    vouching = np.maximum([can_vouch(extractor) for extractor in extractors], confirmed.is_confirmed)
    # Confirmed places vouch for each other outright, but each of their values must still hold up by itself.
    meeting, agreeing = edges.meetings(first, second, agrees | are_confirmed, vouching)
    prior = Prior(extractors, vouching, meeting.sum(axis=1) > 0)
    beliefs = relative_beliefs(agreeing, meeting, prior.expect)
    is_believed = beliefs > BELIEVED

    is_fair = is_believed[edges.extractors[first]] & is_believed[edges.extractors[second]]
    compared = np.bincount(edges.identifiers[first[is_fair]], minlength=len(edges.values))
    agreed = np.bincount(edges.identifiers[first[is_fair & agrees]], minlength=len(edges.values))
    is_rejected = (compared >= ENOUGH_PARTNERS) & (agreed < LEAST_AGREEMENT * compared)
    is_title = np.array([extractor.place.kind == "title" for extractor in extractors], bool)
    is_rejected[edges.identifiers[is_title[edges.extractors]]] = False
    return FilterResult(
        beliefs=beliefs.round(4).tolist(),
        is_compared=(meeting.sum(axis=1) > 0).tolist(),
        identifiers=edges.head_first(is_believed, is_rejected),
        rejected=frozenset(edges.values[number] for number in np.flatnonzero(is_rejected)),
        labels=prior.trusted_labels(beliefs),
    )


def keep_all(extractors: Sequence[Extractor]) -> FilterResult:
    """The result of no filter, to measure what the filter adds."""
    values = sorted({value for extractor in extractors if not extractor.flaw for value in extractor.values})
    beliefs = [float(not extractor.flaw) for extractor in extractors]
    return FilterResult(beliefs, [True] * len(extractors), values, frozenset(), frozenset())
