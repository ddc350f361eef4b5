import random

import numpy as np

from raf.match.candidates import Candidates, by_walking
from raf.match.description import Believed
from raf.match.lots import lots
from raf.match.search import search
from tests.match.support import offer


def named(offers, candidates):
    return {(offers[one], offers[other]) for one, other in zip(*candidates, strict=True)}


def shops_of_drills():
    """Twelve shops of nearly one size. Many list each model, so most of its pairs are left to chance."""
    stock = random.Random(0)
    return [
        offer(f"shop{shop}", f"Norvik drill KX-{model}00 {stock.choice(['set', 'solo', 'pro'])} v{shop}", Believed())
        for shop in range(12)
        for model in stock.sample(range(10, 70), 40)
    ]


def test_one_offer_fewer_leaves_nearly_all_candidates_as_they_were():
    def candidates(offers):
        found, names = search(offers), [(own.site, own.pieces) for own in offers]
        likely = (
            (one, other)
            for one, other in zip(*found.candidates, strict=True)
            if offers[one].codes[0] == offers[other].codes[0]
        )
        return named(names, found.candidates), named(names, by_walking(found.table, Candidates.listed(list(likely))))

    offers = shops_of_drills()
    for before, after in zip(candidates(offers), candidates(offers[1:]), strict=True):
        assert len(before & after) > 0.9 * len(before) > 900


def test_a_marketplace_does_not_crowd_out_the_shops():
    listings = [offer("market", f"Norvik cordless drill with case, lot {number}") for number in range(60)]
    shops = [offer(f"shop{number}", "Norvik drill") for number in range(8)]
    found = search([*listings, *shops]).candidates
    assert set(found.first[found.second >= 60].tolist()) >= set(range(60))


def test_lots_are_even_and_do_not_follow_each_other():
    keys = np.arange(20_000)
    assert np.histogram(lots(keys, 0), 10, (0, 1))[0].min() > 1850
    assert abs(np.corrcoef(lots(keys, 0), lots(keys, 1))[0, 1]) < 0.03
    assert abs(np.corrcoef(lots(keys), lots(keys + 1))[0, 1]) < 0.03
