"""Comparisons of barcodes, part numbers, models' names and other codes, and of how specific each is."""

import re
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel

from raf.arrays import Floats, Indexes, Mask, ranks
from raf.match.comparisons.comparison import Comparison
from raf.match.corpus import LETTERS
from raf.match.description import Description
from raf.match.pairs import Pairs, first_true, lower_and_higher, only_if
from raf.match.sets import Members, Sets
from raf.match.signals import Measurements, Outcomes, Scale
from raf.match.statistics import UNRELATED, site_pairs

MOST_CODES = 3
"""Of each offer, that are set against the other's."""

SPECIFIC = 0.7
"""A code with less specificity stands on many offers of a site, so more sites with it say nothing."""

LONG_CODE = 8
"""From this length on a title's code is taken for the product's own."""

SERIES_SHARE = 0.25
"""A name is that of a series if more than this share of its offers have various longer codes."""

LIKE_FOR_UNLIKE = 5
"""Two sites word alike if, under one barcode, they have so many like titles for each unlike one."""

ALIKE = 0.6
"""Codes with this share of their characters in common are of one numbering."""

RELATIONS = (
    "the same but for a prefix",
    "the same but for a letter added",
    "the same but for letters added",
    "the same but for a suffix with digits",
    "the same but for the last letters",
    "the same digits",
    "alike",
    "unrelated",
)
"""Of two codes that are not equal, the nearest first."""

_EXTENDS, _UNRELATED = map(RELATIONS.index, ("the same but for a suffix with digits", "unrelated"))

_digits = re.compile(r"\d+").findall


@lru_cache(maxsize=1 << 18)
def relation(one: str, other: str) -> int:
    """An index of `RELATIONS`.

    >>> [RELATIONS[relation("dscw370b", other)] for other in ("w370b", "dscw370r", "dscw380b")]
    ['the same but for a prefix', 'the same but for the last letters', 'alike']
    """
    short, long = sorted((one, other), key=len)
    before, found, after = long.partition(short)
    if found and not (_splits_a_number(before, short) or _splits_a_number(short, after)):
        return 0 if not after else 3 if not after.isalpha() else 1 if len(after) == 1 else 2
    stems = sorted((code.rstrip("abcdefghijklmnopqrstuvwxyz") for code in (one, other)), key=len)
    if len(stems[0]) > 2 and stems[1].endswith(stems[0]):
        return 4
    if len("".join(digits := _digits(one))) > 2 and digits == _digits(other):
        return 5
    return 6 if Indel.normalized_similarity(one, other) >= ALIKE else 7


def _splits_a_number(start: str, end: str) -> bool:
    return start[-1:].isdigit() and end[:1].isdigit()


def _nearest_relation(sets: Sets, one: Members, two: Members) -> Floats:
    """Of all the pairings of one side's members with the other's. Missing where a side has none."""
    (first, rows), (second, columns) = _laid_out(sets, one), _laid_out(sets, two)
    pairs, row, column = np.nonzero(rows[:, :, None] & columns[:, None, :])
    pairings = map(relation, sets.texts[first[pairs, row]], sets.texts[second[pairs, column]])
    return -Members(pairs, pairs, one.size).max(-np.fromiter(pairings, float, len(pairs)), np.nan)


def _laid_out(sets: Sets, members: Members) -> tuple[Indexes, Mask]:
    """A row for each pair with the columns of its first few members, and which of the row's places are taken."""
    places, grid = ranks(members.pairs, members.entries), np.full((members.size, MOST_CODES), -1)
    kept = places < MOST_CODES
    grid[members.pairs[kept], places[kept]] = sets.columns[members.entries[kept]]
    return grid, grid >= 0


def _codes(pairs: Pairs) -> list[Floats]:
    codes, known = pairs.table.codes, pairs.corpus.statistics.codes
    (both, *alone), lengths = pairs.codes, codes.each(len)
    is_shared = both.count() > 0
    rival = _nearest_relation(codes, *alone)
    # A code that other sites print too is the maker's. Any other may be a shop's stock number.
    specificity = pairs.corpus.code_specificity
    public = [own.where(known.sites[codes.hashes[own.entries]] > 1) for own in alone]
    long = [own.where(pairs.table.is_title_code[own.entries] & (lengths[own.entries] >= LONG_CODE)) for own in public]
    are_rivals = (_nearest_relation(codes, *long) > RELATIONS.index("the same but for the last letters")) & (
        pairs.longest_shared_code < LONG_CODE
    )
    # The statistics have not counted an offer that is looked up.
    own_sites = 1 + (pairs.table.sites[pairs.first] != pairs.table.sites[pairs.second])
    sharing_sites = np.maximum(known.sites[codes.hashes[both.entries]], own_sites[both.pairs])
    return [
        first_true(are_rivals),
        -both.max(-pairs.corpus.statistics.series[codes.hashes[both.entries]], np.nan),
        only_if(is_shared, pairs.longest_shared_code),
        both.max(specificity[both.entries], np.nan),
        both.max(np.log2(sharing_sites) * (specificity[both.entries] > SPECIFIC), np.nan),
        only_if(is_shared, rival),
        only_if(~is_shared, rival),
        *lower_and_higher(own.max(specificity[own.entries] * (lengths[own.entries] > 3)) for own in public),
    ]


FURTHER_CODES = Outcomes("further codes", RELATIONS)
UNSHARED_CODES = Outcomes("codes, of which none is shared", RELATIONS)

CODES = Comparison(
    "codes",
    (
        Outcomes("long codes", ("each title has another",), ("each title has another",)),
        Scale("share of the titles with the shared code that have a longer one", direction=-1),
        Scale("length of the longest shared code", 3, 10, 1),
        Scale("most specific shared code", direction=1),
        Scale("logarithm of the sites with a specific shared code", 0, 3, 1),
        FURTHER_CODES,
        UNSHARED_CODES,
        Scale("each has a known code that the other lacks", direction=-1),
        Scale("one has a known code that the other lacks", direction=-1),
    ),
    _codes,
)


def _model(pairs: Pairs) -> list[Floats]:
    names, known = pairs.table.model_names, pairs.corpus.statistics.model_names
    (shared, one), (_, two) = names.overlaps(pairs.first, pairs.second)
    is_same, named = shared.count() > 0, one.count() + two.count()
    spread = lower_and_higher(own.max(known.sites[names.hashes[own.entries]]) for own in (one, two))
    is_series = shared.max(pairs.corpus.statistics.series_names[names.hashes[shared.entries]]) > SERIES_SHARE
    outcome = first_true(is_same & ~is_series, spread[0] > 1, named == 2, spread[1] > 1, named == 1, is_series)
    return [outcome, only_if(~is_series, shared.max(pairs.corpus.name_specificity[shared.entries], np.nan))]


MODEL_NAMES = Outcomes(
    "model name",
    (
        "the same",
        "different",
        "different, and one is known nowhere else",
        "one has none",
        "one has a rare one",
        "the same series",
    ),
)
MODEL_NAME = Comparison(
    "model name",
    (
        MODEL_NAMES,
        Scale("specificity of the shared name", direction=1),
    ),
    _model,
)


def _part_numbers(offer: Description) -> list[str]:
    return [number.lower() for number in offer.believed.part_numbers]


def shares_part_number(pairs: Pairs) -> Mask:
    return pairs.table.sets(_part_numbers).shared_count(pairs.first, pairs.second) > 0


def _part_number(pairs: Pairs) -> list[Floats]:
    numbers = pairs.table.sets(_part_numbers)
    (shared, one), (_, two) = numbers.overlaps(pairs.first, pairs.second)
    sides = (one, pairs.second), (two, pairs.first)
    quoted = sum(
        own.sum(pairs.table.codes.has(others[own.pairs], numbers.hashes[own.entries])) for own, others in sides
    )
    nearest = _nearest_relation(numbers, one, two)
    return [
        first_true(
            shared.count() > 0, np.asarray(quoted) > 0, nearest <= _EXTENDS, nearest < _UNRELATED, nearest == _UNRELATED
        )
    ]


PART_NUMBER = Comparison(
    "part number",
    (
        Outcomes(
            "part number",
            ("the same", "one's is among the other's codes", "one extends the other", "alike", "different"),
            ("alike",),
            is_of_variants=True,
        ),
    ),
    _part_number,
)


def _with_twins(offer: Description) -> tuple[str, ...]:
    return offer.believed.gtins + offer.believed.twin_gtins


def _barcode(pairs: Pairs) -> list[Floats]:
    """Two that some page prints together say nothing either way."""
    barcodes = pairs.table.barcodes
    have_both = (barcodes.sizes[pairs.first] > 0) & (barcodes.sizes[pairs.second] > 0)
    are_unrelated = pairs.table.sets(_with_twins).shared_count(pairs.first, pairs.second) == 0
    is_same = barcodes.shared_count(pairs.first, pairs.second) > 0
    is_believed = is_same & ~_is_on_other_goods(pairs) if is_same.any() else is_same
    return [first_true(is_believed, have_both & are_unrelated, is_same)]


def _is_on_other_goods(pairs: Pairs) -> Mask:
    """Titles with nothing in common may be in two languages, but not if each has words that the other site uses
    too, and the two sites word their other matches alike.
    """
    statistics, sites = pairs.corpus.statistics, site_pairs(pairs.table, pairs.first, pairs.second)
    like, unlike = statistics.like_wording[sites], statistics.unlike_wording[sites]
    is_unlike = (pairs.if_titled(np.maximum(pairs.cosine, pairs.ngram_cosine)) < UNRELATED) & (
        pairs.longest_shared_code == 0
    )
    for side, words in zip(pairs.sides, pairs.missing(LETTERS), strict=True):
        is_unlike &= words.max(pairs.is_on_other_site(side, words)) > 0
    return np.asarray(is_unlike & (like >= LIKE_FOR_UNLIKE * np.maximum(1, unlike)))


BARCODES = Outcomes("barcode", ("the same", "different", "the same, on other goods"))
BARCODE = Comparison("barcode", (BARCODES,), _barcode)


def shares_barcode(measured: Measurements) -> Mask:
    return BARCODES.is_any(measured, "the same")
