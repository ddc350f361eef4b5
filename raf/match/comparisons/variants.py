"""Comparisons of what sets the variants of a model apart: amount, pack count, colour and size."""

from collections.abc import Iterable

import numpy as np

from raf.arrays import Floats, Indexes, Mask
from raf.match.comparisons.comparison import Comparison
from raf.match.comparisons.fields import price_gap
from raf.match.comparisons.identifiers import LONG_CODE
from raf.match.description import Description
from raf.match.pairs import Pairs, first_true, only_if
from raf.match.sets import hashes_of
from raf.match.signals import Outcomes, Scale

ROUNDING = 0.03
"""Amounts are the same if they differ by less than this share, as after a change of units."""

LEAST_BARE_COUNT = 10

SAME_PRICE = 0.45
"""The logarithm of a ratio of prices below which one offer is hardly two of the other."""


def _are_same(one: Floats, two: Floats) -> Mask:
    return np.asarray(np.abs(one - two) <= ROUNDING * np.maximum(one, two))


def _net_amount(offer: Description) -> float | None:
    return offer.net_quantity.amount if offer.net_quantity else None


def _pack_count(offer: Description) -> int:
    return offer.pack_count or 1


def _totals_agree(pairs: Pairs) -> Mask:
    """One shop gives a pack as `6 x 1.5 l`, and another as `9 l`."""
    (one, two), (count, other_count) = pairs.column(_net_amount), pairs.column(_pack_count)
    return _are_same(one * count, two) | _are_same(one, two * other_count)


def _net_quantity(pairs: Pairs) -> list[Floats]:
    """Grams count as millilitres, since shops mix them."""
    one, two = pairs.column(_net_amount)
    is_same = _are_same(one, two) | _totals_agree(pairs)
    is_near = np.abs(one - two) <= 4 * ROUNDING * np.maximum(one, two)
    amounts = pairs.table.amounts[0]
    is_named = _are_same(one[:, None], amounts[pairs.second]) | _are_same(two[:, None], amounts[pairs.first])
    is_named = is_named.any(axis=1) & (pairs.longest_shared_code >= LONG_CODE)
    have_both = ~np.isnan(one + two)
    return [first_true(is_same, is_near | (have_both & is_named), have_both, np.isnan(one) != np.isnan(two))]


NET_QUANTITY = Comparison(
    "net quantity",
    (Outcomes("net quantity", ("the same", "nearly the same", "different", "only one gives it"), ("different",)),),
    _net_quantity,
)


def _pack(pairs: Pairs) -> list[Floats]:
    (one, two), (amount, other_amount) = pairs.column(_pack_count), pairs.column(_net_amount)
    is_total = _totals_agree(pairs) & ~_are_same(amount, other_amount)
    fewer, more = np.minimum(one, two), np.maximum(one, two)
    only_one, gap = (fewer == 1) & (more > 1), price_gap(pairs)
    outcome = first_true(
        (fewer == more) & (more > 1),
        _names_count(pairs, only_one, np.where(one > two, pairs.second, pairs.first), more),
        is_total,
        (fewer > 1) & (fewer < more),
        only_one & (gap < SAME_PRICE),
        only_one & (gap >= SAME_PRICE),
        only_one & _are_same(amount, other_amount),
        only_one,
    )
    return [outcome]


def _names_count(pairs: Pairs, is_asked: Mask, singles: Indexes, counts: Floats) -> Mask:
    """As `33 washes` does of `33 pcs`. A small number is more often something else."""
    is_asked = is_asked & (counts >= LEAST_BARE_COUNT)
    numbers = hashes_of(f"{count:.0f}" for count in counts[is_asked])
    is_asked[is_asked] = pairs.table.words.has(singles[is_asked], numbers)
    return is_asked


PACK_COUNT = Comparison(
    "pack count",
    (
        Outcomes(
            "pack count",
            (
                "the same",
                "the other title has the number too",
                "one gives the pack's total",
                "different",
                "only one gives it, at a like price",
                "only one is a pack, at another price",
                "one is a pack of the other's amount",
                "only one is a pack",
            ),
            conflicts=(
                "different",
                "only one is a pack, at another price",
                "one is a pack of the other's amount",
                "only one is a pack",
            ),
        ),
    ),
    _pack,
)


def _unit_kinds(names: list[str]) -> list[list[int]]:
    return [[number for number, name in enumerate(names) if name in kind] for kind in (("B",), ("g", "ml"), ("mm",))]


def _amounts(pairs: Pairs) -> list[Floats]:
    """Two titles conflict in a unit if each has an amount of it that the other lacks."""
    amounts, units, names = pairs.table.amounts
    one, two = amounts[pairs.first][:, :, None], amounts[pairs.second][:, None, :]
    unit = units[pairs.first][:, :, None]
    is_comparable = (unit == units[pairs.second][:, None, :]) & (unit > 0)
    is_equal = is_comparable & _are_same(one, two)
    is_left = ~is_equal.any(axis=2, keepdims=True) & ~is_equal.any(axis=1, keepdims=True)
    conflicts = is_comparable & is_left
    is_far = conflicts & (np.abs(one - two) > 3 * ROUNDING * np.maximum(one, two))
    kinds = [(is_far & np.isin(unit, numbers)).any(axis=(1, 2)) for numbers in _unit_kinds(names)]
    has_conflict = conflicts.any(axis=(1, 2))
    agreeing = is_equal.any(axis=2).sum(axis=1)
    is_one_sided = (units[pairs.first, 0] > 0) != (units[pairs.second, 0] > 0)
    counts = [(units[offers] > 0).sum(axis=1) for offers in (pairs.first, pairs.second)]
    is_only_difference = (counts[0] == counts[1]) & (agreeing == counts[0] - 1)
    # Under one code and in other words, two lengths may be a height and a width.
    is_reworded = (pairs.longest_shared_code >= LONG_CODE) & (np.minimum(*pairs.own_words) > 0)
    is_only_difference &= ~(kinds[-1] & is_reworded)
    return [
        first_true(*kinds, is_far.any(axis=(1, 2)), has_conflict),
        first_true(is_far.any(axis=(1, 2)) & is_only_difference & ((agreeing > 0) | ~_totals_agree(pairs))),
        only_if(is_comparable.any(axis=(1, 2)), agreeing),
        only_if(is_one_sided, np.zeros(len(pairs))),
    ]


AMOUNTS = Comparison(
    "amounts",
    (
        Outcomes(
            "unit of an amount that conflicts",
            (
                "another capacity",
                "another mass or volume",
                "another length",
                "another amount",
                "a slightly other amount",
            ),
            ("another capacity",),
        ),
        Outcomes(
            "only amount",
            ("the titles differ in one amount",),
            ("the titles differ in one amount",),
        ),
        Scale("amounts that agree", 0, 3, 1),
        Outcomes("amounts", ("only one gives any",)),
    ),
    _amounts,
)


def _colours(offer: Description) -> Iterable[str]:
    return offer.colours


def _is_steel(offer: Description) -> bool:
    return "steel" in offer.colours


def _is_metallic(offer: Description) -> bool:
    """What some shops call steel."""
    return "silver" in offer.colours or "grey" in offer.colours


def _colour(pairs: Pairs) -> list[Floats]:
    colours = pairs.table.sets(_colours)
    one, two = colours.sizes[pairs.first], colours.sizes[pairs.second]
    shared, fewer, more = colours.shared_count(pairs.first, pairs.second), np.minimum(one, two), np.maximum(one, two)
    (steel, other_steel), (metallic, other_metallic) = pairs.column(_is_steel), pairs.column(_is_metallic)
    is_alike = (shared > 0) | (steel * other_metallic + other_steel * metallic > 0)
    return [first_true((shared == more) & (more > 0), (shared == fewer) & (shared > 0), is_alike, fewer > 0, more > 0)]


COLOURS = Outcomes(
    "colour",
    ("the same", "one names a further colour", "partly different", "different", "only one gives it"),
    ("different",),
    is_of_variants=True,
)
COLOUR = Comparison(
    "colour",
    (COLOURS,),
    _colour,
)


def _size_of(offer: Description) -> str:
    return offer.size


def _size_system(offer: Description) -> str:
    return offer.size_system


def _size(pairs: Pairs) -> list[Floats]:
    (one, two), (system, other_system) = pairs.labels(_size_of), pairs.labels(_size_system)
    is_comparable = (one > 0) & (two > 0) & ((system == other_system) | (system == 0) | (other_system == 0))
    return [first_true(is_comparable & (one == two), is_comparable, (one > 0) != (two > 0))]


SIZES = Outcomes("size", ("the same", "different", "only one gives it"), ("different",), is_of_variants=True)
SIZE = Comparison(
    "size",
    (SIZES,),
    _size,
)


def is_bundle(offer: Description) -> bool:
    return offer.is_bundle


def _bundle(pairs: Pairs) -> list[Floats]:
    """`Kit` may be a part of a name. It is not where the other title is the same without it, or costs less."""
    one, two = pairs.column(is_bundle)
    own, others = np.where(one > 0, pairs.own_words, pairs.own_words[::-1])
    is_more = ((own > 0) & (others <= 1)) | (price_gap(pairs) > SAME_PRICE / 2)
    return [pairs.if_titled(first_true(one + two == 2, (one + two == 1) & is_more, one + two == 1))]


BUNDLES = Outcomes(
    "bundle",
    ("both are bundles", "one is the other with extras", "only one is a bundle"),
    conflicts=("one is the other with extras",),
    is_of_variants=True,
)
BUNDLE = Comparison("bundle", (BUNDLES,), _bundle)
