"""Which products and models to learn from, so that learning costs the same on a crawl of any size."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from raf.arrays import Indexes
from raf.catalog.features import stable_hash

GROUPS_PER_SITE = 1000
"""A group is taken while one of its sites has fewer. So large sites do not crowd out the small ones."""
MAX_STATEMENTS = 1_000_000
PAGES_PER_SITE = 3
SITES_PER_GROUP = 30
"""The work on a group grows with the square of this."""


class Member(NamedTuple):
    position: int
    site: str
    statements: int


class Members:
    """The product pages of a result, by their positions."""

    def __init__(self, site_sizes: Mapping[str, int], statements: Indexes) -> None:
        self._names, self._statements = list(site_sizes), statements
        self._sites = np.repeat(np.arange(len(site_sizes)), list(site_sizes.values()))

    @staticmethod
    def numbered(groups: Indexes) -> Indexes:
        """From a key for each page's group, numbers in the order of the groups' first pages."""
        _, firsts, places = np.unique(groups, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(firsts))[places]

    def sample(self, groups: Indexes) -> list[list[int]]:
        numbers = self.numbered(groups)
        by_group, starts = np.argsort(numbers, kind="stable"), np.concatenate([[0], np.bincount(numbers).cumsum()])
        lots = np.fromiter((stable_hash(str(number)) for number in range(len(starts) - 1)), np.uint64)
        shuffled = (by_group[starts[group] : starts[group + 1]].tolist() for group in np.argsort(lots, kind="stable"))
        return list(sample_groups(list(map(self._member, positions)) for positions in shuffled))

    def _member(self, position: int) -> Member:
        return Member(position, self._names[self._sites[position]], int(self._statements[position]))


def sample_groups(groups: Iterable[Sequence[Member]]) -> Iterator[list[int]]:
    """The positions of some pages of the groups that span sites. `groups` come in an order that means nothing."""
    taken: Counter[str] = Counter()
    budget = MAX_STATEMENTS
    for number, members in enumerate(groups):
        by_site = defaultdict(list)
        for member in members:
            if member.statements:
                by_site[member.site].append(member)
        sites = sorted(by_site, key=lambda site: stable_hash(f"{number} {site}"))[:SITES_PER_GROUP]
        if len(sites) > 1 and any(taken[site] < GROUPS_PER_SITE for site in sites):
            chosen = sorted(member for site in sites for member in by_site[site][:PAGES_PER_SITE])
            yield [member.position for member in chosen]
            taken.update(sites)
            if (budget := budget - sum(member.statements for member in chosen)) <= 0:
                return
