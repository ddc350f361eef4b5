"""Pairwise scores and errors. Pairs are counted from the sizes of groups, and never listed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct


class Judged(NamedTuple):
    """A page of the truth file, with its true group and the one that was found. Empty means none."""

    page: str
    site: str
    true: str
    found: str


class Score(Struct, frozen=True):
    """Counts of pairs of pages that are on different sites."""

    right: int
    found: int
    true: int

    @property
    def precision(self) -> float:
        return self.right / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.true if self.true else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.found + self.true) if self.right else 0.0


class Fault(Struct, frozen=True):
    """A found group that joins different products, or a true group that was left in pieces."""

    kind: Literal["wrong", "missed"]
    group: str
    pairs: int
    example: tuple[Judged, Judged]
    pages: Sequence[Judged]


Label = Callable[[Judged], str]
_TRUE: Label = attrgetter("true")
_FOUND: Label = attrgetter("found")


def score(pages: Sequence[Judged]) -> Score:
    return Score(
        right=_pairs((page.site, (page.true, page.found)) for page in pages if page.true and page.found),
        found=_pairs((page.site, page.found) for page in pages if page.found),
        true=_pairs((page.site, page.true) for page in pages if page.true),
    )


def wrong_links(pages: Sequence[Judged]) -> list[Fault]:
    """The worst first. Their pairs add up to `found - right`."""
    return _faults("wrong", pages, _FOUND, _TRUE)


def missed_links(pages: Sequence[Judged]) -> list[Fault]:
    """The worst first. Their pairs add up to `true - right`."""
    return _faults("missed", pages, _TRUE, _FOUND)


def _faults(kind: Literal["wrong", "missed"], pages: Sequence[Judged], joined: Label, split: Label) -> list[Fault]:
    groups: defaultdict[str, list[Judged]] = defaultdict(list)
    for page in pages:
        if label := joined(page):
            groups[label].append(page)
    faults = []
    for label, members in groups.items():
        agreed = _pairs((page.site, split(page)) for page in members if split(page))
        if pairs := _pairs((page.site, label) for page in members) - agreed:
            faults.append(Fault(kind, label, pairs, _example(members, split), members))
    return sorted(faults, key=lambda fault: (-fault.pairs, fault.group))


def _pairs(members: Iterable[tuple[str, Hashable]]) -> int:
    """Of members given as site and group: the pairs within a group, less those that are also within a site."""
    by_site = Counter(members)
    by_group: Counter[Hashable] = Counter()
    for (_, group), size in by_site.items():
        by_group[group] += size
    return (sum(size * size for size in by_group.values()) - sum(size * size for size in by_site.values())) // 2


def _example(members: Sequence[Judged], split: Label) -> tuple[Judged, Judged]:
    """Two pages on different sites that `split` keeps apart, given that there are such."""
    first = members[0]
    apart = [page for page in members[1:] if not split(page) or split(page) != split(first)]
    if other := next((page for page in apart if page.site != first.site), None):
        return first, other
    # All that are apart from the first share its site, so any page on another site is apart from them.
    return apart[0], next(page for page in members if page.site != first.site)
