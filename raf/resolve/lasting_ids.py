"""Product and model ids that stay the same from one run to the next.

A group inherits the id of the old group with which it shares most pages. Ids are never used again once they end,
so an id that a user has stored can go out of date, but never comes to mean something else.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from raf.resolve.result import Level, PageLink

PREFIXES: dict[Level, str] = {"product": "p", "model": "m"}


class IdChange(NamedTuple):
    """Pages of `old_id` now have `new_id`. In a merge `old_id` has ended, and in a split it goes on elsewhere."""

    old_id: str
    new_id: str
    level: Level
    change: Literal["merged", "split"]


class LastingIds(NamedTuple):
    by_label: dict[str, str]
    changes: list[IdChange]
    last_number: int


def assign_ids(level: Level, labels: Sequence[str], old_ids: Sequence[str], last_number: int) -> LastingIds:
    """Name the groups that `labels` puts pages in, given the ids that the same pages had. Empty means no group.

    The spelling of labels has no effect: ties go to the older id, and then to the group whose page comes first.
    """
    shared = Counter(filter(all, zip(old_ids, labels, strict=True)))
    by_label = {"": ""}
    inherited: set[str] = set()
    for old_id, label in sorted(shared, key=lambda pair: (-shared[pair], len(pair[0]), pair[0])):
        if old_id not in inherited and label not in by_label:
            by_label[label] = old_id
            inherited.add(old_id)
    for label in labels:
        if label not in by_label:
            last_number += 1
            by_label[label] = f"{PREFIXES[level]}{last_number}"
    changes = [
        IdChange(old_id, by_label[label], level, "split" if old_id in inherited else "merged")
        for old_id, label in shared
        if by_label[label] != old_id
    ]
    return LastingIds(by_label, changes, last_number)


def pair_links(old: Iterable[PageLink], new: Iterable[PageLink]) -> Iterator[tuple[PageLink | None, PageLink | None]]:
    """Each page's place in two results, both in order of `ref`, with None for the result that lacks it."""
    rest = iter(old)
    before = next(rest, None)
    for after in new:
        while before is not None and before.ref < after.ref:
            yield before, None
            before = next(rest, None)
        if before is not None and before.ref == after.ref:
            yield before, after
            before = next(rest, None)
        else:
            yield None, after
    while before is not None:
        yield before, None
        before = next(rest, None)
