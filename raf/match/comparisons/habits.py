"""Comparisons that hold a pair against what is usual in its crawl: the words, fields and prices of its matches."""

import numpy as np

from raf.arrays import Floats
from raf.match.comparisons.comparison import Comparison
from raf.match.comparisons.context import InContext
from raf.match.comparisons.fields import price_gap
from raf.match.field_values import Sought, seek_values
from raf.match.lessons import PRICE_PAIRS, USUAL_PRICE_GAP, field_keys
from raf.match.pairs import lower_and_higher, only_if
from raf.match.signals import Scale

USUAL_AGREEMENT = 0.6
"""What is assumed of a word or a field that no confident pair has."""

ASSUMED_MATCHES, ASSUMED_OTHERS = 4, 2
"""Until more pairs than these say otherwise, a field is taken to tell nothing."""

TELLING = 1.1
"""A field tells something if matches share its value so many times as often as other pairs do."""


def _learnt_words(seen: InContext) -> list[Floats]:
    corpus, highest, totals = seen.pairs.corpus, [], []
    for side in seen.pairs.sides:
        keys = corpus.scoped_words[side.missing.entries]
        kept = seen.lessons.words.share(keys, USUAL_AGREEMENT, seen.own_vote[side.missing.pairs])
        highest.append(side.missing.max(kept))
        totals.append(side.missing.sum(-np.log1p(-kept)))
    return list(map(seen.pairs.if_titled, (*lower_and_higher(highest), *lower_and_higher(totals))))


LEARNT_WORDS = Comparison(
    "words that shops keep",
    (
        Scale("each lacks a word that matches keep", direction=-1),
        Scale("one lacks a word that matches keep", direction=-1),
        Scale("lower surprise at the words lacked", 0, 8, -1),
        Scale("higher surprise at the words lacked", 0, 16, -1),
    ),
    _learnt_words,
)


def _weights_of(seen: InContext, sought: Sought) -> tuple[Floats, Floats]:
    """What each value counts for or against, in log-odds, and how much more often matches share one of its field.

    These are Fellegi and Sunter's weights, from the rates among confident and among unlikely pairs.
    """
    matches, others, vote = seen.lessons.values, seen.lessons.chance_values, seen.own_vote[sought.fields.pairs]
    found = (matches.held[sought.keys] - vote * sought.is_found).clip(0)
    asked = found + (matches.failed[sought.keys] - vote * ~sought.is_found).clip(0)
    by_chance, not_by_chance = others.held[sought.keys], others.failed[sought.keys]
    u = (by_chance + ASSUMED_OTHERS * (found + 0.5) / (asked + 1)) / (by_chance + not_by_chance + ASSUMED_OTHERS)
    m = np.maximum(u, (found + ASSUMED_MATCHES * u) / (asked + ASSUMED_MATCHES))
    return np.log(np.where(sought.is_found, m / u, (1 - m) / (1 - u))), m / u


def _learnt_fields(seen: InContext) -> list[Floats]:
    same, different = seen.pairs.fields
    keys = field_keys(seen.pairs.corpus, different)
    kept = seen.lessons.fields.share(keys, USUAL_AGREEMENT, seen.own_vote[different.pairs])
    return [only_if(same.count() + different.count() > 0, different.max(kept)), *_learnt_values(seen)]


def _learnt_values(seen: InContext) -> list[Floats]:
    totals, sizes, worst, is_known = [], [], [], np.zeros(len(seen.pairs), bool)
    for sought in seek_values(seen.pairs):
        weights, ratios = _weights_of(seen, sought)
        totals.append(sought.fields.sum(weights))
        sizes.append(sought.fields.sum(np.abs(weights)))
        worst.append(sought.fields.max(-weights))
        is_known |= sought.fields.sum(ratios > TELLING) > 0
    total, size = np.mean(totals, axis=0), np.mean(sizes, axis=0)
    return [only_if(is_known, values) for values in (np.maximum(*worst), total, total / np.sqrt(1 + size))]


LEARNT_FIELDS = Comparison(
    "fields that shops agree on",
    (
        Scale("they differ in a field that matches agree in", direction=-1),
        Scale("one lacks a value that matches share", 0, 3, -1),
        Scale("weight of the values shared and lacked", -5, 5, 1),
        Scale("that weight, if the fields repeat each other", -2.5, 2.5, 1),
    ),
    _learnt_fields,
)


def _learnt_prices(seen: InContext) -> list[Floats]:
    gaps, scopes = seen.lessons.price_gaps, seen.pairs.table.scopes[seen.pairs.first]
    usual = (gaps.held[scopes] + PRICE_PAIRS * USUAL_PRICE_GAP) / (gaps.failed[scopes] + PRICE_PAIRS)
    return [price_gap(seen.pairs) / usual]


LEARNT_PRICES = Comparison(
    "usual price gap", (Scale("price gap over that of the crawl's matches", 0, 8, -1),), _learnt_prices
)
