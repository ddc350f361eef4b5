"""The coarse level of alignment. An attribute is the facets of one property, such as power in use and on standby.

Nothing is fused across facets, so a mistake here misfiles a value and never changes one. The weights were chosen on
the Alaska benchmark's labelled schemas of monitors and cameras.
"""

from collections.abc import Sequence

import numpy as np

from raf.arrays import Floats
from raf.catalog.agreement import NEIGHBOURS, Agreement, Statements
from raf.catalog.features import (
    Integers,
    Matrix,
    by_rarity,
    nearest,
    pooled,
    row_products,
    scaled,
    similarities,
    unit_rows,
    vectors,
)
from raf.catalog.fields import Profile
from raf.catalog.grouping import merge_round, printings, until_settled

MIN_LIKENESS = 0.27
NAME_FLOOR = 0.2
"""What names with nothing in common score, so that very like values can still join two languages."""
VALUE_FLOOR, SHAPE_WEIGHT, TOKEN_WEIGHT = 0.1, 0.25, 0.65
"""The likeness of values: of any at all, of those in one kind of unit, and of those with the same words and amounts."""
LINK_WEIGHT = 0.5
"""What full agreement on the same models adds. It is half as much again for equal names, and half for unlike ones."""
BESIDE_DISCOUNT = 0.8
"""For fields that shops print on one page, which are more often two properties than two facets of one."""
COHERENCE_POWER = 0.25
"""A group of many names resembles every name a little. Discounting that stops it from growing without end."""


def find_attributes(profiles: Sequence[Profile], names: Matrix, statements: Statements, facets: Integers) -> Integers:
    """The attribute of each field."""
    likeness = _Likeness(profiles, names, facets)

    def next_round(groups: Integers) -> Integers:
        pairs, scores = likeness.of_near_pairs(groups, Agreement(statements, groups))
        printed = printings(profiles, groups)
        for number in np.flatnonzero(scores >= MIN_LIKENESS):
            if printed[pairs[number, 1]].is_beside(printed[pairs[number, 0]]):
                scores[number] *= BESIDE_DISCOUNT
        return merge_round(groups, pairs, scores, MIN_LIKENESS)

    return until_settled(facets, next_round)


class _Likeness:
    """Like names must meet like values. Agreement on the same models adds to both."""

    def __init__(self, profiles: Sequence[Profile], names: Matrix, facets: Integers) -> None:
        self._weights = np.sqrt(np.log1p([profile.pages for profile in profiles]))
        tokens = unit_rows(vectors(profile.tokens for profile in profiles).sqrt())
        shapes = unit_rows(vectors({"answer": 1} if profile.says_whether else profile.shapes for profile in profiles))
        rare_names, rare_tokens = unit_rows(by_rarity(names, facets)), by_rarity(tokens, facets)
        self._matrices = [scaled(matrix, self._weights) for matrix in (rare_names, rare_tokens, shapes)]

    def of_near_pairs(self, groups: Integers, agreement: Agreement) -> tuple[Integers, Floats]:
        sums = [pooled(matrix, groups) for matrix in self._matrices]
        names, tokens, shapes = map(unit_rows, sums)
        pairs = np.unique(np.concatenate([nearest([names, tokens], NEIGHBOURS), agreement.candidates()]), axis=0)
        by_name, by_token, by_shape = (similarities(matrix, pairs) for matrix in (names, tokens, shapes))
        coherence = np.sqrt(row_products(sums[0], sums[0])) / np.bincount(groups, self._weights)
        by_name *= coherence[pairs].prod(axis=1) ** COHERENCE_POWER
        by_value = VALUE_FLOOR + SHAPE_WEIGHT * by_shape + TOKEN_WEIGHT * (by_token + by_shape * np.sqrt(by_token)) / 2
        by_links = LINK_WEIGHT * agreement.between(pairs).strength * (by_name + 0.5)
        return pairs, (by_name + NAME_FLOOR) * by_value + by_links
