"""What both levels of alignment work with: the fields as vectors, and rounds of merging groups of them."""

from collections.abc import Callable, Sequence

import numpy as np

from raf.arrays import Floats
from raf.catalog.features import Integers, name_grams, renumbered, unit_rows, vectors
from raf.catalog.fields import Profile

MAX_ROUNDS = 12
"""A group can double in each, and real crawls settle in about five."""
MIN_PAGES_TOGETHER = 3
MIN_SHARE_TOGETHER = 0.05
"""Below these, two fields on one page are a seller's slip."""


class FieldVectors:
    """A row of length 1 for each field."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.names = unit_rows(vectors(name_grams(profile.field.name) for profile in profiles))
        self.shapes = unit_rows(vectors(profile.shapes for profile in profiles))


class Printing:
    """The pages of each site that print one of a group's fields, as bits."""

    def __init__(self) -> None:
        self.pages: dict[str, int] = {}
        self.says_whether = False

    def add(self, profile: Profile) -> None:
        self.pages[profile.field.site] = self.pages.get(profile.field.site, 0) | int.from_bytes(profile.printed_on)
        self.says_whether |= profile.says_whether

    def take(self, other: "Printing") -> None:
        self.pages |= {site: self.pages.get(site, 0) | pages for site, pages in other.pages.items()}

    def is_beside(self, other: "Printing") -> bool:
        together = sum((pages & other.pages.get(site, 0)).bit_count() for site, pages in self.pages.items())
        printed = sum(pages.bit_count() for pages in self.pages.values())
        return together >= max(MIN_PAGES_TOGETHER, MIN_SHARE_TOGETHER * printed)


def printings(profiles: Sequence[Profile], groups: Integers) -> list[Printing]:
    found = [Printing() for _ in range(groups.max() + 1)]
    for profile, group in zip(profiles, groups.tolist(), strict=True):
        found[group].add(profile)
    return found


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
