"""Comparisons of the titles' words."""

import numpy as np

from raf.arrays import Floats, Mask
from raf.match.comparisons.comparison import Comparison
from raf.match.corpus import AMOUNT, CODE, LETTERS, NUMBER
from raf.match.pairs import Pairs, Side, first_true, lower_and_higher
from raf.match.sets import Members
from raf.match.siblings import swaps
from raf.match.signals import Outcomes, Scale

NUMBER_CODE = 6
"""A shared code of this length says more than a bare number that differs."""

NUMBERED_WORD = 4
"""A code of at most this length counts as a number: `R17`, `B6`, `12th`."""

ADDED_WORDS = 3
"""A title that only adds so many words to the other is still written alike."""

MOST_SWAPS = 100
"""Titles whose own words make more pairs than this are too unlike for one to stand in another's place."""


def _likeness(pairs: Pairs) -> list[Floats]:
    corpus = pairs.corpus
    weights = corpus.specificity**2

    def weight(members: Members) -> Floats:
        return members.sum(weights[members.entries])

    def most_specific(is_of_kind: Mask) -> Floats:
        shared = (side.shared.where(is_of_kind[side.shared.entries]) for side in pairs.sides)
        return lower_and_higher(own.max(corpus.specificity[own.entries]) for own in shared)[1]

    is_coincidence = _share_only_amounts(pairs)
    totals = [np.maximum(corpus.title_weights[side.offers], 1e-9) for side in pairs.sides]
    repeated = [weight(side.shared) + weight(side.alike) for side in pairs.sides]
    found = [own + weight(side.in_fields) for own, side in zip(repeated, pairs.sides, strict=True)]
    signals = (
        pairs.cosine,
        pairs.ngram_cosine,
        *lower_and_higher(own / total for own, total in zip(found, totals, strict=True)),
        lower_and_higher(side.shared.sum(weights[side.shared.entries] ** 2) for side in pairs.sides)[1],
        most_specific(corpus.kinds == LETTERS),
        most_specific((corpus.kinds == NUMBER) | (corpus.kinds == CODE)),
    )
    return [pairs.if_titled(values * ~is_coincidence) for values in signals]


def _share_only_amounts(pairs: Pairs) -> Mask:
    """Or colours. Mustard and tortillas are no more alike for both weighing `215g`."""
    one, two = (side.shared.plus(side.alike).plus(side.in_fields) for side in pairs.sides)
    found = one.plus(two)
    return np.asarray((found.count() > 0) & (found.sum(pairs.corpus.kinds[found.entries] < AMOUNT) == 0))


NGRAMS = Scale("n-grams in common", direction=1)

TITLE = Comparison(
    "title",
    (
        Scale("words in common", direction=1),
        NGRAMS,
        Scale("lower share of a title that the other offer has", direction=1),
        Scale("higher share of a title that the other offer has", direction=1),
        Scale("weight of the shared words", 0, 4, 1),
        Scale("most specific shared word", direction=1),
        Scale("most specific shared number or code", direction=1),
    ),
    _likeness,
)


def _other_words(pairs: Pairs) -> list[Floats]:
    specificity, words = pairs.corpus.specificity, pairs.missing(LETTERS)
    rarest = lower_and_higher(own.max(specificity[own.entries]) for own in words)
    fewer, more = lower_and_higher(own.count() for own in words)
    is_swap = (fewer == 1) & (more == 1)
    among = [
        own.max(_is_among_shared(side, own) * specificity[own.entries])
        for side, own in zip(pairs.sides, words, strict=True)
    ]
    known = [own.where(pairs.is_on_other_site(side, own)) for side, own in zip(pairs.sides, words, strict=True)]
    leading = [own.max(pairs.table.phrases[own.entries] == 0) for own in words]
    signals = (
        *rarest,
        np.add(*leading),
        *lower_and_higher(among),
        *lower_and_higher(own.max(specificity[own.entries]) for own in known),
        fewer,
        more,
        np.where(is_swap, rarest[0], np.nan),
    )
    return list(map(pairs.if_titled, signals))


def _is_among_shared(side: Side, words: Members) -> Floats:
    """Shops add their own words at a title's ends. A word between two shared ones is more often a part of the name."""
    last = side.shared.max(side.shared.entries, -1)
    first = side.shared.first()
    return np.asarray((first[words.pairs] < words.entries) & (words.entries < last[words.pairs]), float)


OTHER_WORDS = Comparison(
    "other words",
    (
        Scale("rarest word that both titles have alone", direction=-1),
        Scale("rarest word that one title has alone", direction=-1),
        Scale("titles that start with such a word", 0, 2, -1),
        Scale("such a word among the shared ones, in both", direction=-1),
        Scale("such a word among the shared ones, in one", direction=-1),
        Scale("such a word that the other site uses elsewhere, in both", direction=-1),
        Scale("such a word that the other site uses elsewhere, in one", direction=-1),
        Scale("fewest words that a title has alone", 0, 4),
        Scale("most words that a title has alone", 0, 8),
        Scale("one word in place of another", direction=-1),
    ),
    _other_words,
)


def _sibling_words(pairs: Pairs) -> list[Floats]:
    corpus = pairs.corpus
    words = [side.missing.where(corpus.kinds[side.missing.entries] < AMOUNT) for side in pairs.sides]
    here = lower_and_higher(own.max(corpus.telling[own.entries]) for own in words)
    anywhere = lower_and_higher(own.max(corpus.telling_share[own.entries]) for own in words)
    shared = lower_and_higher(side.shared.max(corpus.telling[side.shared.entries]) for side in pairs.sides)
    return list(map(pairs.if_titled, (*here, *anywhere, shared[1], _contrast(pairs))))


def _contrast(pairs: Pairs) -> Floats:
    """Words that are alike count too, since `salted` is a part of `unsalted`."""
    alone = (side.missing.plus(side.alike).plus(side.in_fields) for side in pairs.sides)
    one, two = (own.where(pairs.corpus.kinds[own.entries] == LETTERS) for own in alone)
    is_asked = one.count() * two.count() <= MOST_SWAPS
    swapped, keys = swaps(pairs.table.words, one.where(is_asked[one.pairs]), two)
    return np.log1p(swapped.max(pairs.corpus.statistics.contrasts[keys]))


SIBLING_WORDS = Comparison(
    "sibling words",
    (
        Scale("each lacks what tells the other from a sibling", direction=-1),
        Scale("one lacks what tells the other from a sibling", direction=-1),
        Scale("each lacks a word that often tells siblings apart", direction=-1),
        Scale("one lacks a word that often tells siblings apart", direction=-1),
        Scale("both have what tells one from a sibling", direction=1),
        Scale("a word in place of one that it tells siblings from", 0, 3, -1),
    ),
    _sibling_words,
)


def _longer_name(pairs: Pairs) -> list[Floats]:
    """`S7 edge` against `S7`. Many shops put a word of the name right there, while a description moves about."""
    corpus, words, statistics = pairs.corpus, pairs.table.words, pairs.corpus.statistics
    usual, specific = [], []
    for side in pairs.sides:
        own = side.missing.plus(side.in_fields)
        own = own.where((corpus.kinds[own.entries] < AMOUNT) & (pairs.table.phrases[own.entries] != 0))
        own = own.where(words.has(side.others[own.pairs], words.hashes[own.entries - 1]))
        before = corpus.specificity[own.entries - 1]
        sellers = np.maximum(1, statistics.words.specificity.sites[words.hashes[own.entries - 1]])
        usual.append(own.max(before * statistics.phrases[pairs.table.phrases[own.entries]] / (sellers + 1)))
        specific.append(own.max(before * corpus.specificity[own.entries]))
    return list(map(pairs.if_titled, (*lower_and_higher(usual), *lower_and_higher(specific))))


LONGER_NAME = Comparison(
    "longer name",
    (
        Scale("each goes on after a shared word as many shops do", 0, 0.75, -1),
        Scale("one goes on after a shared word as many shops do", 0, 0.75, -1),
        Scale("each goes on after a specific word with another", direction=-1),
        Scale("one goes on after a specific word with another", direction=-1),
    ),
    _longer_name,
)


def _is_numbered_word(word: str) -> bool:
    return len(word) <= NUMBERED_WORD


def _numbers(pairs: Pairs) -> list[Floats]:
    corpus, numbers = pairs.corpus, pairs.missing(NUMBER)
    fewer, more = lower_and_higher(own.count() for own in numbers)
    shared = pairs.sides[0].shared.sum(corpus.kinds[pairs.sides[0].shared.entries] == NUMBER)
    shared += pairs.sides[1].shared.sum(corpus.kinds[pairs.sides[1].shared.entries] == NUMBER)
    among = np.add(*(own.max(_is_among_shared(side, own)) for side, own in zip(pairs.sides, numbers, strict=True)))
    least, most = lower_and_higher(pairs.own_words)
    is_plain = ((most <= 1) | ((least == 0) & (most <= ADDED_WORDS))) & (pairs.longest_shared_code < NUMBER_CODE)
    is_short = pairs.table.words.each(_is_numbered_word)
    numbered = np.minimum(*(own.max(is_short[own.entries]) for own in pairs.missing(CODE)))
    differs = is_plain & ((fewer > 0) | (numbered > 0))
    outcome = first_true(differs, among == 2, (fewer > 0) & (shared == 0), fewer > 0, among == 1, more > 0, shared > 0)
    is_beside_code = (most == 0) & (pairs.longest_shared_code >= NUMBER_CODE) & ((fewer * more == 1) | (numbered > 0))
    return [pairs.if_titled(outcome), pairs.if_titled(first_true(is_beside_code))]


_BESIDE_CODE = ("under one code, the titles differ only in a number",)
"""Such as a shoe's size with no word before it."""

NUMBERS = Comparison(
    "numbers",
    (
        Outcomes(
            "numbers",
            (
                "the titles differ only in a number",
                "each name has another number",
                "different numbers",
                "some numbers differ",
                "one name has a number more",
                "one title has a number more",
                "the same numbers",
            ),
            conflicts=("the titles differ only in a number",),
        ),
        Outcomes("number beside a code", _BESIDE_CODE, _BESIDE_CODE, is_of_variants=True),
    ),
    _numbers,
)
