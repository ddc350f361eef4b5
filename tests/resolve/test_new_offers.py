"""Which product a new offer joins, given the probabilities of its pairs."""

import numpy as np
import pytest

from raf.match.lookup import Scored
from raf.resolve.lookup import FeedOffer, OfferGroups, Option
from raf.resolve.matched import MatchedOffer

GTIN = "04006381333931"
OFFERS = [MatchedOffer(page, "", (GTIN,) if page == 0 else (), "", "", 0.0) for page in range(4)]
GROUPS = OfferGroups.of(OFFERS, np.array([0, 0, 0, 3]), np.array([0, 0, 0, 3]), np.zeros(4, bool), (), 0.5)


@pytest.mark.parametrize(("gtins", "is_tie", "mean"), [([GTIN], True, 1.0), ([GTIN], False, 0.4), ([], True, 0.4)])
def test_a_shared_gtin_settles_a_tie_and_no_other_doubt(gtins, is_tie, mean):
    scored = [Scored(0, 1.0, 1.0, False), Scored(1, 0.1, 0.1, is_tie), Scored(2, 0.1, 0.1, is_tie)]
    (option,) = GROUPS.options("product", scored, gtins)
    assert option.probability == pytest.approx(mean)


FIRST = FeedOffer("a", 0.0, "still water", frozenset())
SECOND = FIRST._replace(wording="sparkling water")


@pytest.mark.parametrize(
    ("offer", "option", "probability"),
    [
        (SECOND, Option(1, 0.8, ""), 2 / 7),
        (SECOND._replace(site_repeats=0.5), Option(1, 0.8, ""), 2 / 3),
        (SECOND._replace(site="b"), Option(1, 0.8, ""), 0.8),
        (SECOND, Option(1, 0.8, "", shares_gtin=True), 0.8),
        (SECOND, Option(3, 0.8, ""), 0.8),
        (FIRST, Option(1, 0.8, ""), 0.8),
    ],
)
def test_a_product_that_a_likelier_offer_of_the_shop_takes_is_doubted(offer, option, probability):
    (doubted,), kept = GROUPS.among_rivals([offer, FIRST], [[option], [Option(0, 0.9, "")]])
    assert (doubted.probability, kept) == (pytest.approx(probability), [Option(0, 0.9, "")])
    assert doubted.obstacle == ("another offer of this shop has it" if probability < 0.5 else "")


@pytest.mark.parametrize(
    ("site", "gtin", "obstacle"), [("a", "1", ""), ("b", "2", "an offer with another GTIN has it")]
)
def test_a_product_with_no_gtin_gets_that_of_the_surest_offer(site, gtin, obstacle):
    offers = [FIRST._replace(gtins=frozenset("1")), SECOND._replace(site=site, gtins=frozenset(gtin))]
    assert GROUPS.among_rivals(offers, [[Option(3, 0.9, "")], [Option(3, 0.8, "")]])[1] == [Option(3, 0.8, obstacle)]


def test_an_offer_that_gives_way_takes_its_next_product():
    options = [[Option(0, 0.9, "")], [Option(1, 0.8, ""), Option(3, 0.6, "")]]
    assert [GROUPS.chosen(own).offer for own in GROUPS.among_rivals([FIRST, SECOND], options)] == [0, 3]
