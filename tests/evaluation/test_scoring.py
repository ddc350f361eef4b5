from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from raf.evaluation.scoring import Judged, Score, missed_links, score, wrong_links

labels = st.sampled_from(["", "x", "y", "z"])
crawls = st.lists(st.tuples(st.sampled_from("abc"), labels, labels), max_size=14).map(
    lambda rows: [Judged(str(number), *row) for number, row in enumerate(rows)]
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(crawls)
def test_counts_and_examples_agree_with_a_list_of_all_pairs(pages):
    pairs = [frozenset((one, other)) for one, other in combinations(pages, 2) if one.site != other.site]
    true = {pair for pair in pairs if len(groups := {page.true for page in pair}) == 1 and all(groups)}
    found = {pair for pair in pairs if len(groups := {page.found for page in pair}) == 1 and all(groups)}
    assert score(pages) == Score(len(true & found), len(found), len(true))
    for faults, expected in ((wrong_links(pages), found - true), (missed_links(pages), true - found)):
        assert sum(fault.pairs for fault in faults) == len(expected)
        assert {frozenset(fault.example) for fault in faults} <= expected


def test_a_huge_group_is_one_fault():
    pages = [Judged(str(number), "ab"[number % 2], str(number // 2), "all") for number in range(40_000)]
    [fault] = wrong_links(pages)
    assert fault.pairs == 20_000 * 20_000 - 20_000
    assert score(pages).recall == 1
