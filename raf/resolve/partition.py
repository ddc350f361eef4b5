"""The scored offers of one partition of a collection, as they are kept from job to job.

Pages and offers keep their numbers until the next refit. New ones follow them, and a removed one is only marked.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow
from msgspec import Struct
from msgspec.structs import replace

from raf.arrays import Indexes, Mask, distinct
from raf.arrow import decoded, encoded, rows
from raf.discover.identified import IdentifiedPage
from raf.keys import key_of
from raf.match.matcher import ScoredPairs
from raf.page.model import MASTER_SITE, PageRef
from raf.resolve.matched import Matched, MatchedOffer

OFFER_BITS = 32
"""An offer's number in its collection has its partition above these bits, and its number there within them."""


def offer_number(partition: int, number: int) -> int:
    return partition << OFFER_BITS | number


def partition_and_number(offer: int) -> tuple[int, int]:
    return divmod(offer, 1 << OFFER_BITS)


def ref_key(ref: PageRef) -> int:
    return key_of(f"{ref.site}\0{ref.key}")


class Partition(Struct, frozen=True):
    pages: pyarrow.Table
    """See `page_table`."""
    offers: list[MatchedOffer]
    pairs: ScoredPairs
    """None has an offer that was removed."""
    conflicts: list[str]
    removed_pages: Indexes

    @staticmethod
    def of(matched: Matched) -> "Partition":
        return Partition(
            page_table(matched.pages), matched.offers, matched.pairs, matched.conflicts, np.zeros(0, np.int64)
        )

    def offer_pages(self) -> Indexes:
        return np.array([offer.page for offer in self.offers], np.int64)

    def is_removed(self) -> Mask:
        """For each offer."""
        return np.isin(self.offer_pages(), self.removed_pages)

    def is_master_row(self) -> Mask:
        """For each offer."""
        return np.asarray(self.pages["is_master_row"].to_numpy()[self.offer_pages()] & ~self.is_removed())

    def pages_with(self, keys: Indexes) -> Indexes:
        """The numbers of the pages that are there under these `ref_key`s."""
        return np.setdiff1d(np.flatnonzero(np.isin(self.pages["key"].to_numpy(), keys)), self.removed_pages)

    def select(self, offers: Indexes, pairs: ScoredPairs, further_pages: Indexes) -> tuple[Matched, Indexes]:
        """These offers, ascending, with pairs among them, and all numbered anew. Also gives the pages' old numbers."""
        own = [self.offers[number] for number in offers.tolist()]
        own_pages = np.array([offer.page for offer in own], np.int64)
        pages = distinct(np.concatenate([own_pages, further_pages]))
        own = [replace(o, page=page) for o, page in zip(own, np.searchsorted(pages, own_pages).tolist(), strict=True)]
        pairs = replace(pairs, first=np.searchsorted(offers, pairs.first), second=np.searchsorted(offers, pairs.second))
        return Matched(decoded(rows(self.pages, pages)["page"], IdentifiedPage), own, pairs, self.conflicts), pages


def page_table(pages: Iterable[IdentifiedPage]) -> pyarrow.Table:
    pages = list(pages)
    return pyarrow.table(
        {
            "key": np.array([ref_key(page.ref) for page in pages], np.int64),
            "is_master_row": np.array([page.site == MASTER_SITE for page in pages], bool),
            "page": encoded(pages),
        }
    )
