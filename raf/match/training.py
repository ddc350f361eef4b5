"""The default weights, from crawls whose truth is known."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from raf.arrays import Floats, Indexes, Mask, blocks
from raf.match.candidates import Candidates
from raf.match.ceilings import learn_ceilings
from raf.match.comparisons import identifiers, titles, variants
from raf.match.comparisons.comparison import measure
from raf.match.corpus import Corpus
from raf.match.fitting import Boosting, Examples, fit
from raf.match.model import MatchModel
from raf.match.pairs import Pairs
from raf.match.passes import DIRECT, FIRST_PASS, SAME_BARCODE, SECOND_PASS
from raf.match.scoring import compare_in_context, context_of, further_candidates, shares_barcode, weigh_directly
from raf.match.signals import MISSING, Measurements, Outcomes, Signal, joined, rows_of

Answers = Callable[[Indexes, Indexes], Floats]
"""For pairs of offers: 1 for a match, 0 for none, and NaN where the truth does not say."""

FIRST_BOOSTING = Boosting(trees=100, rate=0.25, caution=10)
SECOND_BOOSTING = Boosting(trees=220, rate=0.15, caution=10)
BARCODE_BOOSTING = Boosting(trees=50, rate=0.3, caution=2)

LOOK_ALIKE = 0.45
"""The cosine of n-grams from which two titles teach what a conflict is worth."""

WITHIN_SITE = 0.25
"""What a pair within one site counts for. Marketplaces have far more of them than anyone cares about."""

EASY_SHARE = 0.03
"""How likely a pair that is easily judged is drawn, beside a doubtful one. It then stands for as many more."""


class Truth(NamedTuple):
    """A set may know only one of the levels."""

    product: Answers | None
    model: Answers | None


class TrainingCrawl(NamedTuple):
    corpus: Corpus
    pairs: Candidates
    measured: Measurements
    product: Floats
    model: Floats
    """The answers for each pair."""
    importance: Floats
    """0 for a pair that was not drawn."""


def prepare(corpus: Corpus, candidates: Candidates, truth: Truth, size: int, rough: MatchModel | None) -> TrainingCrawl:
    """Compare the pairs once, and draw about `size` of them, which together count as at most that many.

    A `rough` model finds the further pairs that a job would, and says which are doubtful.
    """
    pairs, measured = candidates, _measure(corpus, candidates)
    if rough:
        further = further_candidates(corpus, weigh_directly(*pairs, measured, rough))
        pairs = Candidates(*map(np.concatenate, zip(pairs, further, strict=True)))
        measured = joined([measured, _measure(corpus, further)])
    product, model = _answers(truth, pairs, measured)
    is_match = (product == 1) | (model == 1)
    said = expit(rough.first_pass.log_odds(measured)[1]) if rough else np.zeros(len(is_match))
    appeal = np.where(np.isnan(product) & np.isnan(model), 0, EASY_SHARE + np.maximum(np.sqrt(said), is_match))
    worth = np.where(corpus.table.sites[pairs.first] == corpus.table.sites[pairs.second], WITHIN_SITE, 1)
    return TrainingCrawl(corpus, pairs, measured, product, model, _draw(appeal * worth, size) * worth)


def train(crawls: Sequence[TrainingCrawl]) -> MatchModel:
    """The second pass learns from what the first one makes of each crawl, as it will have to in a job."""
    model, in_context = train_roughly(crawls), []
    for crawl in crawls:
        found = weigh_directly(*crawl.pairs, crawl.measured, model)
        is_drawn = found.is_open & (crawl.importance > 0)
        measured = compare_in_context(crawl.corpus, found.where(is_drawn), context_of(crawl.corpus, found))
        in_context.append(_examples(crawl, is_drawn, measured))
    same_barcode = fit(SAME_BARCODE, Examples.join(list(map(_with_barcode, crawls))), BARCODE_BOOSTING)
    return MatchModel(
        model.first_pass, fit(SECOND_PASS, Examples.join(in_context), SECOND_BOOSTING), same_barcode, model.ceilings
    )


def train_roughly(crawls: Sequence[TrainingCrawl]) -> MatchModel:
    """With a first pass that stands in for the rest."""
    drawn = [_examples(crawl, is_drawn := crawl.importance > 0, rows_of(crawl.measured, is_drawn)) for crawl in crawls]
    examples = Examples.join(drawn)
    first_pass = fit(FIRST_PASS, examples, FIRST_BOOSTING)
    return MatchModel(first_pass, first_pass, first_pass, learn_ceilings(FIRST_PASS, _look_alikes(examples)))


def _look_alikes(examples: Examples) -> Examples:
    least = titles.NGRAMS.encode(np.array(LOOK_ALIKE))
    return examples.where(examples.measured[titles.NGRAMS.name] >= least)


def _with_barcode(crawl: TrainingCrawl) -> Examples:
    """These are few, so all are taken."""
    is_taken = shares_barcode(crawl.measured)
    each = min(1.0, crawl.importance.sum() / max(1, is_taken.sum()))
    return _examples(crawl._replace(importance=each * is_taken), is_taken, rows_of(crawl.measured, is_taken))


def _examples(crawl: TrainingCrawl, is_drawn: Mask, measured: Measurements) -> Examples:
    """A shared barcode is hidden: such pairs have weights of their own, and show the others what a match is like."""
    name = identifiers.BARCODES.name
    hidden = {**measured, name: np.where(shares_barcode(measured), np.uint8(MISSING), measured[name])}
    return Examples(hidden, crawl.product[is_drawn], crawl.model[is_drawn], crawl.importance[is_drawn])


def _measure(corpus: Corpus, pairs: Candidates) -> Measurements:
    return joined(
        [measure(DIRECT, Pairs(corpus, pairs.first[at], pairs.second[at])) for at in blocks(len(pairs.first))]
    )


def _answers(truth: Truth, pairs: Candidates, measured: Measurements) -> tuple[Floats, Floats]:
    """What the truth of products says of models: a product lies in one model, and only variants share a model."""
    unknown = np.full(len(pairs.first), np.nan)
    product, model = (answer(*pairs) if answer else unknown for answer in truth)
    if truth.model is None:
        model = np.where((product == 0) & _may_be_variants(measured), np.nan, product)
    if truth.product is None:
        product = np.where(model == 0, 0, np.nan)
    return product, model


def _may_be_variants(measured: Measurements) -> Mask:
    def found(signal: Signal, *labels: str) -> Mask:
        assert isinstance(signal, Outcomes)
        return signal.is_any(measured, *labels)

    suffixes = identifiers.RELATIONS[:5]
    return (
        found(variants.COLOUR.signals[0], *variants.COLOUR.signals[0].labels[1:])
        | found(variants.SIZE.signals[0], "different")
        | found(variants.BUNDLE.signals[0], "only one is a bundle")
        | found(identifiers.CODES.signals[3], *suffixes)
        | found(identifiers.CODES.signals[4], *suffixes)
    )


def _draw(appeal: Floats, size: int) -> Floats:
    """Each pair's importance, after drawing with a chance in proportion to its appeal."""
    chances = np.minimum(1, size * appeal / max(appeal.sum(), 1e-9))
    is_drawn = np.random.default_rng(0).random(len(appeal)) < chances
    importance = np.where(is_drawn, 1 / np.maximum(chances, 1e-9), 0)
    return importance * min(1.0, size / max(appeal.sum(), 1e-9))
