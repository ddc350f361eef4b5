"""Average linkage under constraints."""

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from raf.resolve.grouping import PARTNERS_EXPECTED, Constraints, group


def groups(size, scored, least=0.5, **constraints):
    first, second = np.array(list(scored), int).reshape(-1, 2).T
    labels = group(size, first, second, np.array(list(scored.values())), least, Constraints(**constraints)).labels
    return partition(labels)


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}


@pytest.mark.parametrize("seed", range(20))
def test_with_every_pair_scored_it_is_scipy_s_average_linkage(seed):
    probabilities = np.random.default_rng(seed).random(14 * 13 // 2)
    expected = fcluster(linkage(1 - probabilities, "average"), 0.45, "distance")
    assert groups(14, dict(zip(combinations(range(14), 2), probabilities, strict=True)), 0.55) == partition(expected)


def test_one_likely_pair_does_not_fuse_two_groups():
    size = PARTNERS_EXPECTED
    scored = {pair: 0.9 for start in (0, size) for pair in combinations(range(start, start + size), 2)}
    assert len(groups(2 * size, scored | {(0, size): 0.85})) == 2


@pytest.mark.parametrize(
    "constraints",
    [
        {"cannot": [(0, 2)]},
        {"exclusive": {0: frozenset("m"), 2: frozenset("m")}},
        {"barcodes": {0: frozenset("x"), 2: frozenset("y")}},
    ],
)
def test_a_constraint_holds_through_a_third_offer(constraints):
    scored = {(0, 1): 0.99, (1, 2): 0.9, (0, 2): 0.9}

    assert groups(3, scored) == {frozenset({0, 1, 2})}
    assert groups(3, scored, **constraints) == {frozenset({0, 1}), frozenset({2})}


TWO_PAIRS = {(0, 1): 0.99, (2, 3): 0.99} | dict.fromkeys([(0, 2), (0, 3), (1, 2), (1, 3)], 0.8)


@pytest.mark.parametrize(
    ("sites", "repeats", "count"),
    [("abcd", 0.0, 1), ("abad", 0.0, 2), ("abad", 0.4, 1), ("abab", 0.4, 2), ("abab", 0.9, 1)],
)
def test_groups_that_share_sites_join_only_if_those_often_list_a_product_twice(sites, repeats, count):
    assert len(groups(4, TWO_PAIRS, sites=[(site, repeats) for site in sites])) == count


def test_a_shared_site_outweighs_neither_near_certainty_nor_a_shared_barcode():
    sites = [(site, 0.0) for site in "abad"]
    assert len(groups(4, dict.fromkeys(TWO_PAIRS, 0.95), sites=sites)) == 1
    assert len(groups(4, TWO_PAIRS, sites=sites, barcodes={1: frozenset("x"), 3: frozenset("x")})) == 1


def test_two_offers_of_one_site_join_by_their_own_probability():
    assert len(groups(2, {(0, 1): 0.6}, sites=[("a", 0.0)] * 2)) == 1


def test_a_barcode_that_a_group_gains_later_lifts_the_doubt_too():
    pairs = {**TWO_PAIRS, (0, 4): 0.55, (1, 4): 0.55, **dict.fromkeys([(0, 2), (0, 3), (1, 2), (1, 3)], 0.8)}
    sites = [(site, 0.0) for site in "abade"]
    assert len(groups(5, pairs, sites=sites)) == 2
    assert len(groups(5, pairs, sites=sites, barcodes={4: frozenset("x"), 3: frozenset("x")})) == 1


@pytest.mark.parametrize(("gtin", "is_tie", "count"), [("x", True, 1), ("x", False, 2), ("", True, 2)])
def test_a_shared_gtin_settles_a_tie_and_no_other_doubt(gtin, is_tie, count):
    scored = {(0, 1): 0.99, (2, 3): 0.99, (1, 2): 0.9, (1, 3): 0.9, (0, 2): 0.04, (0, 3): 0.04}
    barcodes = {offer: frozenset(gtin) for offer in (1, 2, 3) if gtin}
    ties = np.array([is_tie and 0 in pair and 1 not in pair for pair in scored])
    assert len(groups(4, scored, barcodes=barcodes, ties=ties)) == count
