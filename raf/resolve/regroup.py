"""Grouping a partition: all of it, or only the connected components that its changes touch."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.sparse.csgraph import connected_components

from raf.arrays import Indexes, Mask, distinct, incidence, mask
from raf.catalog.master import SuspectedDuplicate
from raf.match.matcher import ScoredPairs
from raf.resolve.constraints import variant_groups
from raf.resolve.evidence import LEAST_CANDIDATE
from raf.resolve.grouping import Pair
from raf.resolve.linkage import resolve
from raf.resolve.lookup import OfferGroups, ids_of
from raf.resolve.master import find_duplicates, named_duplicates, with_rows_as_candidates
from raf.resolve.partition import Partition, offer_number, ref_key
from raf.resolve.result import Corrections, PageLink


class Regrouped(NamedTuple):
    links: dict[int, PageLink]
    """By the number of the page, for the touched components. Labels and offers have their collection's numbers."""
    groups: OfferGroups
    duplicates: list[SuspectedDuplicate]
    """Among the partition's rows of the master."""


def regroup(
    partition: Partition,
    number: int,
    touched: Indexes,
    before: OfferGroups | None,
    corrections: Corrections,
    cut_off: float,
) -> Regrouped:
    """`touched` are pages. With nothing `before` they must be all."""
    duplicates, repeats = _master_duplicates(partition, cut_off)
    offer_pages, is_removed = partition.offer_pages(), partition.is_removed()
    is_wanted = np.isin(offer_pages, touched)
    if before:
        is_wanted = _whole_components(partition, is_wanted, corrections, cut_off) & ~is_removed
    pairs = _pairs_to_resolve(partition.pairs, is_wanted, repeats)
    offers = distinct(np.concatenate([np.flatnonzero(is_wanted), pairs.first, pairs.second]))

    # Within `matched` and its links, an offer is known by its place in `offers`, and a page by that in `pages`.
    matched, pages = partition.select(offers, pairs, touched)
    links = with_rows_as_candidates(resolve(matched, corrections, cut_off), matched)
    found = [ids_of(links[own.page], own.variant) for own in compress(matched.offers, is_wanted[offers])]
    products, models = _labels(before, is_wanted, offers[np.array(found, np.int64).reshape(-1, 2).T])
    groups = OfferGroups.of(partition.offers, products, models, is_removed, repeats.tolist(), cut_off)

    is_renewed = np.isin(pages, np.concatenate([touched, offer_pages[is_wanted]]))
    renewed = compress(zip(pages.tolist(), links, strict=True), is_renewed)
    numbers = [offer_number(number, offer) for offer in offers.tolist()]
    return Regrouped({page: _renumbered(link, numbers) for page, link in renewed}, groups, duplicates)


def _pairs_to_resolve(pairs: ScoredPairs, is_wanted: Mask, repeats: Indexes) -> ScoredPairs:
    """Those among the wanted offers, and those with others that join no group but are named as candidates.

    A row that repeats an earlier one loses its pairs. Else chance would split a product between the two.
    """
    one, other = is_wanted[pairs.first], is_wanted[pairs.second]
    has_repeat = np.isin(pairs.first, repeats) | np.isin(pairs.second, repeats)
    return pairs.where(((one & other) | ((one | other) & (pairs.product >= LEAST_CANDIDATE))) & ~has_repeat)


def _labels(before: OfferGroups | None, is_regrouped: Mask, new: Indexes) -> Indexes:
    """A row with each offer's product, and one with its model. `new` has those of the regrouped offers."""
    labels = np.tile(np.arange(len(is_regrouped), dtype=np.int32), (2, 1))
    if before:
        labels[:, : len(before.products)] = before.products, before.models
    labels[:, is_regrouped] = new
    return labels


def _master_duplicates(partition: Partition, cut_off: float) -> tuple[list[SuspectedDuplicate], Indexes]:
    """Also the offers of the rows that repeat an earlier one."""
    is_row, pairs = partition.is_master_row(), partition.pairs
    rows = np.flatnonzero(is_row)
    matched, _ = partition.select(rows, pairs.where(is_row[pairs.first] & is_row[pairs.second]), rows[:0])
    found = find_duplicates(matched, cut_off)
    return named_duplicates(matched, found), rows[[duplicate.second for duplicate in found if duplicate.is_repeat]]


def _whole_components(partition: Partition, is_touched: Mask, corrections: Corrections, cut_off: float) -> Mask:
    """The touched offers, and all that likely pairs or constraints lead to. No group reaches beyond those."""
    likely, size = partition.pairs.where(partition.pairs.model >= cut_off), len(partition.offers)
    first, second = np.array(list(_constrained(partition, corrections)), np.int64).reshape(-1, 2).T
    graph = incidence(np.concatenate([likely.first, first]), np.concatenate([likely.second, second]), (size, size))
    count, components = connected_components(graph, directed=False)
    return np.asarray(mask(components[is_touched], count)[components])


def _constrained(partition: Partition, corrections: Corrections) -> Iterator[Pair]:
    for offers in variant_groups(partition.offers).values():
        yield from ((offers[0], other) for other in offers[1:])
    if decided := (*corrections.same, *corrections.kept, *corrections.different):
        keys = partition.pages["key"].to_numpy()[partition.offer_pages()].tolist()
        numbers = {key: number for number, key in enumerate(keys) if not partition.offers[number].variant}
        pairs = ((ref_key(one), ref_key(other)) for one, other in decided)
        yield from ((numbers[one], numbers[other]) for one, other in pairs if one in numbers and other in numbers)


def _renumbered(link: PageLink, numbers: list[int]) -> PageLink:
    def label(own: str) -> str:
        return own and str(numbers[int(own)])

    variants = tuple(replace(own, product=label(own.product), model=label(own.model)) for own in link.variants)
    offer = None if link.offer is None else numbers[link.offer]
    return replace(link, product=label(link.product), model=label(link.model), variants=variants, offer=offer)
