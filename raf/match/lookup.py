"""Scoring new offers against some of a finished job's, in the job's two passes.

Many are scored at once, since most of the cost is fixed. None is another's partner or rival.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import exp, log1p
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from raf.match.comparisons.comparison import measure
from raf.match.comparisons.context import InContext
from raf.match.description import Description
from raf.match.lessons import CONFIDENT, NEIGHBOURS, Rate
from raf.match.matcher import Matcher
from raf.match.pairs import Pairs
from raf.match.passes import DIRECT, IN_CONTEXT
from raf.match.scoring import FirstPass, deciding_forest, final_odds, scopes_of, weigh_directly
from raf.match.sets import hashes_of
from raf.match.signals import rows_of
from raf.match.single_pairs import Partner, ScoredPair, SeenOffer, context_around, corpus_of, explain

NEW = 2**31 - 1
"""The number of a new offer, which no offer of a job has."""

SURE = 10.0
"""Higher log-odds make no stronger a claim."""

JUDGED_ALONE = 100
"""Of up to so many records, as in any request to the server, each gets the answer that it would get alone."""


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


class NewSites:
    """How much of each new site's range the collection has, by the first pass of its offers in a long feed."""

    def __init__(self) -> None:
        self._offers, self._matched = Counter[str](), Counter[str]()

    def add(self, site: str, has_partner: bool) -> None:
        self._offers[site] += 1
        self._matched[site] += has_partner

    def rate(self, records: int) -> Rate:
        """After so many records, of which one may have many offers."""
        sites = [site for site, count in self._offers.items() if min(count, records) > JUDGED_ALONE]
        offers, matched = (np.array([own[site] for site in sites], float) for own in (self._offers, self._matched))
        return Rate.of([(hashes_of(sites), matched)], [(hashes_of(sites), offers - matched)])


class FirstScores:
    def __init__(self, matcher: Matcher, questions: Sequence[Question]) -> None:
        self.matcher, self.questions = matcher, questions
        counts = [len(question.candidates) for question in questions]
        self.spans = [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]
        self.seen, self.new = [offer for q in questions for offer in q.candidates], list(map(_as_seen, questions))
        first, second = np.arange(len(self.seen)), len(self.seen) + np.repeat(np.arange(len(questions)), counts)
        self.pairs = Pairs(corpus_of(matcher, [*self.seen, *self.new]), first, second)
        """Both passes share what it works out."""
        self.found = weigh_directly(first, second, measure(DIRECT, self.pairs), matcher.model)

    def has_partner(self, question: int) -> bool:
        return bool(expit(self.found.model[self.spans[question]].max()) >= CONFIDENT)


class Scores:
    def __init__(self, first: FirstScores, new_sites: Rate) -> None:
        self._matcher, self._questions, self._spans = first.matcher, first.questions, first.spans
        self._found, corpus = first.found, first.pairs.corpus
        seen, new, sites = list(first.seen), list(first.new), corpus.table.site_hashes.tolist()
        for at, (question, span) in enumerate(zip(self._questions, self._spans, strict=True)):
            own = list(_open_pairs(self._found, span))
            new[at], seen[span] = _acquainted(new[at], sites[len(seen) + at], question, sites[span], own)
        context, found = context_around(self._matcher, [*seen, *new]), self._found
        in_context = InContext(first.pairs, found.product, found.model, context, new_sites)
        self._measured = {**found.measured, **rows_of(measure(IN_CONTEXT, in_context), found.is_open)}
        self._scopes = scopes_of(corpus, found).tolist()
        self._odds = final_odds(corpus, found, self._measured, self._matcher.model)

    def of(self, question: int) -> list[Scored]:
        numbers = (candidate.number for candidate in self._questions[question].candidates)
        return list(map(Scored, numbers, *expit(self._odds[:, self._spans[question]]).tolist()))

    def explain(self, question: int, candidate: int) -> ScoredPair | None:
        """None for a pair that was too unlikely for a second pass."""
        numbers = [offer.number for offer in self._questions[question].candidates]
        place, model = self._spans[question].start + numbers.index(candidate), self._matcher.model
        if not self._found.is_open[place]:
            return None
        row = int(self._found.is_open[:place].sum())
        forest = deciding_forest(model, self._scopes[place], self._measured, row)
        return explain(self._matcher, forest, self._measured, row, self._odds[:, place])


def as_stranger(offer: SeenOffer, host: SeenOffer) -> SeenOffer:
    """An offer of another partition. Its number, partners and community mean nothing in that of its `host`."""
    return SeenOffer(NEW, host.scope, offer.description, offer.telling, [], [])


def _as_seen(question: Question) -> SeenOffer:
    """In the community of its nearest candidate. A word that tells a candidate from its siblings would tell it too."""
    offer = question.offer
    telling: defaultdict[str, float] = defaultdict(float)
    for other in question.candidates:
        for word, cosine in zip(other.description.words, other.telling, strict=True):
            telling[word] = max(telling[word], cosine)
    return SeenOffer(NEW, question.candidates[0].scope, offer, [telling[word] for word in offer.words], [], [])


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
