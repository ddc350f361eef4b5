"""Product and model ids that stay the same from one run to the next.

A group inherits the id of the old group with which it shares most pages. Ids are never used again once they end,
so an id that a user has stored can go out of date, but never comes to mean something else. An offer that comes back
to the result, as when a withdrawn crawl is linked again, brings its id back.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from sys import intern
from typing import Literal, NamedTuple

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
    by_label: dict[str, str]
    changes: list[IdChange]
    last_number: int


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
        self._labels, self._old, self._former = _Ids([], []), _Ids([], []), _Ids([], [])
        for before, after in pair_links(old, new):
            had = {holder.variant: holder for holder in holders(before)}
            for holder in holders(after):
                self._labels.add(holder)
                previous = had.pop(holder.variant, None)
                self._old.add(previous if previous and (keys_last or _has_same_goods(previous, holder)) else None)
                former = self._absent.pop((holder.ref, holder.variant), None)
                self._former.add(former if former and _has_same_goods(former, holder) else None)
            self._absent.update({(holder.ref, holder.variant): holder for holder in had.values()})

    def assign(self, level: Level, last_number: int) -> LastingIds:
        labels, old, former = (getattr(ids, level) for ids in (self._labels, self._old, self._former))
        return assign_ids(level, labels, old, last_number, former)

    def absent(self, changes: Iterable[IdChange]) -> list[Holder]:
        """The offers that have left a result and are not in the new one. A merged id has ended for them too."""
        merged = {change.old_id: change.new_id for change in changes if change.change == "merged"}
        return [
            h._replace(product=merged.get(h.product, h.product), model=merged.get(h.model, h.model))
            for h in self._absent.values()
        ]


class _Ids(NamedTuple):
    product: list[str]
    model: list[str]

    def add(self, holder: Holder | None) -> None:
        self.product.append(intern(holder.product) if holder else "")
        self.model.append(intern(holder.model) if holder else "")


def _has_same_goods(one: Holder, other: Holder) -> bool:
    return same_goods(goods_in_title(one.title), goods_in_title(other.title))


def assign_ids(
    level: Level, labels: Sequence[str], old_ids: Sequence[str], last_number: int, former_ids: Sequence[str] = ()
) -> LastingIds:
    """Name the groups that `labels` puts pages in, given the ids that the same pages had. Empty means no group.

    A group that inherits none of the `old_ids` may take one of the `former_ids` that its returning pages had.
    The spelling of labels has no effect: ties go to the older id, and then to the group whose page comes first.
    """
    shared = Counter(filter(all, zip(old_ids, labels, strict=True)))
    by_label = {"": ""}
    inherited: set[str] = set()
    in_use = {old_id for old_id, _ in shared}
    returning = Counter(pair for pair in zip(former_ids, labels, strict=False) if all(pair) and pair[0] not in in_use)
    for claims in (shared, returning):
        for (old_id, label), _ in sorted(claims.items(), key=lambda claim: (-claim[1], len(claim[0][0]), claim[0][0])):
            if old_id not in inherited and label not in by_label:
                by_label[label] = old_id
                inherited.add(old_id)
    for label in labels:
        if label not in by_label:
            last_number += 1
            by_label[label] = f"{PREFIXES[level]}{last_number}"
    changes = [
        IdChange(old_id, by_label[label], level, "split" if old_id in inherited else "merged")
        for old_id, label in (*shared, *returning)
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
