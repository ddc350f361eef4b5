"""Bringing a partition up to date with its new and removed pages. Only the pairs of new offers are scored."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow
from msgspec.structs import replace

from raf.arrays import Indexes, distinct
from raf.discover.identified import IdentifiedPage
from raf.match.candidates import Candidates
from raf.match.description import Description
from raf.match.lookup_index import OfferIndex
from raf.match.matcher import Matcher, ScoredPairs
from raf.match.search import search
from raf.match.single_pairs import SeenOffer
from raf.match.table import OfferTable
from raf.match.update import score_new_pairs
from raf.offers.model import Offer
from raf.resolve.evidence import LEAST_CANDIDATE
from raf.resolve.identified_offers import identify_offers
from raf.resolve.lookup import OfferGroups
from raf.resolve.matched import matched_offers
from raf.resolve.partition import Partition, page_table


class Changes(NamedTuple):
    pages: Sequence[IdentifiedPage]
    """The new ones and the new forms of changed ones, completed with the partition's aliases."""
    offers: Sequence[Offer]
    removed: Indexes
    """The `ref_key`s of the pages that have changed or gone, in any partition."""
    not_identifiers: frozenset[str]


class Earlier(NamedTuple):
    """What the last job has kept of the partition."""

    partition: Partition
    matcher: Matcher
    offer_index: OfferIndex
    groups: OfferGroups
    load_offers: Callable[[Sequence[int]], list[SeenOffer]]


class Updated(NamedTuple):
    partition: Partition
    offer_index: OfferIndex
    seen: list[SeenOffer]
    """The new offers, and those that have new partners."""
    touched: Indexes
    """The pages whose links may have changed."""


def update(earlier: Earlier, changes: Changes) -> Updated:
    old = earlier.partition
    removed_pages = np.concatenate([old.removed_pages, old.pages_with(changes.removed)])
    is_removed = np.isin(old.offer_pages(), removed_pages)
    is_lost = is_removed[old.pairs.first] | is_removed[old.pairs.second]

    new = identify_offers(changes.pages, changes.offers, changes.not_identifiers)
    descriptions = [offer.description for offer in new]
    scored, seen = _score(earlier, descriptions, frozenset(np.flatnonzero(is_removed).tolist()))
    offers = matched_offers(changes.pages, new, earlier.matcher)
    offers = [replace(offer, page=offer.page + len(old.pages)) for offer in offers]
    pages = pyarrow.concat_tables([old.pages, page_table(changes.pages)])
    partition = Partition(
        pages, old.offers + offers, old.pairs.where(~is_lost).plus(scored), old.conflicts, removed_pages
    )

    models, changed_pairs = earlier.groups.models, old.pairs.where(is_lost).plus(scored)
    in_shrunk_model = np.flatnonzero(np.isin(models, models[is_removed & ~old.is_removed()]))
    telling = changed_pairs.where(changed_pairs.model >= LEAST_CANDIDATE)
    of_offers = partition.offer_pages()[np.concatenate([in_shrunk_model, telling.first, telling.second])]
    touched = np.setdiff1d(np.concatenate([of_offers, np.arange(len(old.pages), len(pages))]), removed_pages)
    return Updated(partition, earlier.offer_index.plus(OfferIndex.of(OfferTable(descriptions))), seen, touched)


def _score(
    earlier: Earlier, new: Sequence[Description], removed: frozenset[int]
) -> tuple[ScoredPairs, list[SeenOffer]]:
    """New offers find old ones as in a look-up, and each other as in a refit. So neither kind crowds out the other."""
    first, among_new = len(earlier.partition.offers), search(new)
    groups = replace(earlier.groups, left_out=removed)  # A master's repeated row counts again once the other has gone.
    nearest = [groups.candidates(*hits, without=None) for hits in earlier.offer_index.search(among_new.table)]
    with_old = Candidates.listed([(number, other) for number, own in enumerate(nearest, first) for other in own])
    candidates = Candidates.of(with_old, (among_new.candidates.first + first, among_new.candidates.second + first))
    old = {offer.number: offer for offer in earlier.load_offers(distinct(with_old.first).tolist())}
    unseen = [
        SeenOffer.unseen(number, said, [old[other] for other in own])
        for number, (own, said) in enumerate(zip(nearest, new, strict=True), first)
    ]
    return score_new_pairs(earlier.matcher, list(old.values()), unseen, candidates, removed)
