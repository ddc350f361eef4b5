"""What training makes of labels before any tree is grown."""

from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.weights import SIDE_BY_SIDE, not_side_by_side
from raf.match.comparisons.titles import NGRAMS
from raf.match.comparisons.variants import COLOURS
from raf.match.fitting import Examples
from raf.match.model import default_model
from raf.match.search import search
from raf.match.signals import MISSING, STEPS
from raf.match.training import WRONG_LINK, Truth, blurred, prepare
from tests.match.support import offer


def test_blurring_moves_numbers_and_keeps_outcomes_and_gaps():
    numbers, colours = np.tile(np.array([MISSING, 1, 15, STEPS], np.uint8), 500), np.full(2000, 2, np.uint8)
    examples = Examples({NGRAMS.name: numbers, COLOURS.name: colours}, *np.ones((3, 2000)))

    found = blurred(examples).measured

    assert (found[COLOURS.name] == colours).all()
    assert ((found[NGRAMS.name] == MISSING) == (numbers == MISSING)).all()
    assert found[NGRAMS.name].max() == STEPS
    assert 0.5 < found[NGRAMS.name][numbers == 15].std() < 1.5


def prepared(answer, may_be_split=None):
    """Two shops' offers with one title, and a truth that gives this answer."""
    found = search([offer(site, "Velmora Aquarelle travel kettle VK4410X") for site in "ab"])
    truth = Truth(lambda first, _: np.full(len(first), float(answer)), None, may_be_split)
    return prepare(found.corpus(np.zeros(2, np.int64)), found.candidates, truth, 100, default_model())


def test_a_non_match_counts_more_than_a_match():
    assert prepared(0).importance / prepared(1).importance == WRONG_LINK > 1


@pytest.mark.parametrize("may_be_split", [True, False])
def test_a_no_to_an_evident_match_is_ignored_only_where_the_truth_may_be_split(may_be_split):
    assert np.isnan(prepared(0, lambda first, _: np.full(len(first), may_be_split)).product) == [may_be_split]


@pytest.mark.parametrize(("shops", "may_be_split"), [(SIDE_BY_SIDE, False), (SIDE_BY_SIDE - 1, True)])
def test_two_groups_that_many_shops_both_list_are_no_split(shops, may_be_split):
    rows = [{"page": f"{own}{n}", "site": f"s{n}", "product": own} for n in range(shops) for own in "xy"]
    examples = [SimpleNamespace(name=row["page"]) for row in rows]
    assert not_side_by_side(examples, rows)(np.array([0]), np.array([1])) == [may_be_split]
