"""Grouping a partition: all of it, or only the connected components that its changes touch."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.sparse.csgraph import connected_components

from raf.arrays import Indexes, Mask, distinct, incidence, mask
from raf.catalog.master import SuspectedDuplicate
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
    pairs, offer_pages = partition.pairs, partition.offer_pages()
    duplicates, repeats = _master_duplicates(partition, cut_off)
    is_wanted = np.isin(offer_pages, touched)
    if before:
        is_wanted = _whole_components(partition, is_wanted, corrections, cut_off) & ~partition.is_removed()
    # A row that repeats an earlier one loses its pairs. Else chance would split a product between the two.
    is_needed = ~np.isin(pairs.first, repeats) & ~np.isin(pairs.second, repeats)
    # The partners outside the components join no group. They are there to be named as candidates.
    is_inside = is_wanted[pairs.first].astype(int) + is_wanted[pairs.second]
    pairs = pairs.where(is_needed & ((is_inside == 2) | ((is_inside == 1) & (pairs.product >= LEAST_CANDIDATE))))
    offers = distinct(np.concatenate([np.flatnonzero(is_wanted), pairs.first, pairs.second]))
    matched, pages = partition.select(offers, pairs, touched)
    links = with_rows_as_candidates(resolve(matched, corrections, cut_off), matched)

    labels = np.tile(np.arange(len(partition.offers), dtype=np.int32), (2, 1))
    if before:
        labels[:, : len(before.products)] = before.products, before.models
    own = [list(map(int, ids_of(links[o.page], o.variant))) for o in compress(matched.offers, is_wanted[offers])]
    labels[:, is_wanted] = offers[np.array(own, np.int64).reshape(-1, 2).T]
    groups = OfferGroups.of(partition.offers, labels[0], labels[1], partition.is_removed(), repeats.tolist(), cut_off)
    is_renewed = np.isin(pages, np.concatenate([touched, offer_pages[is_wanted]]))
    numbers = [offer_number(number, offer) for offer in offers.tolist()]
    renewed = compress(zip(pages.tolist(), links, strict=True), is_renewed)
    return Regrouped({page: _renumbered(link, numbers) for page, link in renewed}, groups, duplicates)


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
