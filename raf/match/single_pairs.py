"""Scoring a few pairs after the job, as it scored them, with what each comparison counted for or against."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy.special import expit

from raf.arrays import Floats
from raf.match.ceilings import is_copy, reached
from raf.match.comparisons.copies import COPY
from raf.match.comparisons.identifiers import BARCODE
from raf.match.corpus import Corpus
from raf.match.description import Description
from raf.match.lessons import NEIGHBOURS, Context, Neighbours
from raf.match.matcher import Matcher, Scoring
from raf.match.model import LEVELS, Forest, Level
from raf.match.passes import DIRECT, IN_CONTEXT
from raf.match.scoring import compare_directly, compare_in_context, deciding_forest, final_odds, scopes_of
from raf.match.signals import MISSING, Measurements, Outcomes, Signal
from raf.match.table import OfferTable

_COMPARISON_OF = {signal.name: own.name for own in (*DIRECT, *IN_CONTEXT) for signal in own.signals}

Partner = tuple[int, int, float]
"""Another offer's number, the hash of its site, and the first pass's log-odds."""


class SeenOffer(Struct, frozen=True, array_like=True, gc=False):
    """An offer with what its collection showed about it."""

    number: int
    scope: int
    description: Description
    telling: list[float]
    """For each of its words."""
    products: list[Partner]
    models: list[Partner]
    claims: list[float] = []
    """For each of `products`, as `Neighbours` has them. Without them, no partner has another choice."""

    @staticmethod
    def unseen(number: int, offer: Description, candidates: Sequence["SeenOffer"]) -> "SeenOffer":
        """A new offer, in the community of its nearest candidate."""
        return SeenOffer(number, candidates[0].scope if candidates else 0, offer, [0.0] * len(offer.words), [], [])


class Finding(NamedTuple):
    comparison: str
    outcome: str
    """What it found, in words. Empty if it had nothing to compare."""
    weight: float
    """In log-odds. Positive speaks for a match."""


class Explanation(NamedTuple):
    probability: float
    start: float
    """The log-odds before any comparison. With the findings' weights they add up to those of the probability."""
    findings: list[Finding]
    """The weightiest first."""


class ScoredPair(NamedTuple):
    product: Explanation
    model: Explanation


def seen_offers(scoring: Scoring) -> Iterator[SeenOffer]:
    table, telling = scoring.corpus.table, iter(scoring.corpus.telling.tolist())
    products, models = scoring.context.products, scoring.context.models
    columns = products.numbers.tolist(), table.scopes.tolist(), table.offers, _partners(products), _partners(models)
    for number, scope, offer, own, of_model, claims in zip(*columns, products.claims.tolist(), strict=True):
        yield SeenOffer(
            number, scope, offer, list(islice(telling, len(offer.words))), own, of_model, claims[: len(own)]
        )


def corpus_of(matcher: Matcher, offers: Sequence[SeenOffer]) -> Corpus:
    table = OfferTable([offer.description for offer in offers])
    table.scopes = np.array([offer.scope for offer in offers], np.int64)
    return Corpus(table, matcher.statistics, np.fromiter(chain.from_iterable(o.telling for o in offers), float))


def context_around(matcher: Matcher, offers: Sequence[SeenOffer]) -> Context:
    def neighbours(rows: list[list[Partner]]) -> Neighbours:
        filled = chain.from_iterable(row + [(-1, 0, -np.inf)] * (NEIGHBOURS - len(row)) for row in rows)
        partners, sites, odds = (
            np.fromiter(chain.from_iterable(filled), float).reshape(-1, NEIGHBOURS, 3).transpose(2, 0, 1)
        )
        return Neighbours(numbers, partners.astype(np.int32), sites.astype(np.int32), *[odds.astype(np.float32)] * 2)

    numbers = np.array([offer.number for offer in offers], np.int64)
    products = neighbours([offer.products for offer in offers])
    claims = products.odds.copy()
    for row, offer in zip(claims, offers, strict=True):
        row[: len(offer.claims)] = offer.claims
    return Context(matcher.lessons, replace(products, claims=claims), neighbours([offer.models for offer in offers]))


def score_pair(matcher: Matcher, one: SeenOffer, other: SeenOffer) -> ScoredPair:
    offers, model = sorted((one, other), key=lambda offer: offer.number), matcher.model
    corpus, pair = corpus_of(matcher, offers), (np.array([0]), np.array([1]))
    found = compare_directly(corpus, *pair, model, keep_all=True)
    measured = compare_in_context(corpus, found, context_around(matcher, offers))
    if not compare_directly(corpus, *pair, model).is_open[0]:
        return explain(matcher, model.first_pass, measured, 0, np.array([found.product[0], found.model[0]]))
    forest = deciding_forest(model, scopes_of(corpus, found)[0], measured, 0)
    return explain(matcher, forest, measured, 0, final_odds(corpus, found, measured, model)[:, 0])


def explain(matcher: Matcher, forest: Forest, measured: Measurements, pair: int, odds: Floats) -> ScoredPair:
    """`odds` are the pair's at the two levels, which `forest` and the ceilings gave it."""
    own = {name: measured[name][pair : pair + 1] for name in forest.signals}
    ceilings = [ceiling for ceiling, holds in reached(matcher.model.ceilings, own) if holds[0]]
    outcomes = {found.name: _outcome(found.signals, measured, pair) for found in (*DIRECT, *IN_CONTEXT)}

    def at(level: Level, final: float) -> Explanation:
        weights: dict[str, float] = defaultdict(float)
        for signal, weight in forest.contributions(measured, pair, level):
            weights[_COMPARISON_OF.get(signal, "")] += weight
        rest = final - sum(weights.values())
        if ceilings and rest < 0:
            lowest = min(ceilings, key=lambda ceiling: getattr(ceiling, level))
            weights[_COMPARISON_OF[lowest.signal]] += rest
        elif is_copy(measured)[pair] and rest > 0:
            weights[COPY.name] += rest
        else:  # The other level has set this one, as a product lies in one model.
            weights[""] += rest
        if forest is matcher.model.same_barcode:
            weights[BARCODE.name] = weights.pop("")
        start = weights.pop("", 0.0)
        findings = [Finding(name, outcomes[name], weight) for name, weight in weights.items()]
        return Explanation(float(expit(final)), start, sorted(findings, key=lambda found: -abs(found.weight)))

    return ScoredPair(*map(at, LEVELS, odds.tolist()))


def _outcome(signals: Sequence[Signal], measured: Measurements, pair: int) -> str:
    """The first outcome, or else the first number."""
    known = [(signal, int(measured[signal.name][pair])) for signal in signals if measured[signal.name][pair] != MISSING]
    for signal, value in sorted(known, key=lambda found: not isinstance(found[0], Outcomes)):
        if isinstance(signal, Outcomes):
            return signal.labels[value - 1]
        return f"{signal.name}: {signal.decode(value):.2g}"
    return ""


def _partners(near: Neighbours) -> Iterator[list[Partner]]:
    is_filled = near.partners >= 0
    entries = zip(*(column[is_filled].tolist() for column in (near.partners, near.sites, near.odds)), strict=True)
    return (list(islice(entries, count)) for count in is_filled.sum(axis=1).tolist())
