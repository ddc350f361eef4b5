from collections import defaultdict
from random import Random

import pytest

from raf.catalog.trust import Trust, estimate_trust

VALUES = 8


def votes(independent, feeds, *, coverage=0.7, slips=0.02):
    """For each fact, the sites behind each value. The true value is 0, and a feed is an error rate and its copiers."""
    random = Random(0)

    def say(error_rate, value=0):
        return (value + random.randrange(1, VALUES)) % VALUES if random.random() < error_rate else value

    for _ in range(1500):
        said = {f"own{n}": say(rate) for n, rate in enumerate(independent)}
        for feed, (rate, copiers) in enumerate(feeds):
            value = say(rate)
            said |= {f"copy{feed}.{n}": say(slips, value) for n in range(copiers)}
        sites = defaultdict(list)
        for site in random.sample(sorted(said), len(said)):
            if random.random() < coverage:
                sites[said[site]].append(site)
        if sites:
            yield {value: tuple(names) for value, names in sites.items()}


def errors(facts):
    """Of fusion and of a majority vote, and the trust that was estimated."""
    trust = estimate_trust(tuple(fact.values()) for fact in facts)
    fused = sum(max(zip(trust.beliefs(tuple(fact.values())), fact, strict=True))[1] != 0 for fact in facts)
    return fused, sum(max(fact, key=lambda value: len(fact[value])) != 0 for fact in facts), trust


@pytest.mark.parametrize(
    ("independent", "feeds"),
    [
        ([0.05] * 3, [(0.3, 5)]),
        ([0.05, 0.1, 0.15, 0.2], [(0.3, 8)]),
        ([0.1] * 2, [(0.3, 5)]),
        ([0.1] * 5, [(0.3, 4)] * 2),
    ],
)
def test_copiers_do_not_outvote_the_rest(independent, feeds):
    fused, majority, _ = errors(list(votes(independent, feeds)))
    assert fused <= majority / 2


def test_reliability_and_copying_are_recovered():
    _, _, trust = errors(list(votes([0.05, 0.15, 0.25], [(0.3, 4)])))
    assert [trust.reliability[f"own{n}"] for n in range(3)] == pytest.approx([0.95, 0.85, 0.75], abs=0.04)
    assert trust.reliability["copy0.0"] == pytest.approx(0.69, abs=0.04)
    assert {site: len(others) for site, others in trust.copying.items()} == {f"copy0.{n}": 3 for n in range(4)}


def test_copiers_of_a_good_feed_are_still_believed():
    fused, majority, trust = errors(list(votes([0.2, 0.3, 0.3], [(0.03, 5)])))
    assert trust.reliability["copy0.0"] > 0.9
    assert fused <= majority * 1.2


def test_among_independent_sites_the_careful_ones_count_more():
    fused, majority, trust = errors(list(votes([0.05, 0.1, 0.2, 0.3, 0.4], [])))
    assert fused < majority
    assert trust.copying == {}


def test_sites_that_are_always_right_are_not_taken_for_copiers():
    assert estimate_trust([(("a", "b", "c"),)] * 500).copying == {}


def test_two_camps_leave_a_doubt():
    """The honest sites agree more closely than the copiers, so they are the ones that look like a feed."""
    facts = list(votes([0.005] * 3, [(0.3, 5)], slips=0.05))
    trust = errors(facts)[2]
    disputes = [fact for fact in facts if len(fact) == 2 and 0 in fact and min(map(len, fact.values())) > 1]
    wrong = [trust.confidences(tuple(fact.values()))[1 - list(fact).index(0)] for fact in disputes]
    assert len(wrong) > 100
    assert sum(confidence > 0.75 for confidence in wrong) < 0.05 * len(wrong)


def test_a_third_party_settles_the_dispute_of_two_camps():
    trust = Trust(copying={"a": {"b": 0.5}, "b": {"a": 0.5}, "x": {"y": 0.9}, "y": {"x": 0.9}})
    assert trust.confidences((("a", "b"), ("x", "y")))[0] == pytest.approx(0.6)
    assert trust.confidences((("a", "b", "other"), ("x", "y")))[0] > 0.95


def test_with_no_evidence_the_majority_wins():
    minority, majority = Trust().beliefs((("a",), ("b", "c")))
    assert minority < 0.1 and majority > 0.9
