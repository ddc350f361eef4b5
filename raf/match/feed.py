"""Scoring a long feed against a finished job's offers. As in a job, a shop's offers are each other's rivals."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from raf.match.candidates import Candidates
from raf.match.lessons import Lessons, learn_lessons
from raf.match.lookup import Question, Scores
from raf.match.matcher import Matcher
from raf.match.scoring import compare_directly, compare_in_context
from raf.match.search import search
from raf.match.sets import Tally, within
from raf.match.single_pairs import SeenOffer
from raf.match.statistics import WordCounts
from raf.match.table import OfferTable
from raf.match.update import corpus_with_new, partners_with_new


def score_together(matcher: Matcher, questions: Sequence[Question], first_number: int) -> Scores:
    """The job's offers have numbers below `first_number`."""
    old = sorted({offer.number: offer for q in questions for offer in q.candidates}.values(), key=lambda o: o.number)
    new = [SeenOffer.unseen(first_number + at, q.offer, q.candidates) for at, q in enumerate(questions)]
    offers, table = [*old, *new], (among_new := search([question.offer for question in questions])).table
    numbers = np.array([offer.number for offer in offers], np.int32)

    asked = np.searchsorted(numbers, [offer.number for question in questions for offer in question.candidates])
    asking = len(old) + np.repeat(np.arange(len(new)), [len(question.candidates) for question in questions])
    first, second = among_new.candidates
    is_one_site = table.sites[first] == table.sites[second]
    siblings = first[is_one_site] + len(old), second[is_one_site] + len(old)
    pairs = Candidates(*map(np.concatenate, zip((asked, asking), siblings, strict=True)))

    known = matcher.statistics.words
    statistics = replace(matcher.statistics, words=_with_new_sites(known, table))
    corpus = corpus_with_new(replace(matcher, statistics=statistics), offers, pairs)
    found = compare_directly(corpus, *pairs, matcher.model)
    lessons = _with_lessons(matcher.lessons, learn_lessons(corpus, *found.open_odds()), known.site_sizes)
    replaced = {question.replaces for question in questions if question.replaces is not None}
    matcher = replace(matcher, lessons=lessons)
    context = partners_with_new(matcher, offers, corpus, found, replaced)
    found = found.where(np.arange(len(pairs.first)) < len(asked))
    return Scores(matcher, questions, corpus, found, compare_in_context(corpus, found, context))


def _with_new_sites(known: WordCounts, new: OfferTable) -> WordCounts:
    is_new = known.site_sizes[new.site_hashes] == 0
    words = within(new.site_hashes[new.words.offers], new.words.hashes)[is_new[new.words.offers]]
    return replace(
        known,
        site_sizes=known.site_sizes.plus(Tally.of(new.site_hashes[is_new])),
        by_site=known.by_site.plus(Tally.of(words)),
    )


def _with_lessons(old: Lessons, new: Lessons, known_sites: Tally) -> Lessons:
    """What the job has counted of a site stays, since a feed of that site may hold the same offers again."""

    def of_new_sites(by_site: Tally) -> Tally:
        return Tally(by_site.keys, by_site.sums * (known_sites[by_site.keys] == 0))

    return Lessons(
        words=old.words.plus(new.words),
        fields=old.fields.plus(new.fields),
        values=old.values.plus(new.values),
        chance_values=old.chance_values.plus(new.chance_values),
        matched=old.matched.plus(of_new_sites(new.matched)),
        repeated=old.repeated.plus(of_new_sites(new.repeated)),
        price_gaps=old.price_gaps.plus(new.price_gaps),
    )
