"""Trees: how they are fitted, applied and explained."""

import re
from importlib.resources import files

import numpy as np
import pytest
from scipy.special import expit

from raf.match.adaptation import KnownPairs, adapt, settled_by_barcodes
from raf.match.ceilings import NO_CEILING, learn_ceilings
from raf.match.fitting import Boosting, Examples, fit
from raf.match.model import LEVELS, WEIGHTS_FILE, default_model
from raf.match.passes import FIRST_PASS, SAME_BARCODE, SECOND_PASS
from raf.match.signals import STEPS, Outcomes, Scale

SIGNALS = Scale("likeness", direction=1), Outcomes("colour", ("the same", "different"), ("different",), True)
QUICK = Boosting(trees=40, rate=0.4, caution=1)


def examples(size=4000):
    """One model if alike, and one product if also of one colour."""
    random = np.random.default_rng(1)
    likeness, differs = random.random(size), random.random(size) < 0.3
    measured = {"likeness": SIGNALS[0].encode(likeness), "colour": SIGNALS[1].encode(differs.astype(float))}
    is_model = likeness > 0.55
    return Examples(measured, (is_model & ~differs).astype(float), is_model.astype(float), np.ones(size))


def random_pairs(size=600):
    random = np.random.default_rng(2)
    tops = {signal.name: len(signal.labels) if isinstance(signal, Outcomes) else STEPS for signal in SECOND_PASS}
    return {name: random.integers(top + 1, size=size, dtype=np.uint8) for name, top in tops.items()}


def test_one_forest_learns_both_levels_from_labels_that_know_one_each():
    known = examples()
    is_even = np.arange(len(known.product)) % 2 == 0
    partial = known._replace(
        product=np.where(is_even, known.product, np.nan), model=np.where(is_even, np.nan, known.model)
    )

    said = fit(SIGNALS, partial, QUICK).log_odds(known.measured) > 0

    assert (said == [known.product, known.model]).mean() > 0.98


def test_a_signal_is_not_learnt_against_its_direction():
    known = examples()
    product = fit(SIGNALS, known._replace(product=1 - known.model, model=1 - known.model), QUICK).log_odds(
        known.measured
    )[0]
    assert np.corrcoef(product, known.measured["likeness"])[0, 1] > -0.2


def test_a_conflict_of_variants_gets_a_ceiling_on_the_product_alone():
    (ceiling,) = learn_ceilings(SIGNALS, [examples()])
    assert (ceiling.signal, ceiling.model) == ("colour", NO_CEILING)
    assert expit(ceiling.product) < 0.02


def test_testing_all_splits_at_once_gives_what_following_each_tree_gives():
    forest, measured = default_model().second_pass, random_pairs()
    odds = forest.log_odds(measured)
    for pair in (0, 299, 599):
        followed = [sum(weight for _, weight in forest.contributions(measured, pair, level)) for level in LEVELS]
        assert odds[:, pair] == pytest.approx(followed)


def test_barcodes_teach_their_own_community_without_being_seen():
    measured = random_pairs()
    measured["barcode"] = np.where(measured["colour"] == 4, 1, 2).astype(np.uint8)
    all_teach, draws = np.ones(600, bool), np.zeros(600)
    settled = settled_by_barcodes(measured, all_teach, draws)

    def errors(forest):
        return np.mean((forest.log_odds(settled.measured)[0] > 0) != settled.product)

    adapted = adapt(default_model(), measured, np.full(600, 7), np.arange(600), KnownPairs(), all_teach, draws)

    assert not settled.measured["barcode"].any()
    assert errors(adapted.second_pass_in(7)) < errors(default_model().second_pass) / 2
    assert adapted.second_pass_in(8) == default_model().second_pass


def test_the_shipped_weights_are_for_today_s_signals_and_hold_no_other_word():
    model = default_model()
    for forest, signals in zip(
        (model.first_pass, model.second_pass, model.same_barcode), (FIRST_PASS, SECOND_PASS, SAME_BARCODE), strict=True
    ):
        assert forest.signals == [signal.name for signal in signals]
    texts = set(re.findall(r'"([^"]*)"', files("raf.match").joinpath(WEIGHTS_FILE).read_text()))
    keys = {*model.__struct_fields__, "signals", "trees"}
    assert texts - keys == {signal.name for signal in SECOND_PASS}
