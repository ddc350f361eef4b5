"""Partitions are bounded, and cut where pages are least alike."""

import numpy as np
import pytest

from raf.keys import keys_of
from raf.partitions import index
from raf.partitions.clusters import Edges
from raf.partitions.cutting import cut, extend
from raf.partitions.index import NO_DIRECTORY, count_terms
from raf.state import State
from raf.terms import Terms


@pytest.fixture(autouse=True)
def small_partitions(monkeypatch):
    monkeypatch.setattr("raf.partitions.cutting.PARTITION_PAGES", 20)


def partitions_of(edges, new, placed=(), sources=None):
    found = Edges(*map(np.array, zip(*edges, strict=True))) if edges else Edges.none()
    if placed:
        return extend(lambda: [found], np.array(placed, np.int32), new).tolist()
    return cut(lambda: [found], keys_of(sources or ["shop"] * new)).tolist()


def markets_of_two_shops(count, seed):
    """Each has 8 pages of 4 products, which are somewhat like each other, and a few are as like another market's."""
    random, sources = np.random.default_rng(seed), [f"shop {page // 8} {page % 2}" for page in range(8 * count)]
    edges = [(page, page + 1, 0.9) for page in range(0, 8 * count, 2)]
    edges += [(page, page + 2, 0.7) for page in range(0, 8 * count, 4)]
    edges += [(page, page + 4, 0.2) for page in range(0, 8 * count, 8)]
    edges += [(*random.integers(8 * count, size=2), random.uniform(0.3, 0.6)) for _ in range(10 * count)]
    return edges, sources


def test_a_market_stays_whole_and_keeps_its_company_whatever_the_chance_likenesses():
    one, other = (partitions_of(edges, 240, sources=own) for edges, own in map(markets_of_two_shops, (30, 30), (0, 1)))

    assert all(len(set(market)) == 1 for market in np.reshape(one, (30, 8)).tolist())
    assert max(np.bincount(one)) == 16
    assert one == other


def test_small_markets_beside_a_huge_one_share_partitions():
    sources = ["huge a", "huge b"] * 21 + [f"small {page}" for page in range(8)]
    pairs = [(page, page + 1, 0.9) for page in range(0, 50, 2)]
    sizes = np.bincount(partitions_of([*pairs, *((page, page + 2, 0.5) for page in range(40))], 50, sources=sources))

    assert sorted(sizes)[1] >= 5
    assert max(sizes) <= 20


def test_a_product_that_two_markets_sell_stays_whole():
    edges, sources = markets_of_two_shops(30, 0)
    apart = partitions_of(edges, 240, sources=sources)
    stranger = next(page for page in range(240) if apart[page] != apart[0])

    partitions = partitions_of([*edges, (0, stranger, 0.85)], 240, sources=sources)

    assert partitions[0] == partitions[1] == partitions[stranger]


@pytest.mark.parametrize("seed", range(5))
def test_a_giant_component_is_cut_between_its_products(seed):
    random = np.random.default_rng(seed)
    products = random.permutation(200).reshape(-1, 5).tolist()
    within = [(own[at], own[at + 1], random.uniform(0.6, 1)) for own in products for at in range(4)]
    between = [(*random.integers(200, size=2), random.uniform(0.05, 0.5)) for _ in range(1000)]

    partitions = partitions_of(within + between, 200)

    assert all(len({partitions[page] for page in own}) == 1 for own in products)
    assert 0 < min(np.bincount(partitions)) <= max(np.bincount(partitions)) <= 20


def test_pages_with_no_edge_fill_the_partitions_evenly():
    assert np.bincount(partitions_of([], 45)).tolist() == [15, 15, 15]


def test_only_decisions_make_a_partition_larger_than_the_limit():
    assert max(np.bincount(partitions_of([(page, page + 1, 2.0) for page in range(29)], 30))) == 20
    assert len(set(partitions_of([(page, page + 1, np.inf) for page in range(29)], 30))) == 1


def test_new_pages_follow_their_strongest_edge_and_never_join_two_partitions():
    placed = [0] * 20 + [1] * 20 + [2] * 3
    edges = [(43, 5, 0.4), (43, 25, 0.9), (44, 45, 0.8), (45, 7, 0.3)]

    assert partitions_of(edges, 4, placed) == [*placed, 1, 0, 0, 2]


def test_new_pages_fill_a_partition_only_so_far():
    placed, chain = [0] * 20 + [1] * 20, [(page, page + 1, 0.9) for page in range(40, 54)]
    assert np.bincount(partitions_of([*chain, (40, 3, 0.01)], 15, placed)).tolist() == [20, 20, 15]


def indexed(*batches, earlier=NO_DIRECTORY.terms):
    terms = [Terms.of(title.split() for title in batch) for batch in batches]
    return earlier.plus(terms, State().summed(map(count_terms, terms)), sum(map(len, batches)))


def test_a_very_common_word_is_never_searched_by(monkeypatch):
    monkeypatch.setattr(index, "BUDGET", 10)
    titles = [f"kettle {number // 2}" for number in range(40)]
    found = indexed(titles[:25], titles[25:])

    edges = found.nearest(Terms.of(title.split() for title in titles), 0)

    assert found.postings.nnz == 40
    assert (edges.first // 2 == edges.second // 2).all()
    assert len(edges.first) == 80
    assert found.nearest_one(["kettle"]) is None
    assert found.nearest_one(["kettle", "7"])[0] in (14, 15)


def test_an_index_takes_further_pages():
    found = indexed(["red mug", "green pot"], earlier=indexed(["blue mug", "tall vase"]))

    assert [found.nearest_one(title.split())[0] for title in ("blue mug", "vase", "red mug", "pot")] == [0, 1, 2, 3]
