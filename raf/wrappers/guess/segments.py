"""Static nodes, which the template prints on most pages, and the segments of content between them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from raf.page.model import Regions
from raf.wrappers.guess.editing import align
from raf.wrappers.proposals import MAX_LABEL_LENGTH
from raf.wrappers.text import COLONS, squash

STATIC_SHARE = 0.7
"""The slides say a majority. But half of a shop's cameras can be of one brand, and that is a value."""
NAME_SHARE = 0.3
"""An optional row's name is on fewer pages than that."""
MIN_PAGES = 3
"""Fewer pages than this say nothing about their template."""

MIN_ROWS = 3

_BOLD = re.compile(r"/(?:dt|th|b|strong|label)\b[^/]*$")

Node = tuple[str, str]
"""A path and a text."""


class Segment(NamedTuple):
    opener: Node
    """The static node before it. Segments with one opener are the same segment on different pages."""
    start: int
    stop: int


class Template:
    """What the sampled pages of a site have in common."""

    def __init__(self, pages: Sequence[Regions]) -> None:
        self._size = len(pages) if len(pages) >= MIN_PAGES else float("inf")
        self._nodes = Counter(node for regions in pages for node in set(_nodes(regions)))
        self._names = Counter(name for regions in pages for name in {_name_part(text) for text in regions.texts})
        self._paths = Counter(path for regions in pages for path in set(regions.paths))
        static = {node for node, count in self._nodes.items() if count >= STATIC_SHARE * self._size}
        # Pages that are much alike share values too. A value is told by the name that stands before it.
        for regions in pages:
            names = self.row_names(regions)
            values = {index + 1 + (regions.texts[index + 1] in COLONS) for index in names} - names
            static -= {(regions.paths[i], regions.texts[i]) for i in values if i < len(regions.texts)}
        self.static = frozenset(static)

    def node_share(self, node: Node) -> float:
        return self._nodes[node] / self._size

    def path_share(self, path: str) -> float:
        return self._paths[path] / self._size if self._size < float("inf") else 1.0

    def is_name(self, text: str) -> bool:
        """Whether this text could be what the template calls the next region."""
        recurs = self._names[_name_part(text)] >= max(2, NAME_SHARE * self._size)
        return len(text) <= MAX_LABEL_LENGTH and bool(squash(text)) and (recurs or text.endswith(COLONS))

    def row_names(self, regions: Regions) -> set[int]:
        """The regions that are surely names: a colon follows them, or they head the rows of a table or a list."""
        texts, forks, paths = regions.texts, regions.forks, regions.paths
        names, heads = set(), []
        for index in range(len(texts) - 1):
            if not self.is_name(texts[index]) or self.inline_name(texts[index]):
                continue
            if texts[index].endswith(COLONS) or texts[index + 1].startswith(COLONS):
                names.add(index)
            elif not regions.in_link[index] and (
                forks[index + 1] > forks[index] or (forks[index + 1] == forks[index] and _BOLD.search(paths[index]))
            ):
                heads.append(index)
        rows = Counter(regions.depths[index] for index in heads if not regions.in_link[index + 1])
        by_path = Counter(paths[index] for index in heads)
        return names | {i for i in heads if rows[regions.depths[i]] >= MIN_ROWS and by_path[paths[i]] > 1}

    def inline_name(self, text: str) -> str:
        """The `Name:` of a region that reads `Name: value`."""
        name = _name_part(text)
        is_name = name != text and name[:1].isalpha() and not text[len(name) :].startswith("//")
        return name if is_name and (self._names[name] > 1 or self._size == float("inf")) else ""

    def segments(self, regions: Regions) -> list[Segment]:
        nodes, found = _nodes(regions), []
        for is_static, run in groupby(range(len(nodes)), key=lambda index: nodes[index] in self.static):
            if not is_static:
                start, *rest = run
                found.append(Segment(nodes[start - 1] if start else ("", ""), start, start + 1 + len(rest)))
        return found


def restore_static_nodes(pages: Sequence[Regions], segments: Sequence[list[Segment]]) -> list[list[Segment]]:
    """Where a page lacks a static node, two segments have run together. Splits them as another page does."""
    neighbours: dict[Node, tuple[Regions, Segment, Segment]] = {}
    for regions, page_segments in zip(pages, segments, strict=True):
        for first, second in pairwise(page_segments):
            neighbours.setdefault(first.opener, (regions, first, second))
    restored = []
    for regions, page_segments in zip(pages, segments, strict=True):
        present, split = set(_nodes(regions)), []
        for segment in page_segments:
            model = neighbours.get(segment.opener)
            split += _split(regions, segment, *model) if model and model[2].opener not in present else [segment]
        restored.append(split)
    return restored


def _split(regions: Regions, segment: Segment, model: Regions, first: Segment, second: Segment) -> list[Segment]:
    model_paths = (*model.paths[first.start : first.stop], *model.paths[second.start : second.stop])
    cut = align(model_paths, tuple(regions.paths[segment.start : segment.stop])).get(first.stop - first.start)
    if not cut:
        return [segment]
    return [segment._replace(stop=segment.start + cut), Segment(second.opener, segment.start + cut, segment.stop)]


def _nodes(regions: Regions) -> list[Node]:
    return list(zip(regions.paths, regions.texts, strict=True))


def _name_part(text: str) -> str:
    """Up to and with the first colon, if a name could end there: not in `16:9` or `10:30`."""
    end = text.find(":", 0, MAX_LABEL_LENGTH) + 1
    return text if not end or (text[end - 2 : end - 1].isdigit() and text[end : end + 1].isdigit()) else text[:end]
