"""The coarse level of alignment. An attribute is the facets of one property, such as power in use and on standby."""

from functools import partial

import numpy as np

from raf.catalog.agreement import NEIGHBOURS, Agreement, Statements
from raf.catalog.features import Integers, Matrix, by_rarity, nearest, pooled, scaled, similarities, unit_rows
from raf.catalog.grouping import FieldVectors, merge_round, until_settled

MIN_LIKENESS = 0.3
NAME_FLOOR = 0.1
"""What names with nothing in common score, so that very like values can still join two languages."""
VALUE_FLOOR = 0.2
"""What values with nothing in common score, so that `yes` and `2` can still join under nearly one name."""
LINK_WEIGHT = 0.5
LINK_FLOOR = 0.5


def find_attributes(vectors: FieldVectors, statements: Statements, facets: Integers) -> Integers:
    """The attribute of each field."""
    weights = np.sqrt(np.log1p(vectors.pages))
    names, tokens = (scaled(by_rarity(matrix, facets), weights) for matrix in (vectors.names, vectors.tokens))
    return until_settled(facets, partial(_by_likeness, (names, tokens, scaled(vectors.shapes, weights)), statements))


def _by_likeness(matrices: tuple[Matrix, ...], statements: Statements, groups: Integers) -> Integers:
    """Like names must meet like values. Agreement on the same models adds to both."""
    names, tokens, shapes = (unit_rows(pooled(matrix, groups)) for matrix in matrices)
    agreement = Agreement(statements, groups)
    pairs = np.unique(np.concatenate([nearest([names, tokens], NEIGHBOURS), agreement.candidates()]), axis=0)
    by_name, by_token, by_shape = (similarities(matrix, pairs) for matrix in (names, tokens, shapes))
    by_value = (by_token + by_shape * np.sqrt(by_token)) / 2
    likeness = (by_name + NAME_FLOOR) * (VALUE_FLOOR + (1 - VALUE_FLOOR) * by_value)
    likeness += LINK_WEIGHT * agreement.between(pairs).strength * (by_name + LINK_FLOOR)
    return merge_round(groups, pairs, likeness, MIN_LIKENESS)
