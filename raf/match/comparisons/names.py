"""Comparisons that ask whether titles which look alike name two things: a sibling, an edition, an accessory."""

from string import digits

import numpy as np

from raf.arrays import Floats, Mask
from raf.match.comparisons.comparison import Comparison
from raf.match.comparisons.fields import price_gap
from raf.match.comparisons.identifiers import shares_part_number
from raf.match.comparisons.variants import is_bundle
from raf.match.corpus import COLOUR, LETTERS
from raf.match.description import Description
from raf.match.pairs import Pairs, Side, first_true, lower_and_higher
from raf.match.sets import Members
from raf.match.signals import Outcomes
from raf.match.table import OfferTable
from raf.match.words import latin
from raf.values.words import ACCESSORY_WORDS, AUDIENCES, EDITIONS, OFFER_WORDS, RECIPES, TARGET_MARKS

FEW_WORDS = 3
"""Titles that differ in no more words were written alike, so what differs was meant to."""

PRODUCT_CODE = 9
"""A shared code of this length is no standard or series."""

LIKE_PRICE, FAR_CHEAPER = 0.25, 1.0
"""Logarithms of a ratio of prices."""

_EDITIONS = frozenset(map(latin, EDITIONS | RECIPES))
_ACCESSORY_WORDS = frozenset(latin(word).strip() for word in ACCESSORY_WORDS)
_OFFER_WORDS = frozenset(map(latin, OFFER_WORDS))
_TARGET_MARKS = frozenset(latin(word).strip() for word in TARGET_MARKS)


def _name(pairs: Pairs) -> list[Floats]:
    """`Hazelnut` against `Caramel`, in titles that are otherwise one. A stated part number outweighs the wording."""
    corpus, words = pairs.corpus, pairs.missing(LETTERS)
    fewer, more = lower_and_higher(pairs.own_words)
    both, one = lower_and_higher(own.max(corpus.is_rare[own.entries]) for own in words)
    shared, code = np.maximum(*(side.shared.count() for side in pairs.sides)), pairs.longest_shared_code
    is_open = (more <= FEW_WORDS) & ~_share_an_identifier(pairs)
    is_swap = is_open & (shared > 1) & (both > 0)
    has_colour, other_has_colour = (own.count() > 0 for own in pairs.missing(COLOUR))
    is_for_colour = (has_colour != other_has_colour) & (np.where(has_colour, words[0].count(), words[1].count()) == 0)
    precede = [_precedes_code(pairs, side, own) for side, own in zip(pairs.sides, words, strict=True)]
    outcome = first_true(
        is_swap & (code > 0) & precede[0] & precede[1],
        is_swap & (code > 0),
        is_swap & (more == 1),
        is_swap,
        is_open & (one > 0) & (fewer == 0) & (shared == 1) & (code == 0),
    )
    return [
        pairs.if_titled(outcome),
        pairs.if_titled(first_true(is_open & (one > 0) & is_for_colour)),
    ]


def _precedes_code(pairs: Pairs, side: Side, words: Members) -> Mask:
    """A code that names a product follows its brand. One that follows a name is a standard: `Edge 5W-30`."""
    codes = side.shared.where(pairs.corpus.kinds[side.shared.entries] != LETTERS)
    return words.first() < codes.first()


def _share_an_identifier(pairs: Pairs) -> Mask:
    shared = pairs.codes[0]
    is_number = shared.max(pairs.table.codes.each(str.isdigit)[shared.entries]) > 0
    return shares_part_number(pairs) | (pairs.longest_shared_code >= PRODUCT_CODE) | is_number


_NAME_CONFLICTS = (
    "other words before a shared code",
    "other words beside a shared code",
    "one word is another",
    "a few words are others",
    "one goes on after the only shared word",
)
_COLOUR = ("a word in place of a colour",)
NAME = Comparison(
    "name",
    (
        Outcomes("name", _NAME_CONFLICTS, _NAME_CONFLICTS),
        Outcomes("unknown colour", _COLOUR, _COLOUR, is_of_variants=True),
    ),
    _name,
)


def _has_alone(pairs: Pairs, is_listed: Floats) -> tuple[Floats, Floats]:
    alone = (side.missing.plus(side.in_fields) for side in pairs.sides)
    return lower_and_higher(own.max(is_listed[own.entries]) for own in alone)


def _is_edition(word: str) -> bool:
    """Also after a number: `304XL`."""
    return word.lstrip(digits) in _EDITIONS


def _is_audience(word: str) -> bool:
    return word.upper() in AUDIENCES


def _edition(pairs: Pairs) -> list[Floats]:
    both, one = _has_alone(pairs, pairs.table.words.each(_is_edition))
    both = np.maximum(both, _has_alone(pairs, pairs.table.words.each(_is_audience))[0])
    both, one = both * ~shares_part_number(pairs), one * ~_share_an_identifier(pairs)
    is_added = (one > 0) & (lower_and_higher(pairs.own_words)[1] <= FEW_WORDS)
    return [pairs.if_titled(first_true(both > 0, is_added, one > 0))]


_EDITION_CONFLICTS = "different editions", "one adds an edition to the name"
EDITION = Comparison(
    "edition", (Outcomes("edition", (*_EDITION_CONFLICTS, "one names an edition"), _EDITION_CONFLICTS),), _edition
)


def _is_accessory_word(word: str) -> bool:
    return word in _ACCESSORY_WORDS


def _is_offer_word(word: str) -> bool:
    """After `prices`, a `for` introduces the product itself."""
    return word in _OFFER_WORDS


def _is_target_mark(word: str) -> bool:
    return word in _TARGET_MARKS


def _has_any(table: OfferTable, is_listed: Floats) -> Mask:
    """For each offer, whether its title has such a word."""
    return np.bincount(table.words.offers, is_listed, len(table)) > 0


def _accessory(pairs: Pairs) -> list[Floats]:
    """`For` may also name a purpose. An accessory seldom costs what the thing itself does."""
    is_for = _is_for_the_other(pairs)
    target = first_true(is_for & (price_gap(pairs) < LIKE_PRICE), is_for)
    return [pairs.if_titled(_accessory_words(pairs)), pairs.if_titled(target)]


def _accessory_words(pairs: Pairs) -> Floats:
    words, table = pairs.table.words, pairs.table
    is_listed = words.each(_is_accessory_word)
    is_accessory = _has_any(table, is_listed)
    only_one = is_accessory[pairs.first] != is_accessory[pairs.second]
    is_extra = table.column(is_bundle)[np.where(is_accessory[pairs.first], pairs.first, pairs.second)] > 0
    own, others = np.where(is_accessory[pairs.first], pairs.own_words, pairs.own_words[::-1])
    both, one = _has_alone(pairs, is_listed)
    is_added = (own <= FEW_WORDS) & (others <= 1) & (one > 0)
    return first_true(
        only_one & (price_gap(pairs) > FAR_CHEAPER),
        only_one & is_extra,
        only_one & is_added & ~_share_an_identifier(pairs),
        only_one,
        both > 0,
    )


def _is_for_the_other(pairs: Pairs) -> Mask:
    """As `Lid for Brevik KT-200` is, with no need to know what a lid is. After `Case for`, the rest may differ."""
    words, table = pairs.table.words, pairs.table
    follows_offer_word = np.roll(words.each(_is_offer_word), 1) * (np.diff(words.offers, prepend=-1) == 0)
    is_mark = words.each(_is_target_mark) * (1 - follows_offer_word)
    ends_in_mark = table.column(_ends_in_mark) > 0
    has_mark = _has_any(table, is_mark) | ends_in_mark
    is_listed = words.each(_is_accessory_word)
    is_accessory = _has_any(table, is_listed)

    def starts_as_accessory(side: Side) -> Mask:
        named, marks = (side.missing.where(kind[side.missing.entries] > 0).first() for kind in (is_listed, is_mark))
        return np.asarray((named < marks) & (marks < side.shared.first()) & ~is_accessory[side.others])

    one, two = (
        starts_as_accessory(side)
        | (~has_mark[side.others] & (theirs <= 1) & (_follows_mark(side, is_mark) | ends_in_mark[side.offers]))
        for side, theirs in zip(pairs.sides, pairs.own_words[::-1], strict=True)
    )
    return np.asarray((one | two) & ~shares_part_number(pairs))


def _ends_in_mark(offer: Description) -> bool:
    return offer.has_trailing_mark


def _follows_mark(side: Side, is_mark: Floats) -> Mask:
    """Whether the shared words come right after a word such as `for`, but for one, which may be the brand.

    More words in between name a purpose: `Liquid for washing dishes Fairy Lemon`. An accessory also names itself.
    """
    own = side.missing.plus(side.in_fields)
    marks = own.where(is_mark[own.entries] > 0)
    start = marks.first()
    after = side.shared.sum(side.shared.entries > start[side.shared.pairs])
    target = side.shared.where(side.shared.entries > start[side.shared.pairs]).first()
    missing = side.missing
    between = missing.sum((missing.entries > start[missing.pairs]) & (missing.entries < target[missing.pairs]))
    is_named = own.count() - marks.count() > between
    return np.asarray((after > 1) & (side.shared.count() - after <= 1) & (between <= 1) & is_named)


_FOR_CONFLICTS = "one is for the other, at a like price", "one is for the other"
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
        Outcomes("for", _FOR_CONFLICTS, _FOR_CONFLICTS),
    ),
    _accessory,
)
