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
from raf.match.single_pairs import SeenOffer
from raf.match.table import OfferTable
from raf.match.update import score_new_pairs
from raf.offers.model import Offer
from raf.resolve.evidence import LEAST_CANDIDATE
from raf.resolve.identified_offers import identify_offers
from raf.resolve.lookup import OfferGroups
from raf.resolve.matched import MatchedOffer
from raf.resolve.partition import Partition, page_table


class Changes(NamedTuple):
    pages: Sequence[IdentifiedPage]
    """The new ones and the new forms of changed ones, completed with the partition's aliases."""
    offers: Sequence[Offer]
    removed: Indexes
    """The `ref_key`s of the pages that have changed or gone, in any partition."""
    not_identifiers: frozenset[str]


class Updated(NamedTuple):
    partition: Partition
    offer_index: OfferIndex
    seen: list[SeenOffer]
    """The new offers, and those that have new partners."""
    touched: Indexes
    """The pages whose links may have changed."""


def update(
    partition: Partition,
    changes: Changes,
    matcher: Matcher,
    index: OfferIndex,
    groups: OfferGroups,
    load_seen: Callable[[Sequence[int]], list[SeenOffer]],
) -> Updated:
    first_page, first_offer, was_removed = len(partition.pages), len(partition.offers), partition.is_removed()
    partition = replace(
        partition, removed_pages=np.concatenate([partition.removed_pages, partition.pages_with(changes.removed)])
    )
    is_removed, pairs = partition.is_removed(), partition.pairs
    is_lost = is_removed[pairs.first] | is_removed[pairs.second]
    bereft = np.flatnonzero(np.isin(groups.models, groups.models[is_removed & ~was_removed]))

    new = identify_offers(changes.pages, changes.offers, changes.not_identifiers)
    table, removed = OfferTable([offer.description for offer in new]), frozenset(np.flatnonzero(is_removed).tolist())
    index, groups = index.plus(OfferIndex.of(table)), groups.with_single_offers(len(new), removed)
    found = [groups.candidates(*hits, number) for number, hits in enumerate(index.search(table), first_offer)]
    scored, seen = _score(matcher, table.offers, first_offer, found, removed, load_seen)

    partition = replace(
        partition,
        pages=pyarrow.concat_tables([partition.pages, page_table(changes.pages)]),
        offers=partition.offers
        + [MatchedOffer.of(o._replace(page=o.page + first_page), changes.pages[o.page]) for o in new],
        pairs=pairs.where(~is_lost).plus(scored),
    )
    partners = pairs.where(is_lost).plus(scored)
    partners = partners.where(partners.model >= LEAST_CANDIDATE)
    touched = partition.offer_pages()[np.concatenate([bereft, partners.first, partners.second])]
    touched = np.setdiff1d(
        np.concatenate([touched, np.arange(first_page, len(partition.pages))]), partition.removed_pages
    )
    return Updated(partition, index, seen, touched)


def _score(
    matcher: Matcher,
    new: Sequence[Description],
    first: int,
    found: Sequence[list[int]],
    removed: frozenset[int],
    load_seen: Callable[[Sequence[int]], list[SeenOffer]],
) -> tuple[ScoredPairs, list[SeenOffer]]:
    """A new offer is in the community of its nearest old candidate."""
    candidates = Candidates.listed([(number, other) for number, own in enumerate(found, first) for other in own])
    old = {offer.number: offer for offer in load_seen(distinct(candidates.first[candidates.first < first]).tolist())}
    scopes = (next((old[other].scope for other in own if other < first), 0) for own in found)
    unseen = [
        SeenOffer(number, scope, said, [0.0] * len(said.words), [], [])
        for number, (scope, said) in enumerate(zip(scopes, new, strict=True), first)
    ]
    return score_new_pairs(matcher, [*old.values(), *unseen], candidates, removed)
