"""Which product a new offer joins, given the probabilities of its pairs."""

import numpy as np
import pytest

from raf.match.lookup import Scored
from raf.resolve.lookup import OfferGroups, Option
from raf.resolve.matched import MatchedOffer

GTIN = "04006381333931"
OFFERS = [MatchedOffer(page, "", (GTIN,) if page == 0 else (), "", "", 0.0) for page in range(4)]
GROUPS = OfferGroups.of(OFFERS, np.array([0, 0, 0, 3]), np.array([0, 0, 0, 3]), np.zeros(4, bool), (), 0.5)


@pytest.mark.parametrize(("gtins", "is_tie", "mean"), [([GTIN], True, 1.0), ([GTIN], False, 0.4), ([], True, 0.4)])
def test_a_shared_gtin_settles_a_tie_and_no_other_doubt(gtins, is_tie, mean):
    scored = [Scored(0, 1.0, 1.0, False), Scored(1, 0.1, 0.1, is_tie), Scored(2, 0.1, 0.1, is_tie)]
    (option,) = GROUPS.options("product", scored, gtins)
    assert option.probability == pytest.approx(mean)


@pytest.mark.parametrize(
    ("second", "site", "repeats", "probability"),
    [
        (Option(1, 0.8, ""), "a", 0.0, 2 / 7),
        (Option(1, 0.8, ""), "a", 0.5, 2 / 3),
        (Option(1, 0.8, ""), "b", 0.0, 0.8),
        (Option(1, 0.8, "", shares_gtin=True), "a", 0.0, 0.8),
        (Option(3, 0.8, ""), "a", 0.0, 0.8),
    ],
)
def test_a_product_that_a_likelier_offer_of_the_shop_takes_is_doubted(second, site, repeats, probability):
    first = Option(0, 0.9, "")
    (doubted,), kept = GROUPS.among_rivals([[second], [first]], [(site, repeats), ("a", repeats)])
    assert (doubted.probability, kept) == (pytest.approx(probability), [first])
    assert doubted.obstacle == ("a likelier offer of this shop has it" if probability < 0.5 else "")


def test_an_offer_that_gives_way_takes_its_next_product():
    options = [[Option(0, 0.9, "")], [Option(1, 0.8, ""), Option(3, 0.6, "")]]
    assert [GROUPS.chosen(own).offer for own in GROUPS.among_rivals(options, [("a", 0.0)] * 2)] == [0, 3]
