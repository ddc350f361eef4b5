"""Scoring new offers against some of a finished job's, in the job's two passes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import exp, log1p
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from raf.match.ceilings import is_tie
from raf.match.comparisons.comparison import measure
from raf.match.comparisons.context import InContext
from raf.match.corpus import Corpus
from raf.match.description import Description
from raf.match.lessons import NEIGHBOURS
from raf.match.matcher import Matcher
from raf.match.pairs import Pairs
from raf.match.passes import DIRECT, IN_CONTEXT
from raf.match.scoring import FirstPass, deciding_forest, final_odds, scopes_of, weigh_directly
from raf.match.signals import Measurements, rows_of
from raf.match.single_pairs import Partner, ScoredPair, SeenOffer, context_around, corpus_of, explain

NEW = 2**31 - 1
"""The number of a new offer, which no offer of a job has."""

SURE = 10.0
"""Higher log-odds make no stronger a claim."""


class Question(NamedTuple):
    offer: Description
    candidates: Sequence[SeenOffer]
    """At least one, the nearest first."""
    replaces: int | None = None
    """The job's offer of the same page, which is no rival of the new one."""


class Scored(NamedTuple):
    """The probabilities of one product and of one model."""

    candidate: int
    product: float
    model: float
    is_tie: bool
    """Whether they are low only because another offer of a shop fits as well."""


class Scores:
    """Of the pairs of each question with its candidates, in their order."""

    def __init__(
        self, matcher: Matcher, questions: Sequence[Question], corpus: Corpus, found: FirstPass, measured: Measurements
    ) -> None:
        self._matcher, self._questions, self._spans = matcher, questions, _spans(questions)
        self._found, self._measured, self._scopes = found, measured, scopes_of(corpus, found).tolist()
        self._odds = final_odds(corpus, found, measured, matcher.model)
        self._sites, self._ties = corpus.table.site_hashes, np.zeros(len(found.first), bool)
        self._ties[found.is_open] = is_tie(matcher.model.ceilings, measured)

    def of(self, question: int) -> list[Scored]:
        numbers = (candidate.number for candidate in self._questions[question].candidates)
        span = self._spans[question]
        return list(map(Scored, numbers, *expit(self._odds[:, span]).tolist(), self._ties[span].tolist()))

    def site_repeats(self) -> list[float]:
        """For each question, the share of its offers that the new offer's site lists twice."""
        sites = self._sites[self._found.second[[span.start for span in self._spans]]]
        return list(self._matcher.lessons.repeats(sites).tolist())

    def explain(self, question: int, candidate: int) -> ScoredPair | None:
        """None for a pair that was too unlikely for a second pass."""
        numbers = [offer.number for offer in self._questions[question].candidates]
        place, model = self._spans[question].start + numbers.index(candidate), self._matcher.model
        if not self._found.is_open[place]:
            return None
        row = int(self._found.is_open[:place].sum())
        forest = deciding_forest(model, self._scopes[place], self._measured, row)
        return explain(self._matcher, forest, self._measured, row, self._odds[:, place])


def score_alone(matcher: Matcher, questions: Sequence[Question]) -> Scores:
    """No new offer is another's partner or rival. Many are scored at once, since most of the cost is fixed."""
    seen, new = [offer for question in questions for offer in question.candidates], list(map(_as_seen, questions))
    first = np.arange(len(seen))
    second = len(seen) + np.repeat(np.arange(len(new)), [len(question.candidates) for question in questions])
    pairs = Pairs(corpus := corpus_of(matcher, [*seen, *new]), first, second)  # Both passes share what it works out.
    found = weigh_directly(first, second, measure(DIRECT, pairs), matcher.model)
    sites = corpus.table.site_hashes.tolist()
    for at, (question, span) in enumerate(zip(questions, _spans(questions), strict=True)):
        own = list(_open_pairs(found, span))
        new[at], seen[span] = _acquainted(new[at], sites[len(seen) + at], question, sites[span], own)
    in_context = InContext(pairs, found.product, found.model, context_around(matcher, [*seen, *new]))
    measured = {**found.measured, **rows_of(measure(IN_CONTEXT, in_context), found.is_open)}
    return Scores(matcher, questions, corpus, found, measured)


def _spans(questions: Sequence[Question]) -> list[slice]:
    counts = (len(question.candidates) for question in questions)
    return [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]


def as_stranger(offer: SeenOffer, host: SeenOffer) -> SeenOffer:
    """An offer of another partition. Its number, partners and community mean nothing in that of its `host`."""
    return SeenOffer(NEW, host.scope, offer.description, offer.telling, [], [])


def _as_seen(question: Question) -> SeenOffer:
    """A word that tells a candidate from its siblings would tell it too."""
    offer = question.offer
    telling: defaultdict[str, float] = defaultdict(float)
    for other in question.candidates:
        for word, cosine in zip(other.description.words, other.telling, strict=True):
            telling[word] = max(telling[word], cosine)
    return replace(SeenOffer.unseen(NEW, offer, question.candidates), telling=[telling[word] for word in offer.words])


def _open_pairs(found: FirstPass, span: slice) -> Iterator[tuple[int, float, float]]:
    """Each with the place of its candidate, and the first pass's log-odds at the two levels."""
    places = np.flatnonzero(found.is_open[span])
    return zip(places.tolist(), found.product[span][places].tolist(), found.model[span][places].tolist(), strict=True)


def _acquainted(
    new: SeenOffer, own_site: int, question: Question, sites: Sequence[int], pairs: Sequence[tuple[int, float, float]]
) -> tuple[SeenOffer, list[SeenOffer]]:
    """The new offer and its candidates, with each other among their partners."""
    seen = list(question.candidates)
    others = {at: _claimed(seen[at], question.replaces) for at, _, _ in pairs}
    claims = {at: odds - _choice(c for p, c in others[at] if p[1] == own_site) for at, odds, _ in pairs}
    for at, product, model in pairs:
        claim = product - _choice(c for other, c in claims.items() if other != at and sites[other] == sites[at])
        models = [partner for partner in seen[at].models if partner[0] != question.replaces]
        seen[at] = _with_partners(
            seen[at], [*others[at], ((NEW, own_site, product), claim)], [*models, (NEW, own_site, model)]
        )
    products = [((seen[at].number, sites[at], odds), claims[at]) for at, odds, _ in pairs]
    return _with_partners(new, products, [(seen[at].number, sites[at], odds) for at, _, odds in pairs]), seen


def _claimed(offer: SeenOffer, without: int | None) -> list[tuple[Partner, float]]:
    return [pair for pair in zip(offer.products, offer.claims, strict=True) if pair[0][0] != without]


def _choice(claims: Iterator[float]) -> float:
    """What an offer's other choices on a site take from its claim to one there."""
    return log1p(sum(exp(min(claim, SURE)) for claim in claims))


def _with_partners(offer: SeenOffer, products: list[tuple[Partner, float]], models: list[Partner]) -> SeenOffer:
    products = sorted(products, key=lambda pair: -pair[0][2])[:NEIGHBOURS]
    return replace(
        offer,
        products=[partner for partner, _ in products],
        claims=[claim for _, claim in products],
        models=sorted(models, key=lambda partner: -partner[2])[:NEIGHBOURS],
    )
