"""Where things go in the explorer's two drawings. Templates turn these into SVG."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import mean
from typing import NamedTuple

from raf.discover.report import SourceReport
from raf.resolve.reasons import Ground, ground_of
from raf.resolve.result import PageLink

MAPPED_COMMUNITIES = 16
SOURCES_PER_RING = 24
"""The largest of each. More could not be labelled."""
EDGES_PER_SOURCE = 4
_WIDTH, _COLUMNS = 1230, 2
_LABEL_WIDTH, _LINE_HEIGHT, _HEADING_HEIGHT, _MIN_RING_HEIGHT = 200, 30, 40, 170
_RADII = (4, 13)


class Tie(NamedTuple):
    """Something that pages share."""

    kind: str
    ground: Ground
    row: float
    pages: dict[int, float]
    """The rows of those pages, with the weight of their evidence."""


def draw_evidence(links: Sequence[PageLink]) -> list[Tie]:
    """Pages stand in rows, and each tie stands level with its pages as far as the other ties leave room."""
    rows = {link.ref: row for row, link in enumerate(links)}
    pages: defaultdict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    grounds: dict[tuple[str, str], Ground] = {}
    for link in links:
        for evidence in link.evidence:
            if evidence.joins and evidence.level == "product":
                grounds.setdefault((evidence.kind, evidence.value), ground_of(link, evidence))
                tied = pages[evidence.kind, evidence.value]
                for row in (rows[ref] for ref in (link.ref, evidence.other) if ref in rows):
                    tied[row] = max(tied.get(row, 0), evidence.weight)
    ties: list[Tie] = []
    height = max(len(links), len(pages))
    for number, (key, tied) in enumerate(sorted(pages.items(), key=lambda item: (mean(item[1]), item[0]))):
        level = min(max(mean(tied), ties[-1].row + 1 if ties else 0), height - (len(pages) - number))
        ties.append(Tie(key[0], grounds[key], level, tied))
    return ties


class Dot(NamedTuple):
    source: SourceReport
    x: float
    y: float
    radius: float
    side: int
    """Where its label goes: -1 to the left, 1 to the right."""


class SourceMap(NamedTuple):
    headings: list[tuple[float, float]]
    """For each community that is drawn."""
    dots: list[Dot]
    edges: list[tuple[Dot, Dot, float]]
    """With their similarity as a share of the highest."""
    width: int
    height: float


def draw_sources(
    communities: Sequence[Sequence[SourceReport]], similarities: Iterable[tuple[str, str, float]]
) -> SourceMap:
    """Each community is a ring in a cell of a grid. They come largest first, and so do their sources."""
    rings = [sources[:SOURCES_PER_RING] for sources in communities[:MAPPED_COMMUNITIES]]
    columns = min(_COLUMNS, max(1, len(rings)))
    largest = max((ring[0].pages for ring in rings), default=1)
    dots: dict[str, Dot] = {}
    headings, top = [], 0.0
    for first in range(0, len(rings), columns):
        row = rings[first : first + columns]
        height = max(_MIN_RING_HEIGHT, _LINE_HEIGHT * math.ceil(max(map(len, row)) / 2))
        for column, ring in enumerate(row):
            middle = (column + 0.5) * _WIDTH / columns
            headings.append((middle, top + _HEADING_HEIGHT / 2))
            reach = min(height * 0.7, _WIDTH / columns / 2 - _LABEL_WIDTH)
            dots |= {dot.source.key: dot for dot in _ring(ring, middle, top + _HEADING_HEIGHT, reach, height, largest)}
        top += _HEADING_HEIGHT + height + _LINE_HEIGHT
    return SourceMap(headings, list(dots.values()), _strongest_edges(dots, similarities), _WIDTH, top)


def _ring(
    sources: Sequence[SourceReport], middle: float, top: float, reach: float, height: float, largest: int
) -> Iterator[Dot]:
    """Sources stand two on a line, left and right, so that no label meets another."""
    lines = math.ceil(len(sources) / 2)
    for number, source in enumerate(sources):
        side, down = (-1, 1)[number % 2], (number // 2 + 0.5) / lines
        x = middle + side * reach * math.sqrt(1 - (2 * down - 1) ** 2)
        radius = _RADII[0] + (_RADII[1] - _RADII[0]) * math.sqrt(source.pages / largest)
        yield Dot(source, round(x, 1), round(top + down * height, 1), round(radius, 1), side)


def _strongest_edges(
    dots: Mapping[str, Dot], similarities: Iterable[tuple[str, str, float]]
) -> list[tuple[Dot, Dot, float]]:
    drawn = [
        (weight, one, other) for one, other, weight in similarities if weight > 0 and one in dots and other in dots
    ]
    drawn.sort(reverse=True)
    degrees: Counter[str] = Counter()
    edges = []
    for weight, one, other in drawn:
        if min(degrees[one], degrees[other]) < EDGES_PER_SOURCE:
            degrees.update((one, other))
            edges.append((dots[one], dots[other], weight / drawn[0][0]))
    return edges
