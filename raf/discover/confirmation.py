"""Places that title matches confirm.

If two shops print the same value wherever their titles match, it is an identifier, however short or plain it is.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from raf.arrays import Indexes, Mask, incidence, numbered
from raf.discover.extractors import Extractor
from raf.discover.sightings import Sightings
from raf.discover.title_matches import TitleMatches

CONFIRMING_MATCHES = 3
CONFIRMING_SHARE = 0.6
"""Two places hold the same kind of identifier if they are equal on this many matches, and on this share of those
that have both. Unrelated numbers are equal on next to none, and some matches are of two sizes of one product."""


class ConfirmedPlaces:
    """Groups of extractors that give equal values where titles match. The sources of a site count together."""

    def __init__(self, matches: TitleMatches, found: Sightings, pages: int) -> None:
        places = numbered(map(_site_and_place, found.sites.tolist(), found.all_extractors)).astype(np.int32)
        count = int(places.max(initial=0)) + 1
        equal, compared = _compare(matches, found, places[found.extractors], pages, count)
        are_confirmed = (equal >= CONFIRMING_MATCHES) > (equal < CONFIRMING_SHARE * compared)
        _, groups = connected_components(are_confirmed, directed=False)
        self._groups: Indexes = groups[places]
        self.is_confirmed: Mask = (np.bincount(groups) > 1)[self._groups]
        """For each extractor."""

    def join(self, first: Indexes, second: Indexes) -> Mask:
        """Whether these pairs of extractors are of one group."""
        return np.asarray(self.is_confirmed[first] & (self._groups[first] == self._groups[second]), bool)


def _site_and_place(site: int, extractor: Extractor) -> str:
    """Empty unless it is a field that tells pages apart. A specification is equal where titles match, too."""
    is_usable = extractor.is_field and extractor.is_distinct and not extractor.flaw
    return f"{site} {extractor.place.key}" if is_usable else ""


def _compare(
    matches: TitleMatches, found: Sightings, places: Indexes, pages: int, count: int
) -> tuple[csr_array, csr_array]:
    """Places by places: on how many matches the two are equal, and on how many both have a value.

    `places` has the place of each sighting, or 0.
    """
    usable = np.flatnonzero(places)
    by_page = incidence(found.pages[usable], usable, (pages, len(places)))
    sides = [by_page[own].nonzero() for own in (matches.first, matches.second)]
    have_value = [incidence(match, places[sighting], (len(matches.first), count)) for match, sighting in sides]
    keys = [match.astype(np.int64) << 32 | found.identifiers[sighting] for match, sighting in sides]
    known = np.union1d(*keys)
    give_value = [
        incidence(known.searchsorted(own), places[sighting], (len(known), count))
        for own, (_, sighting) in zip(keys, sides, strict=True)
    ]
    return give_value[0].T @ give_value[1], have_value[0].T @ have_value[1]
