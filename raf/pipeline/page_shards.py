"""Identified pages with their offers, as the shards that matching starts from."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow

from raf.arrow import decoded, encoded
from raf.discover.identified import IdentifiedPage
from raf.keys import key_of
from raf.offers.model import Offer
from raf.page.model import MASTER_SITE, PageRef
from raf.partitions.clues import terms_of, tie_table, ties_of
from raf.resolve.partition import ref_key
from raf.state import State
from raf.terms import Terms


class OfferedPage(NamedTuple):
    page: IdentifiedPage
    offers: list[Offer]


def with_offers(pages: Iterable[IdentifiedPage], offers: Iterable[Offer]) -> list[OfferedPage]:
    by_ref = {ref: list(own) for ref, own in groupby(offers, attrgetter("ref"))}
    return [OfferedPage(page, by_ref[page.ref]) for page in pages]


def digest_of(page: IdentifiedPage, offers: Sequence[Offer]) -> int:
    """Changes with the goods that a page shows, and not with their price or stock."""
    goods = [
        (
            o.variant,
            o.title,
            o.brand,
            o.gtins,
            o.part_numbers,
            o.net_quantity,
            o.net_unit,
            o.pack_count,
            o.colour,
            o.size,
        )
        for o in offers
    ]
    values = sorted(found.value for found in page.identifiers + page.stock_numbers)
    shown = page.page.name, page.page.url, page.page.title, page.page.variant_group, page.is_product
    return key_of(msgspec.json.encode((shown, values, goods)).decode())


def save_shard(state: State, batch: int, pages: Sequence[OfferedPage]) -> None:
    keys = np.array([ref_key(page.ref) for page, _ in pages], np.int64)
    digests = np.array([digest_of(*own) for own in pages], np.int64)
    state.put(f"digests/{batch}", pyarrow.table({"key": keys, "digest": digests}))
    state.put(f"pages/{batch}", pyarrow.table({"page": encoded(pages)}))


def save_clues(
    state: State, batch: int, pages: Sequence[OfferedPage], decided: Mapping[PageRef, Mapping[str, float]]
) -> None:
    """For a collection of several partitions."""
    state.put(f"terms/{batch}", Terms.of(terms_of(*own) for own in pages))
    state.put(f"ties/{batch}", tie_table([{**ties_of(page, own), **decided.get(page.ref, {})} for page, own in pages]))


def read_shard(table: pyarrow.Table) -> tuple[list[IdentifiedPage], list[Offer]]:
    """The offers are in order of page, and those of a master come last."""
    pages = decoded(table["page"], OfferedPage)
    ordered = sorted(pages, key=lambda own: (own.page.site == MASTER_SITE, own.page.ref))
    return [page for page, _ in pages], [offer for _, offers in ordered for offer in offers]
