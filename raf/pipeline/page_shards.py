"""Identified pages with their offers, as the shards that matching starts from."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, starmap
from operator import attrgetter
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow

from raf.arrow import decoded, encoded
from raf.discover.identified import IdentifiedPage
from raf.keys import key_of
from raf.offers.model import Offer
from raf.page.model import MASTER_SITE
from raf.partitions.clues import DecidedTies, terms_of, tie_table, ties_of
from raf.resolve.partition import ref_key
from raf.state import State
from raf.terms import Terms
from raf.work import batched

PAGES_AT_ONCE = 2000


class OfferedPage(NamedTuple):
    page: IdentifiedPage
    offers: list[Offer]


def with_offers(pages: Iterable[IdentifiedPage], offers: Iterable[Offer]) -> Iterator[OfferedPage]:
    """In the order of the offers, which may be of further pages too."""
    by_ref = {page.ref: page for page in pages}
    of_pages = groupby(offers, attrgetter("ref"))
    return (OfferedPage(by_ref.pop(ref), list(own)) for ref, own in of_pages if ref in by_ref)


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


def save_shard(state: State, batch: int, pages: Iterable[OfferedPage], decided: DecidedTies | None) -> None:
    """With `decided`, also the clues that partitions are found by. A site may be huge, so its pages are streamed."""
    keys, digests, sources = (array("q") for _ in range(3))
    rows, ties = [encoded([])], [tie_table([], 0)]

    def terms() -> Iterator[list[str]]:
        for block in batched(pages, PAGES_AT_ONCE):
            if decided is not None:
                ties.append(tie_table([ties_of(*own) | decided.get(own.page.ref, {}) for own in block], len(keys)))
                sources.extend(key_of(own.page.source) for own in block)
                yield from starmap(terms_of, block)
            keys.extend(ref_key(own.page.ref) for own in block)
            digests.extend(starmap(digest_of, block))
            rows.append(encoded(block))

    state.put(f"terms/{batch}", Terms.of(terms()))
    state.put(f"ties/{batch}", pyarrow.concat_tables(ties))
    state.put(f"page sources/{batch}", np.array(sources))
    state.put(f"digests/{batch}", pyarrow.table({"key": np.array(keys), "digest": np.array(digests)}))
    state.put(f"pages/{batch}", pyarrow.table({"page": pyarrow.chunked_array(rows)}))


def read_shard(table: pyarrow.Table) -> tuple[list[IdentifiedPage], list[Offer]]:
    """The pages source by source, and the offers page by page. Those of a master come last."""
    found = sorted(decoded(table["page"], OfferedPage), key=lambda own: (own.page.site == MASTER_SITE, own.page.ref))
    pages = sorted((own.page for own in found), key=lambda page: (page.site == MASTER_SITE, page.site, page.source))
    return pages, [offer for own in found for offer in own.offers]
