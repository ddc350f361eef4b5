"""Product and model ids that stay the same from one run to the next.

A group inherits the id of the old group with which it shares most pages. Ids are never used again once they end,
so an id that a user has stored can go out of date, but never comes to mean something else. An offer that comes back
to the result, as when a withdrawn crawl is linked again, brings its id back.
"""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np

from raf.arrays import Indexes, mask
from raf.page.identity import goods_in_title
from raf.page.model import PageRef
from raf.resolve.result import Level, PageLink
from raf.values.goods import same_goods

PREFIXES: dict[Level, str] = {"product": "p", "model": "m"}


class IdChange(NamedTuple):
    """Pages of `old_id` now have `new_id`. In a merge `old_id` has ended, and in a split it goes on elsewhere."""

    old_id: str
    new_id: str
    level: Level
    change: Literal["merged", "split"]


class LastingIds(NamedTuple):
    level: Level
    groups: Mapping[str, int]
    """The number of the group with each label, from 1."""
    of_offers: Indexes
    """The group of each offer in turn."""
    numbers: Indexes
    """The number in the id of each group."""
    changes: list[IdChange]
    last_number: int

    def of(self, label: str) -> str:
        """Empty for a label that no offer has."""
        return f"{PREFIXES[self.level]}{self.numbers.item(group)}" if (group := self.groups.get(label)) else ""


class Holder(NamedTuple):
    """An offer with its product and model: a page's main offer, or the variant with this GTIN."""

    ref: PageRef
    variant: str
    title: str
    product: str
    model: str


def holders(link: PageLink | None) -> list[Holder]:
    if link is None:
        return []
    main = [Holder(link.ref, "", link.title, link.product, link.model)] if link.product else []
    return main + [Holder(link.ref, v.gtin, link.title, v.product, v.model) for v in link.variants if v.product]


class Succession:
    """The offers of a new result, each with the ids that it had in the last one, or else before it left."""

    def __init__(
        self, old: Iterable[PageLink], new: Iterable[PageLink], absent: Iterable[Holder], *, keys_last: bool
    ) -> None:
        """Unless `keys_last`, other goods may have taken the key of an old page."""
        self._absent = {(holder.ref, holder.variant): holder for holder in absent}
        self._levels = {level: _Lineage(level) for level in PREFIXES}
        for before, after in pair_links(old, new):
            had = {holder.variant: holder for holder in holders(before)}
            for holder in holders(after):
                previous, former = had.pop(holder.variant, None), self._absent.pop((holder.ref, holder.variant), None)
                previous = previous if previous and (keys_last or _has_same_goods(previous, holder)) else None
                former = former if former and _has_same_goods(former, holder) else None
                for lineage in self._levels.values():
                    lineage.add(holder, previous, former)
            self._absent.update({(holder.ref, holder.variant): holder for holder in had.values()})

    def assign(self, level: Level, last_number: int) -> LastingIds:
        return self._levels[level].assign(last_number)

    def absent(self, changes: Iterable[IdChange]) -> list[Holder]:
        """The offers that have left a result and are not in the new one. A merged id has ended for them too."""
        merged = {change.old_id: change.new_id for change in changes if change.change == "merged"}
        return [
            h._replace(product=merged.get(h.product, h.product), model=merged.get(h.model, h.model))
            for h in self._absent.values()
        ]


class _Lineage:
    """For each offer at one level, as numbers: its group, and the id that it had last or before it left, or 0."""

    def __init__(self, level: Level) -> None:
        self._level, self._groups = level, dict[str, int]()
        self._own, self._old, self._former = (array("i") for _ in range(3))

    def add(self, holder: Holder, previous: Holder | None, former: Holder | None) -> None:
        self._own.append(self._groups.setdefault(getattr(holder, self._level), len(self._groups) + 1))
        self._old.append(int(getattr(previous, self._level)[1:]) if previous else 0)
        self._former.append(int(getattr(former, self._level)[1:]) if former else 0)

    def assign(self, last_number: int) -> LastingIds:
        """A group that inherits none of the old ids may take a former one that its returning pages had."""
        groups, old, former = (np.array(own, np.int64) for own in (self._own, self._old, self._former))
        returning = np.where(np.isin(former, old), 0, former)
        old_ids, heirs = map(np.concatenate, zip(_claims(old, groups), _claims(returning, groups), strict=True))
        numbers, is_inherited = np.zeros(len(self._groups) + 1, np.int64), mask((), old_ids.max(initial=0) + 1)
        for old_id, group in zip(old_ids.data, heirs.data, strict=True):
            if not (is_inherited[old_id] or numbers[group]):
                numbers[group], is_inherited[old_id] = old_id, True
        unnamed = np.flatnonzero(numbers == 0)[1:]
        numbers[unnamed] = last_number + 1 + np.arange(len(unnamed))
        is_moved, prefix = numbers[heirs] != old_ids, PREFIXES[self._level]
        changes = [
            IdChange(f"{prefix}{old_id}", f"{prefix}{new}", self._level, "split" if is_inherited[old_id] else "merged")
            for old_id, new in zip(old_ids[is_moved].tolist(), numbers[heirs[is_moved]].tolist(), strict=True)
        ]
        return LastingIds(self._level, self._groups, groups, numbers, changes, last_number + len(unnamed))


def _claims(ids: Indexes, groups: Indexes) -> tuple[Indexes, Indexes]:
    """Each id with each group that has offers of it, the most offers first.

    The spelling of labels has no effect: ties go to the older id, and then to the group whose offer comes first.
    """
    pairs, firsts, counts = np.unique((ids << 32 | groups)[ids > 0], return_index=True, return_counts=True)
    pairs = pairs[np.lexsort((firsts, pairs >> 32, -counts))]
    return pairs >> 32, pairs & 0xFFFFFFFF


def _has_same_goods(one: Holder, other: Holder) -> bool:
    return same_goods(goods_in_title(one.title), goods_in_title(other.title))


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
