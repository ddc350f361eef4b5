"""Where things go in the explorer's two drawings. Templates turn these into SVG."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import mean
from typing import NamedTuple

import networkx

from raf.discover.report import SourceReport
from raf.resolve.result import PageLink

MAPPED_SOURCES = 300
"""The largest. More would be dots on dots, and slow to lay out."""
EDGES_PER_SOURCE = 4
LABELLED_SOURCES = 40
MAP_WIDTH, MAP_HEIGHT = 1200, 640
_MARGIN_X, _MARGIN_Y = 110, 50
_RADII = (5, 20)


class Tie(NamedTuple):
    """Something that pages share."""

    kind: str
    value: str
    row: float
    pages: dict[int, float]
    """The rows of those pages, with the weight of their evidence."""


def draw_evidence(links: Sequence[PageLink]) -> list[Tie]:
    """Pages stand in rows, and each tie stands level with its pages as far as the other ties leave room."""
    rows = {link.ref: row for row, link in enumerate(links)}
    pages: defaultdict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for link in links:
        for evidence in link.evidence:
            if evidence.joins and evidence.level == "product":
                tied = pages[evidence.kind, evidence.value]
                for row in (rows[ref] for ref in (link.ref, evidence.other) if ref in rows):
                    tied[row] = max(tied.get(row, 0), evidence.weight)
    ties: list[Tie] = []
    height = max(len(links), len(pages))
    for number, (key, tied) in enumerate(sorted(pages.items(), key=lambda item: (mean(item[1]), item[0]))):
        level = min(max(mean(tied), ties[-1].row + 1 if ties else 0), height - (len(pages) - number))
        ties.append(Tie(*key, level, tied))
    return ties


class Dot(NamedTuple):
    source: SourceReport
    x: float
    y: float
    radius: float
    is_labelled: bool


class SourceMap(NamedTuple):
    dots: list[Dot]
    edges: list[tuple[Dot, Dot, float]]
    """With their similarity as a share of the highest."""
    width: int = MAP_WIDTH
    height: int = MAP_HEIGHT


def draw_sources(sources: Iterable[SourceReport], similarities: Iterable[tuple[str, str, float]]) -> SourceMap:
    in_community = (source for source in sources if source.community is not None)
    largest = sorted(in_community, key=lambda source: (-source.pages, source.key))[:MAPPED_SOURCES]
    graph = _strongest_edges([source.key for source in largest], similarities)
    places = _lay_out(graph, largest)
    dots = {
        source.key: Dot(source, *places[source.key], _radius(source.pages / largest[0].pages), n < LABELLED_SOURCES)
        for n, source in enumerate(largest)
    }
    edges = [(dots[one], dots[other], share) for one, other, share in graph.edges(data="share")]
    return SourceMap(list(dots.values()), edges)


def _strongest_edges(keys: Sequence[str], similarities: Iterable[tuple[str, str, float]]) -> networkx.Graph:
    graph = networkx.Graph()
    graph.add_nodes_from(keys)
    edges = sorted(
        (-weight, one, other) for one, other, weight in similarities if weight > 0 and one in graph and other in graph
    )
    for weight, one, other in edges:
        if min(graph.degree[one], graph.degree[other]) < EDGES_PER_SOURCE:
            graph.add_edge(one, other, share=weight / edges[0][0])
    return graph


def _lay_out(graph: networkx.Graph, sources: Sequence[SourceReport]) -> dict[str, tuple[float, float]]:
    """Each community has a cell of a grid, in which its sources stand on a spiral, the best connected in the middle."""
    communities = defaultdict(list)
    for source in sources:
        communities[source.community].append(source.key)
    columns = math.ceil(math.sqrt(len(communities) * 1.5)) if len(communities) > 3 else max(1, len(communities))
    width, height = MAP_WIDTH / columns, MAP_HEIGHT / max(1, math.ceil(len(communities) / columns))
    reach_x, reach_y = max(width / 2 - _MARGIN_X, width / 4), max(height / 2 - _MARGIN_Y, height / 4)
    places = {}
    for cell, keys in enumerate(communities.values()):
        row, column = divmod(cell, columns)
        for turn, key in enumerate(sorted(keys, key=lambda key: -graph.degree(key, weight="share"))):
            distance, angle = math.sqrt(turn / max(1, len(keys) - 1)), turn * math.pi * (3 - math.sqrt(5))
            x, y = reach_x * distance * math.cos(angle), reach_y * distance * math.sin(angle)
            places[key] = round((column + 0.5) * width + x, 1), round((row + 0.5) * height + y, 1)
    return places


def _radius(share: float) -> float:
    return round(_RADII[0] + (_RADII[1] - _RADII[0]) * math.sqrt(share), 1)
