"""Scoring all candidates of a collection, and what is kept of that to score any pair later."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import NDArray
from scipy.special import expit

from raf.arrays import Floats, Indexes, Mask
from raf.match.adaptation import KnownPairs, adapt, as_judged
from raf.match.candidates import Candidates
from raf.match.ceilings import lowest_reached
from raf.match.corpus import Corpus
from raf.match.lessons import Context, Lessons
from raf.match.lots import lots
from raf.match.model import MatchModel
from raf.match.scoring import FirstPass, compare_in_context, context_of, final_odds, first_pass, scopes_of
from raf.match.search import Search
from raf.match.signals import Measurements
from raf.match.statistics import Statistics


class Matcher(Struct, frozen=True):
    """All that a job learnt about comparing its collection's offers."""

    model: MatchModel
    statistics: Statistics
    lessons: Lessons


class ScoredPairs(Struct, frozen=True):
    """Columns, with an entry for each pair that was compared."""

    first: Indexes
    second: Indexes
    product: Floats
    model: Floats
    """Probabilities."""
    ceiling: NDArray[np.int8]
    """The index of one of the model's ceilings, as `lowest_reached` gives it."""

    def where(self, is_kept: Mask) -> "ScoredPairs":
        return ScoredPairs(*(column[is_kept] for column in astuple(self)))

    def plus(self, others: "ScoredPairs") -> "ScoredPairs":
        return ScoredPairs(*map(np.concatenate, zip(astuple(self), astuple(others), strict=True)))


class Scoring(NamedTuple):
    pairs: ScoredPairs
    matcher: Matcher
    corpus: Corpus
    context: Context


def score_candidates(
    search: Search, scopes: Indexes, model: MatchModel, known: KnownPairs, *, use_barcodes: bool = True
) -> Scoring:
    """`scopes` has the community of each offer. Without `use_barcodes` they teach nothing, to measure what they add."""
    corpus = search.corpus(scopes)
    judged = Candidates.listed([*known.same, *known.different])
    found = first_pass(corpus, search.candidates, model, keep=judged)
    context = context_of(corpus, found)
    measured = compare_in_context(corpus, found, context)
    keys = Candidates(found.first, found.second).keys[found.is_open]
    may_teach = np.isin(keys, search.without_barcodes.keys) & use_barcodes
    draws = lots(*(corpus.table.keys[side[found.is_open]] for side in (found.first, found.second)))
    model = adapt(model, measured, scopes_of(corpus, found)[found.is_open], keys, known, may_teach, draws)
    if len(judged.first):  # Only now, or the examples would have shown the trees their own answers.
        context = context_of(corpus, as_judged(found, known))
        measured = compare_in_context(corpus, found, context)
    pairs = scored_pairs(corpus, found, measured, model)
    return Scoring(pairs, Matcher(model, corpus.statistics, context.lessons), corpus, context)


def scored_pairs(corpus: Corpus, found: FirstPass, measured: Measurements, model: MatchModel) -> ScoredPairs:
    """`measured` has all signals of the open pairs."""
    product, same_model = expit(final_odds(corpus, found, measured, model))
    ceiling = np.full(len(product), -1, np.int8)
    ceiling[found.is_open] = lowest_reached(model.ceilings, measured)
    return ScoredPairs(found.first, found.second, product, same_model, ceiling)
