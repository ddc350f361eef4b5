"""What both levels of alignment work with: the fields as vectors, and rounds of merging groups of them."""

from collections.abc import Callable, Sequence

import numpy as np

from raf.catalog.features import Floats, Integers, name_grams, renumbered, unit_rows, vectors
from raf.catalog.fields import Profile

MAX_ROUNDS = 12
"""A group can double in each, and real crawls settle in about five."""


class FieldVectors:
    """A row of length 1 for each field."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.names = unit_rows(vectors(name_grams(profile.field.name) for profile in profiles))
        self.tokens = unit_rows(vectors(profile.tokens for profile in profiles).sqrt())
        self.shapes = unit_rows(vectors(profile.shapes for profile in profiles))
        self.pages = np.array([profile.pages for profile in profiles], float)


def merge_round(
    groups: Integers,
    pairs: Integers,
    scores: Floats,
    threshold: float,
    join: Callable[[int], bool] = lambda _: True,
) -> Integers:
    """Best pair first, the later group joins the earlier, which has the more used fields.

    A group that has moved takes no further part, so that no chain forms before the evidence is pooled again.
    `join` is given the pair's number, and may refuse.
    """
    targets = np.arange(groups.max() + 1)
    grown: set[int] = set()
    for number in np.argsort(-scores.round(9), kind="stable")[: np.count_nonzero(scores >= threshold)]:
        earlier, later = pairs[number]
        if targets[earlier] == earlier and targets[later] == later and later not in grown and join(int(number)):
            targets[later] = earlier
            grown.add(earlier)
    return renumbered(targets[groups])


def until_settled(groups: Integers, next_round: Callable[[Integers], Integers]) -> Integers:
    for _ in range(MAX_ROUNDS):
        merged = next_round(groups)
        if merged.max() == groups.max():
            break
        groups = merged
    return groups
