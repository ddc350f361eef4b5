"""The partitions of a finished job, as look-ups need them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from raf.arrays import Indexes
from raf.discover.aliases import Aliases
from raf.discover.identified import IdentifiedPage
from raf.match.lookup_index import OfferIndex
from raf.match.matcher import Matcher
from raf.offers.model import Offer
from raf.partitions.clues import terms_of, ties_of
from raf.partitions.index import Directory
from raf.pipeline.learnt import LearntState
from raf.resolve.lookup import OfferGroups

PARTITIONS_AT_HAND = 64
"""About 25 MB each. Any other is loaded when an offer leads to it."""


class LoadedPartition(NamedTuple):
    number: int
    learnt: LearntState
    aliases: Aliases
    matcher: Matcher
    offers: OfferIndex
    groups: OfferGroups
    positions: Indexes
    """Of each page among the result's links. For a row of the master, the complement (`~`) of the row's."""


class KeptPartitions:
    def __init__(self, learnt: LearntState) -> None:
        self._learnt, self._partition = learnt, lru_cache(PARTITIONS_AT_HAND)(self._load)
        self._directory = learnt.get("directory", Directory) if learnt.has("directory") else None

    def partition_for(self, page: IdentifiedPage, offers: Sequence[Offer]) -> LoadedPartition:
        """The one that a job would have dealt the page into."""
        directory = self._directory
        return self._partition(
            directory.partition_of(terms_of(page, offers), ties_of(page, offers)) if directory else 0
        )

    def _load(self, number: int) -> LoadedPartition:
        own = self._learnt.partition(number)
        learnt = own.get("aliases", Aliases), own.get("matcher", Matcher), own.get("index", OfferIndex)
        return LoadedPartition(number, own, *learnt, own.get("groups", OfferGroups), own.get("positions", np.ndarray))
