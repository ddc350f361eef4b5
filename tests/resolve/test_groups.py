"""Groups of pages, and what keeps them cheap."""

import gc
from random import Random

import networkx
import pytest

from raf.resolve.groups import Partition
from raf.resolve.profiles import MOST_VALUES, NOTHING, Profile
from tests.discover.support import background, coded_title, gtin, html, record
from tests.resolve.shops import Linked


@pytest.mark.parametrize("seed", range(10))
def test_a_partition_has_the_connected_components_of_its_merges(seed):
    random, partition, graph = Random(seed), Partition(60), networkx.empty_graph(60)
    untouched = partition.copy()
    for _ in range(55):
        first, second = random.randrange(60), random.randrange(60)
        assert partition.merge(first, second) != networkx.has_path(graph, first, second)
        graph.add_edge(first, second)
    labels = partition.labels()
    for component in networkx.connected_components(graph):
        for page in component:
            assert {other for other in graph if labels[other] == labels[page]} == component
            assert partition.size(page) == len(component)
    assert len(set(untouched.labels())) == 60


def page_profile(number):
    own = frozenset([str(number)])
    return Profile({str(number)}, own, own, own, own, NOTHING, own, frozenset([number]))


def test_what_a_huge_group_says_grows_in_place_or_stops_growing():
    group = page_profile(0)
    shared = group.communities
    group.absorb(page_profile(1))
    growing = group.sites, group.variant_groups, group.communities
    for number in range(2, 1000):
        group.absorb(page_profile(number))

    assert [len(values) for values in growing] == [1000] * 3
    assert {len(values) for values in (group.brands, group.names, group.gtins, group.parts)} == {MOST_VALUES}
    assert shared == {0}


def test_one_gtin_joins_more_shops_than_a_group_notes_part_numbers_of():
    shops = [f"s{number}" for number in range(2 * MOST_VALUES)]
    pages = [record(shop, "x", coded_title(99), ean=gtin(99), mpn=f"{shop}-Q7710") for shop in shops]

    assert Linked([*background(shops, 4), *pages]).same(*(f"{shop}/x" for shop in shops))


def test_the_method_leaves_no_cycles_for_each_page():
    """Its stages run with the garbage collector off."""

    def garbage(products):
        pages = background(count=products, make=html)
        gc.collect()
        gc.disable()
        try:
            Linked(pages)
            return gc.collect()
        finally:
            gc.enable()

    assert garbage(10) >= garbage(60)
