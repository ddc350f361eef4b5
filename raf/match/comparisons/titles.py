"""Comparisons of the titles' words."""

from collections.abc import Iterator

import numpy as np

from raf.arrays import Floats, Mask, pair_products
from raf.match.comparisons.comparison import Comparison
from raf.match.comparisons.fields import price_gap
from raf.match.comparisons.identifiers import shares_part_number
from raf.match.comparisons.variants import is_bundle
from raf.match.corpus import AMOUNT, CODE, COLOUR, LETTERS, NUMBER
from raf.match.pairs import Pairs, Side, first_true, lower_and_higher
from raf.match.sets import Members, within
from raf.match.signals import Outcomes, Scale
from raf.match.words import latin
from raf.values.words import ACCESSORY_WORDS, EDITIONS, TARGET_MARKS

FEW_WORDS = 3
"""Titles that differ in no more words were written alike, so what differs was meant to."""

SPECIFIC_WORD = 0.88
"""About what a word has that a shop uses for one or two of its offers."""

LONG_CODE = 9

FAR_CHEAPER = 1.0
"""The logarithm of a ratio of prices."""

_EDITIONS = frozenset(map(latin, EDITIONS))
_ACCESSORY_WORDS = frozenset(latin(word).strip() for word in ACCESSORY_WORDS)
_TARGET_MARKS = frozenset(latin(word).strip() for word in TARGET_MARKS)


def _likeness(pairs: Pairs) -> list[Floats]:
    corpus = pairs.corpus
    weights = corpus.specificity**2

    def weight(members: Members) -> Floats:
        return members.sum(weights[members.entries])

    totals = [np.maximum(corpus.title_weights[side.offers], 1e-9) for side in pairs.sides]
    repeated = [weight(side.shared) + weight(side.alike) for side in pairs.sides]
    found = [own + weight(side.in_fields) for own, side in zip(repeated, pairs.sides, strict=True)]
    signals = (
        pairs.cosine,
        pair_products(corpus.ngram_vectors, pairs.first, pairs.second),
        *lower_and_higher(own / total for own, total in zip(found, totals, strict=True)),
        lower_and_higher(side.shared.sum(weights[side.shared.entries] ** 2) for side in pairs.sides)[1],
        lower_and_higher(side.shared.max(corpus.specificity[side.shared.entries]) for side in pairs.sides)[1],
    )
    return list(map(pairs.if_titled, signals))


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
    ),
    _likeness,
)


def _missing(pairs: Pairs, kind: int) -> Iterator[Members]:
    return (side.missing.where(pairs.corpus.kinds[side.missing.entries] == kind) for side in pairs.sides)


def _own_word_count(pairs: Pairs) -> tuple[Floats, Floats]:
    return lower_and_higher(own.count() for own in _missing(pairs, LETTERS))


def _other_words(pairs: Pairs) -> list[Floats]:
    specificity, words = pairs.corpus.specificity, list(_missing(pairs, LETTERS))
    rarest = lower_and_higher(own.max(specificity[own.entries]) for own in words)
    fewer, more = lower_and_higher(own.count() for own in words)
    is_swap = (fewer == 1) & (more == 1)
    among = [
        own.max(_is_among_shared(side, own) * specificity[own.entries])
        for side, own in zip(pairs.sides, words, strict=True)
    ]
    known = [own.where(_is_on_other_site(pairs, side, own)) for side, own in zip(pairs.sides, words, strict=True)]
    signals = (
        *rarest,
        *lower_and_higher(among),
        *lower_and_higher(own.max(specificity[own.entries]) for own in known),
        fewer,
        more,
        np.where(is_swap, rarest[0], np.nan),
    )
    return list(map(pairs.if_titled, signals))


def _is_on_other_site(pairs: Pairs, side: Side, words: Members) -> Mask:
    """A shop that uses a word elsewhere could have used it here."""
    keys = within(pairs.table.site_hashes[side.others[words.pairs]], pairs.table.words.hashes[words.entries])
    return pairs.corpus.statistics.words.by_site[keys] > 0


def _is_among_shared(side: Side, words: Members) -> Floats:
    """Shops add their own words at a title's ends. A word between two shared ones is more often a part of the name."""
    last = side.shared.max(side.shared.entries.astype(float), -1)
    first = -side.shared.max(-side.shared.entries.astype(float), -np.inf)
    return np.asarray((first[words.pairs] < words.entries) & (words.entries < last[words.pairs]), float)


OTHER_WORDS = Comparison(
    "other words",
    (
        Scale("rarest word that both titles have alone", direction=-1),
        Scale("rarest word that one title has alone", direction=-1),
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


def _name(pairs: Pairs) -> list[Floats]:
    """`Hazelnut` against `Caramel`, in titles that are otherwise one. A stated part number outweighs the wording."""
    corpus, words = pairs.corpus, list(_missing(pairs, LETTERS))
    _, more = _own_word_count(pairs)
    specific = lower_and_higher(own.max(corpus.specificity[own.entries]) for own in words)
    shared = pairs.sides[0].shared
    is_open = (more <= FEW_WORDS) & (shared.count() > 1) & ~shares_part_number(pairs)
    is_swap = is_open & (specific[0] >= SPECIFIC_WORD)
    code = shared.max(pairs.table.words.each(len)[shared.entries] * (corpus.kinds[shared.entries] == CODE))
    one, two = (own.count() > 0 for own in _missing(pairs, COLOUR))
    is_for_colour = (one != two) & (np.where(one, words[0].count(), words[1].count()) == 0)
    outcome = first_true(
        is_swap & (code >= LONG_CODE),
        is_swap & (code > 0),
        is_swap & (more == 1),
        is_swap,
        is_open & is_for_colour & (specific[1] >= SPECIFIC_WORD),
    )
    return [pairs.if_titled(outcome)]


_NAME_CONFLICTS = (
    "other words beside a long shared code",
    "other words beside a shared code",
    "one word is another",
    "a few words are others",
    "a word in place of a colour",
)
NAME = Comparison("name", (Outcomes("name", _NAME_CONFLICTS, _NAME_CONFLICTS),), _name)


def _sibling_words(pairs: Pairs) -> list[Floats]:
    corpus = pairs.corpus
    words = [side.missing.where(corpus.kinds[side.missing.entries] < AMOUNT) for side in pairs.sides]
    here = lower_and_higher(own.max(corpus.telling[own.entries]) for own in words)
    anywhere = lower_and_higher(own.max(corpus.telling_share[own.entries]) for own in words)
    shared = lower_and_higher(side.shared.max(corpus.telling[side.shared.entries]) for side in pairs.sides)
    return list(map(pairs.if_titled, (*here, *anywhere, shared[1])))


SIBLING_WORDS = Comparison(
    "sibling words",
    (
        Scale("each lacks what tells the other from a sibling", direction=-1),
        Scale("one lacks what tells the other from a sibling", direction=-1),
        Scale("each lacks a word that often tells siblings apart", direction=-1),
        Scale("one lacks a word that often tells siblings apart", direction=-1),
        Scale("both have what tells one from a sibling", direction=1),
    ),
    _sibling_words,
)


def _numbers(pairs: Pairs) -> list[Floats]:
    corpus, numbers = pairs.corpus, list(_missing(pairs, NUMBER))
    fewer, more = lower_and_higher(own.count() for own in numbers)
    shared = pairs.sides[0].shared.sum(corpus.kinds[pairs.sides[0].shared.entries] == NUMBER)
    shared += pairs.sides[1].shared.sum(corpus.kinds[pairs.sides[1].shared.entries] == NUMBER)
    among = sum(own.max(_is_among_shared(side, own)) for side, own in zip(pairs.sides, numbers, strict=True))
    outcome = first_true(among == 2, (fewer > 0) & (shared == 0), fewer > 0, among == 1, more > 0, shared > 0)
    return [pairs.if_titled(outcome)]


NUMBERS = Comparison(
    "numbers",
    (
        Outcomes(
            "numbers",
            (
                "each name has another number",
                "different numbers",
                "some numbers differ",
                "one name has a number more",
                "one title has a number more",
                "the same numbers",
            ),
            conflicts=("each name has another number",),
        ),
    ),
    _numbers,
)


def _has_alone(pairs: Pairs, is_listed: Floats) -> tuple[Floats, Floats]:
    alone = (side.missing.plus(side.in_fields) for side in pairs.sides)
    return lower_and_higher(own.max(is_listed[own.entries]) for own in alone)


def _is_edition(word: str) -> bool:
    return word in _EDITIONS


def _edition(pairs: Pairs) -> list[Floats]:
    both, one = _has_alone(pairs, pairs.table.words.each(_is_edition))
    return [pairs.if_titled(first_true(both > 0, (one > 0) & (_own_word_count(pairs)[1] <= FEW_WORDS), one > 0))]


_EDITION_CONFLICTS = "different editions", "one adds an edition to the name", "one names an edition"
EDITION = Comparison("edition", (Outcomes("edition", _EDITION_CONFLICTS, _EDITION_CONFLICTS),), _edition)


def _is_accessory_word(word: str) -> bool:
    return word in _ACCESSORY_WORDS


def _is_target_mark(word: str) -> bool:
    return word in _TARGET_MARKS


def _accessory(pairs: Pairs) -> list[Floats]:
    words, table = pairs.table.words, pairs.table
    is_listed = words.each(_is_accessory_word)
    is_accessory = np.bincount(words.offers, is_listed, len(table)) > 0
    has_extras = table.column(is_bundle) > 0
    only_one = is_accessory[pairs.first] != is_accessory[pairs.second]
    is_extra = has_extras[np.where(is_accessory[pairs.first], pairs.first, pairs.second)]
    is_mark = words.each(_is_target_mark)
    follows = [_follows_mark(side, is_mark) for side in pairs.sides]
    kinds = first_true(
        only_one & (price_gap(pairs) > FAR_CHEAPER),
        only_one & is_extra,
        only_one & (_own_word_count(pairs)[1] <= FEW_WORDS),
        only_one,
        _has_alone(pairs, is_listed)[0] > 0,
    )
    return [pairs.if_titled(kinds), pairs.if_titled(np.where(follows[0] != follows[1], 0, np.nan))]


def _follows_mark(side: Side, is_mark: Floats) -> Floats:
    """Whether most of the shared words come after a word such as `for`, which the other title lacks."""
    marks = side.missing.plus(side.in_fields)
    marks = marks.where(is_mark[marks.entries] > 0)
    start = -marks.max(-marks.entries.astype(float), -np.inf)
    return np.asarray(side.shared.sum(side.shared.entries > start[side.shared.pairs]) > side.shared.count() / 2, float)


ACCESSORY = Comparison(
    "accessory",
    (
        Outcomes(
            "accessory",
            (
                "one names an accessory, at a far other price",
                "one comes with an accessory",
                "one adds an accessory to the name",
                "one names an accessory",
                "different accessories",
            ),
            conflicts=("one names an accessory, at a far other price", "one adds an accessory to the name"),
        ),
        Outcomes("for", ("one is for the other",), ("one is for the other",)),
    ),
    _accessory,
)
