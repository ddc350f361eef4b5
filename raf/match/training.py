"""The default weights, from crawls whose truth is known."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from raf.arrays import Floats, Indexes, Mask, blocks
from raf.match.candidates import Candidates
from raf.match.ceilings import learn_ceilings
from raf.match.comparisons import fields, identifiers, titles, variants
from raf.match.comparisons.comparison import measure, signals_of
from raf.match.comparisons.identifiers import shares_barcode
from raf.match.corpus import Corpus
from raf.match.fitting import Boosting, Examples, fit
from raf.match.model import Ceiling, MatchModel
from raf.match.pairs import Pairs
from raf.match.passes import DIRECT, FIRST_PASS, IN_CONTEXT, SAME_BARCODE, SECOND_PASS, may_be_variants
from raf.match.scoring import compare_in_context, context_of, further_candidates, weigh_directly
from raf.match.signals import MISSING, STEPS, Measurements, Scale, Signal, joined, rows_of

Answers = Callable[[Indexes, Indexes], Floats]
"""For pairs of offers: 1 for a match, 0 for none, and NaN where the truth does not say."""

FIRST_BOOSTING = Boosting(trees=200, rate=0.2, caution=25)
SECOND_BOOSTING = Boosting(trees=400, rate=0.2, caution=25)
BARCODE_BOOSTING = Boosting(trees=120, rate=0.3, caution=2)

LOOK_ALIKE = 0.45
"""The cosine of n-grams from which two titles teach what a conflict is worth."""

MAY_BE_ONE_MODEL, EVIDENT = 0.3, 0.9
"""Probabilities by the rough model."""

TRANSLATED = 0.3
"""What a match with one barcode counts for once more, with titles that share nothing, as in two languages."""

WITHIN_SITE = 0.25
"""What a pair within one site counts for. Marketplaces have far more of them than anyone cares about."""

WRONG_LINK = 1.25
"""What a pair that is labelled as two products counts for, as a wrong link hurts more than a missing one."""

DRAWS = 3
"""So many pairs are drawn to count as one, so that the draw adds little noise."""

EASY_SHARE = 0.03
"""How likely a pair that is easily judged is drawn, beside a doubtful one. It then stands for as many more."""

BLUR = 1.0
"""The standard deviation of the noise on a number, in its steps."""


class Truth(NamedTuple):
    """A set may know only one of the levels."""

    product: Answers | None
    model: Answers | None
    may_be_split: Callable[[Indexes, Indexes], Mask] | None = None
    """The pairs that it may call different by mistake. Its `no` to these counts only where the pair looks doubtful."""
    is_generated: bool = False


class TrainingCrawl(NamedTuple):
    corpus: Corpus
    pairs: Candidates
    measured: Measurements
    product: Floats
    model: Floats
    """The answers for each pair."""
    importance: Floats
    """0 for a pair that was not drawn."""
    is_generated: bool


def prepare(corpus: Corpus, candidates: Candidates, truth: Truth, size: int, rough: MatchModel | None) -> TrainingCrawl:
    """Compare the pairs once, and draw some of them, which together count as at most `size` pairs.

    A `rough` model finds the further pairs that a job would, and says which are doubtful.
    """
    pairs, measured = candidates, _measure(corpus, candidates)
    if rough:
        further = further_candidates(corpus, weigh_directly(*pairs, measured, rough))
        pairs = Candidates(*map(np.concatenate, zip(pairs, further, strict=True)))
        measured = joined([measured, _measure(corpus, further)])
    said = expit(rough.first_pass.log_odds(measured)) if rough else np.zeros((2, len(pairs.first)))
    product, model = _answers(truth, pairs, measured, said)
    is_match = (product == 1) | (model == 1)
    appeal = np.where(np.isnan(product) & np.isnan(model), 0, EASY_SHARE + np.maximum(np.sqrt(said[1]), is_match))
    worth = np.where(corpus.table.sites[pairs.first] == corpus.table.sites[pairs.second], WITHIN_SITE, 1)
    importance = _draw(appeal * worth, size) * worth * np.where(product == 0, WRONG_LINK, 1)
    return TrainingCrawl(corpus, pairs, measured, product, model, importance, truth.is_generated)


def train(crawls: Sequence[TrainingCrawl]) -> MatchModel:
    """The second pass learns from what the first one makes of each crawl, as it will have to in a job."""
    model, in_context = train_roughly(crawls), []
    for crawl in crawls:
        found = weigh_directly(*crawl.pairs, crawl.measured, model)
        is_drawn = found.is_open & (crawl.importance > 0)
        measured = compare_in_context(crawl.corpus, found.where(is_drawn), context_of(crawl.corpus, found))
        in_context.append(_examples(crawl, is_drawn, measured))
    same_barcode = fit(SAME_BARCODE, Examples.join(list(map(_with_barcode, crawls))), BARCODE_BOOSTING)
    second_pass = fit(SECOND_PASS, blurred(_with_other_colours(in_context)), SECOND_BOOSTING, model.first_pass)
    ceilings = model.ceilings + _ceilings(signals_of(IN_CONTEXT), crawls, in_context)
    return MatchModel(model.first_pass, second_pass, same_barcode, ceilings)


def train_roughly(crawls: Sequence[TrainingCrawl]) -> MatchModel:
    """With a first pass that stands in for the rest. Generated crawls by themselves need no blur."""
    drawn = [_examples(crawl, is_drawn := crawl.importance > 0, rows_of(crawl.measured, is_drawn)) for crawl in crawls]
    examples, has_real = _with_other_colours(drawn), not all(crawl.is_generated for crawl in crawls)
    first_pass = fit(FIRST_PASS, blurred(examples) if has_real else examples, FIRST_BOOSTING)
    return MatchModel(first_pass, first_pass, first_pass, _ceilings(FIRST_PASS, crawls, drawn))


def _with_other_colours(parts: list[Examples]) -> Examples:
    """Few labels say whether two colours are one model. So each pair of one colour also stands for one of two."""
    examples = Examples.join(parts)
    copies = examples.where(variants.COLOURS.is_any(examples.measured, "the same") & ~np.isnan(examples.model))
    size, measured = len(copies.model), dict(copies.measured)
    measured[variants.COLOURS.name] = variants.COLOURS.encode(np.full(size, variants.COLOURS.labels.index("different")))
    differ = np.where(np.arange(size) % 2, identifiers.BARCODES.labels.index("different"), np.nan)
    measured[identifiers.BARCODES.name] = identifiers.BARCODES.encode(differ)
    return Examples.join([examples, Examples(measured, np.full(size, np.nan), copies.model, copies.importance)])


def blurred(examples: Examples) -> Examples:
    """With noise on each number, so that the trees learn slopes, and not the values that mark one data set."""
    measured = dict(examples.measured)
    for signal in SECOND_PASS:
        if isinstance(signal, Scale) and (values := measured.get(signal.name)) is not None:
            noise = np.random.default_rng(list(signal.name.encode())).normal(0, BLUR, len(values))
            measured[signal.name] = np.rint(values + noise).clip(1, STEPS).astype(np.uint8) * (values != MISSING)
    return examples._replace(measured=measured)


def _ceilings(signals: Sequence[Signal], crawls: Sequence[TrainingCrawl], examples: list[Examples]) -> list[Ceiling]:
    real = [own for crawl, own in zip(crawls, examples, strict=True) if not crawl.is_generated]
    generated = [own for crawl, own in zip(crawls, examples, strict=True) if crawl.is_generated]
    return learn_ceilings(signals, [_look_alikes(Examples.join(body)) for body in (real, generated) if body])


def _look_alikes(examples: Examples) -> Examples:
    return examples.where(examples.measured[titles.NGRAMS.name] >= titles.NGRAMS.encode(np.array(LOOK_ALIKE)))


def _with_barcode(crawl: TrainingCrawl) -> Examples:
    """These are few, so all are taken."""
    is_taken = shares_barcode(crawl.measured)
    each = min(1.0, crawl.importance.sum() / max(1, is_taken.sum()))
    examples = _examples(crawl._replace(importance=each * is_taken), is_taken, rows_of(crawl.measured, is_taken))
    return Examples.join([examples, _translated(examples.where(examples.product == 1))])


def _translated(matches: Examples) -> Examples:
    """With titles that share nothing. Such a title may or may not give a brand or a model's name that the other has."""
    random, measured = np.random.default_rng(0), dict(matches.measured)
    for signal in titles.TITLE.signals:
        measured[signal.name] = np.minimum(measured[signal.name], 1)
    for signal in (fields.BRANDS, identifiers.MODEL_NAMES):
        outcomes = [
            MISSING,
            *(value for value, label in enumerate(signal.labels, 1) if not label.startswith("different")),
        ]
        measured[signal.name] = random.choice(np.array(outcomes, np.uint8), len(matches.product))
    measured[identifiers.MODEL_NAME.signals[1].name] = np.zeros(len(matches.product), np.uint8)
    return matches._replace(measured=measured, importance=TRANSLATED * matches.importance)


def _examples(crawl: TrainingCrawl, is_drawn: Mask, measured: Measurements) -> Examples:
    """A shared barcode is hidden: such pairs have weights of their own, and show the others what a match is like."""
    name = identifiers.BARCODES.name
    hidden = {**measured, name: np.where(shares_barcode(measured), np.uint8(MISSING), measured[name])}
    return Examples(hidden, crawl.product[is_drawn], crawl.model[is_drawn], crawl.importance[is_drawn])


def _measure(corpus: Corpus, pairs: Candidates) -> Measurements:
    return joined(
        [measure(DIRECT, Pairs(corpus, pairs.first[at], pairs.second[at])) for at in blocks(len(pairs.first))]
    )


def _answers(truth: Truth, pairs: Candidates, measured: Measurements, said: Floats) -> tuple[Floats, Floats]:
    """What the truth of products says of models: a product lies in one model, and only variants share a model."""
    unknown = np.full(len(pairs.first), np.nan)
    product, model = (answer(*pairs) if answer else unknown for answer in truth[:2])
    if truth.model is None:
        model = np.where((product == 0) & (said[1] > MAY_BE_ONE_MODEL) & may_be_variants(measured), np.nan, product)
    if truth.may_be_split:
        is_mistake = (np.array([product, model]) == 0) & (said > EVIDENT) & truth.may_be_split(*pairs)
        product, model = np.where(is_mistake, np.nan, [product, model])
    return product, model


def _draw(appeal: Floats, size: int) -> Floats:
    """Each pair's importance, after drawing with a chance in proportion to its appeal."""
    chances = np.minimum(1, DRAWS * size * appeal / max(appeal.sum(), 1e-9))
    is_drawn = np.random.default_rng(0).random(len(appeal)) < chances
    importance = np.where(is_drawn, 1 / np.maximum(chances, 1e-9), 0)
    return importance * min(1.0, size / max(appeal.sum(), 1e-9))
