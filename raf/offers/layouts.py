"""The ways in which a template sets out the name and value pairs of a specification."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import Literal, NamedTuple

from msgspec import Struct

from raf.page.model import Regions
from raf.wrappers.text import COLONS

MAX_NAME_LENGTH = 70
MAX_VALUE_REGIONS = 40
"""More than this is a section under a heading, not a value."""

Form = Literal["row", "colon", "list", "line"]

_LINE = re.compile(rf"(.{{1,{MAX_NAME_LENGTH}}}?)(?:: |：)(.+)")
_AROUND_VALUE = " :："


class Layout(Struct, frozen=True, order=True, gc=False):
    """Names have this path. A value runs to the next name, or to the end of the element that holds both.

    The form says which regions of the path are names:
    `row`, the first in that element; `colon`, those that end in one; `list`, all;
    and `line`, those that read "Name: value".
    """

    path: str
    form: Form
    lift: int = 0
    """How many levels that element is above the one that holds the name."""


class Pair(NamedTuple):
    start: int
    stop: int
    name: str
    value: str


def read_pairs(layouts: Sequence[Layout], regions: Regions) -> list[Pair]:
    """The pairs in these layouts, in the page's order. Of two nested pairs the inner one counts."""
    by_path = {layout.path: layout for layout in layouts}
    pairs: list[Pair] = []
    for index in compress(count(), map(by_path.__contains__, regions.paths)):
        if pair := read_pair(by_path[regions.paths[index]], regions, index):
            if pairs and index < pairs[-1].stop:
                if by_path[regions.paths[index]].form == "line":
                    continue
                pairs.pop()
            pairs.append(pair)
    return pairs


def read_pair(layout: Layout, regions: Regions, index: int) -> Pair | None:
    """The pair whose name is region `index`, which has the layout's path."""
    texts, forks, paths = regions.texts, regions.forks, regions.paths
    if layout.form == "line":
        line = _LINE.fullmatch(texts[index])
        return Pair(index, index + 1, line[1].strip(), line[2].strip()) if line else None
    depth, size = regions.depths[index] - layout.lift, len(texts)
    if len(texts[index]) > MAX_NAME_LENGTH or not _is_name(layout, regions, index):
        return None
    first = index + 1
    while first < size and forks[first] > depth:  # A colon or a tooltip in the name's own cell.
        first += 1
    stop = first
    while stop < size and forks[stop] >= depth and not (paths[stop] == layout.path and _is_name(layout, regions, stop)):
        stop += 1
    if not 0 < stop - first <= MAX_VALUE_REGIONS:
        return None
    value = (texts[first] if stop - first == 1 else _join(regions, first, stop)).lstrip(_AROUND_VALUE)
    name = texts[index].rstrip(_AROUND_VALUE)
    return Pair(index, stop, name, value) if name and value else None


def possible_layouts(regions: Regions) -> Iterator[Layout]:
    """A layout for each region that could be a name."""
    texts, forks, depths, paths = regions.texts, regions.forks, regions.depths, regions.paths
    for index, text in enumerate(texts):
        if regions.in_link[index]:
            continue
        if (": " in text or "：" in text) and _LINE.fullmatch(text):
            yield Layout(paths[index], "line")
        value = index + 1 + (texts[index + 1 : index + 2] == [":"])
        if len(text) > MAX_NAME_LENGTH or value >= len(texts) or forks[index] > forks[value]:
            continue
        lift = depths[index] - forks[value]
        if text.endswith(COLONS):
            yield Layout(paths[index], "colon", lift)
        if lift and paths[value] != paths[index]:
            yield Layout(paths[index], "list", lift)
        if lift and forks[index] < forks[value]:
            yield Layout(paths[index], "row", lift)


def _is_name(layout: Layout, regions: Regions, index: int) -> bool:
    if layout.form == "row":
        return regions.forks[index] < regions.depths[index] - layout.lift
    return layout.form == "list" or regions.texts[index].endswith(COLONS)


def _join(regions: Regions, start: int, stop: int) -> str:
    """List items and lines, which share a path, are set apart by commas; the parts of a sentence by spaces."""
    parts = [regions.texts[start]]
    for index in range(start + 1, stop):
        is_item = regions.paths[index] == regions.paths[index - 1] and not parts[-1].endswith((",", ";", ":", "."))
        parts += [", " if is_item else " ", regions.texts[index]]
    return "".join(parts)
