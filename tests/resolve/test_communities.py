import tracemalloc
from itertools import combinations, product

import networkx
import numpy as np
import pytest

from raf.arrays import incidence
from raf.resolve.communities import NEIGHBOURS, Communities, g_beta, source_graph
from tests.discover.support import BRANDS, code, record, word
from tests.resolve.shops import Linked

FIGURE_6 = [
    {"MF839LLA", "MMGG2LLA", "MF840LLA"},
    {"MMGG2LLA", "MF840LLA", "t1", "t2"},
    {"MMGG2LLA", "MF840LLA", "MPTT2LLA"},
    {"MF839LLA", "MMGG2LLA", "MF840LLA", "m1"},
    {"MF839LLA", "MF840LLA", "m1", "m2"},
    {"t1", "t2", "t3"},
]


def matrix_of(sources):
    values = sorted(set().union(*sources))
    cells = [(row, values.index(value)) for row, source in enumerate(sources) for value in source]
    return incidence(*zip(*cells, strict=True), (len(sources), len(values)))


def closed_form(sources):
    matrix = matrix_of(sources)
    first, second = np.array(list(combinations(range(len(sources)), 2))).T
    return g_beta(matrix, matrix @ matrix.T, first, second)


def by_definition(sources, one, two):
    together = sum(a != b and a in source and b in source for a, b in product(one, two) for source in sources)
    return together / len(sources) / (len(one) * len(two))


def test_example_6_1():
    # Table 3, but for (s1, s2), (s2, s5) and (s3, s4), where the paper's own definition gives these values.
    table = [0.24, 0.28, 0.32, 0.26, 0.07, 0.19, 0.21, 0.16, 0.14, 0.25, 0.19, 0.08, 0.25, 0.06, 0.02]
    assert closed_form(FIGURE_6) == pytest.approx(table, abs=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_the_closed_form_equals_the_definition(seed):
    generator = np.random.default_rng(seed)
    sources = [set(generator.choice(15, generator.integers(1, 9)).tolist()) for _ in range(generator.integers(2, 9))]
    expected = {
        pair: by_definition(sources, *(sources[n] for n in pair)) for pair in combinations(range(len(sources)), 2)
    }

    assert closed_form(sources) == pytest.approx(list(expected.values()))
    for first, second, weight in zip(*source_graph(matrix_of(sources)), strict=True):
        assert weight == pytest.approx(expected[first, second])


def test_communities_are_the_categories_as_networkx_finds_them_too():
    generator = np.random.default_rng(1)
    sources = [set((100 * (n % 3) + generator.choice(40, 20)).tolist()) | {999} for n in range(18)]

    communities = Communities(matrix_of(sources))

    graph = networkx.Graph()
    graph.add_weighted_edges_from(zip(*(side.tolist() for side in communities.edges), strict=True))
    found = {frozenset(np.flatnonzero(np.equal(communities.of_source, c)).tolist()) for c in communities.of_source}
    assert found == {frozenset(range(start, 18, 3)) for start in range(3)}
    assert found == set(map(frozenset, networkx.community.louvain_communities(graph, seed=0)))


def two_markets():
    """One maker uses one part number for a kettle and for a drill."""
    pages = []
    for kind, first in (("kettle", 0), ("drill", 100)):
        for site in (f"{kind}{n}" for n in range(3)):
            for number in range(first, first + 30):
                part = "HX4614" if number == first else code(number)
                pages.append(record(site, number, f"{BRANDS[number % 5]} {word(number)} {kind} {part}", mpn=part))
    return pages


@pytest.mark.parametrize("level", ["product", "model"])
def test_communities_speak_against_a_number_that_two_markets_share(level):
    def probability(linked):
        return getattr(linked.compare("kettle0/0", "drill0/100"), level).probability

    linked = Linked(two_markets())

    assert probability(linked) < probability(Linked(two_markets(), use_communities=False)) / 2
    assert {(a, b) for a, b in linked.pairs(level) if a.partition("/")[2] != b.partition("/")[2]} == set()
    assert len(linked.pairs(level)) == 60 * 3


def test_one_category_loses_nothing_to_the_partition():
    """Two clusters of shops, which Louvain separates, still have a fifth of their products in common."""
    kinds = {"a": "kettle", "b": "Wasserkocher"}
    ranges = {"a": range(50), "b": range(40, 90)}
    pages = [
        record(f"{cluster}{n}", number, f"{BRANDS[number % 5]} {code(number)} {kinds[cluster]}")
        for cluster, numbers in ranges.items()
        for n in range(3)
        for number in numbers
    ]

    linked = Linked(pages)

    assert len({source.community for source in linked.sources}) == 2
    assert linked.pairs() == Linked(pages, use_communities=False).pairs()
    assert linked.same("a0/45", "b2/45")


def test_thousands_of_sources_of_one_product_are_one_market_without_a_list_of_their_pairs():
    matrix = matrix_of([{f"product {number % 3}"} for number in range(3000)])
    tracemalloc.start()
    try:
        communities = Communities(matrix)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert communities.markets().tolist() == [1, 2, 3] * 1000
    assert len(communities.edges[0]) <= (NEIGHBOURS + 1) * 3000
    assert peak < 100e6  # A list of the three million pairs takes several times as much.
