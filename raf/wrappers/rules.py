"""Wrappers: rules that look a value up in a page's regions. `raf.wrappers.xpaths` writes the same rules as XPaths."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from raf.page.model import Regions
from raf.wrappers.text import has_digit


class Rule(Struct, frozen=True, order=True, omit_defaults=True, gc=False):
    """Of the regions that pass the tests `path`, `label` and `after`, the one at `rank` starts the value."""

    path: str = ""
    """Empty for any path."""
    label: str = ""
    """The text of the region that stands `offset` regions earlier, or later if that is negative."""
    offset: int = 0
    rank: Annotated[int, Meta(ge=0, le=1 << 30)] = 0
    sole: bool = False
    """No other region of the page may have the path."""
    after: str = ""
    """The region holds this text, and the value follows it."""
    before: str = ""
    """The value ends where this text starts, if it is there."""
    length: int = 1
    """The value takes up to this many regions..."""
    reach: int = 0
    """...inside the element that is this many levels above the one that holds the first."""
    needs_digit: bool = False
    """The first region must hold a digit, so that "Call us" is not taken for a price."""
    in_record: bool = False
    """The path is a record's field."""

    def start(self, regions: Regions) -> int | None:
        found: Iterable[int]
        if self.sole and regions.paths.count(self.path) != 1:
            return None
        if self.label:
            found = (index + self.offset for index in positions(regions.texts, self.label))
            found = (i for i in found if 0 <= i < len(regions.paths) and self.path in ("", regions.paths[i]))
        else:
            found = positions(regions.paths, self.path) if self.path else range(len(regions.paths))
        if self.after:
            found = (index for index in found if self.after in regions.texts[index])
        return next(islice(found, self.rank, None), None)

    def value(self, regions: Regions) -> str:
        """Empty where the rule does not match."""
        start = self.start(regions)
        if start is None or (self.needs_digit and not has_digit(regions.texts[start])):
            return ""
        text = regions.texts[start]
        if self.length > 1:
            text = " ".join(regions.texts[start : min(start + self.length, element_end(regions, start, self.reach))])
        if self.after:
            text = text.partition(self.after)[2]
        if self.before:
            text = text.partition(self.before)[0]
        return text.strip()


Wrapper = tuple[Rule, ...]
"""The rules for one attribute on one site. The first that gives a value counts."""


def apply_wrapper(wrapper: Wrapper, regions: Regions) -> str:
    return next(filter(None, (rule.value(regions) for rule in wrapper)), "")


def positions(column: list[str], wanted: str) -> Iterator[int]:
    """Where `wanted` stands in the column. `list.index` scans several times faster than a loop would."""
    index = -1
    try:
        while True:
            yield (index := column.index(wanted, index + 1))
    except ValueError:
        return


def element_end(regions: Regions, start: int, reach: int) -> int:
    """The first region past the element that is `reach` levels above the one that holds region `start`."""
    depth, end = regions.depths[start] - reach, start + 1
    while end < len(regions.forks) and regions.forks[end] >= depth:
        end += 1
    return end
