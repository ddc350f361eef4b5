"""Line charts by iteration, head and tail apart, as in the paper's Figures 12 and 13. Only the geometry."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from raf.discover.report import HeadTail, IterationReport

WIDTH, HEIGHT = 300, 170
LEFT, RIGHT, TOP, BOTTOM = 44, 286, 10, 146
MAX_X_LABELS = 8
MAX_Y_STEPS = 4


class Point(NamedTuple):
    x: float
    y: float
    iteration: int
    value: int


class Line(NamedTuple):
    label: str
    is_head: bool
    is_dashed: bool
    points: list[Point]


class Tick(NamedTuple):
    position: float
    label: str


class Chart(NamedTuple):
    title: str
    lines: list[Line]
    x_ticks: list[Tick]
    y_ticks: list[Tick]


def iteration_charts(reports: Sequence[IterationReport]) -> list[Chart]:
    extractors = {"kept": [r.extractors_kept for r in reports], "dropped": [r.extractors_dropped for r in reports]}
    return [
        _chart("Sources reached", {"": [report.sources for report in reports]}),
        _chart("Extractors", extractors),
        _chart("Identifiers", {"": [report.identifiers for report in reports]}),
        _chart("Links", {"": [report.links for report in reports]}),
    ]


def _chart(title: str, measures: Mapping[str, list[HeadTail]]) -> Chart:
    """Every line starts at nothing, before the first iteration. Those of a second measure are dashed."""
    last = max(1, *(len(counts) for counts in measures.values()))
    highest = max((max(count.head, count.tail) for counts in measures.values() for count in counts), default=0)
    step = _round_step(highest / MAX_Y_STEPS)
    top = step * max(1, math.ceil(highest / step))

    def x(iteration: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * iteration / last, 1)

    def y(value: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / top, 1)

    lines = []
    for place, (name, counts) in enumerate(measures.items()):
        for part, values in (("head", [c.head for c in counts]), ("tail", [c.tail for c in counts])):
            points = [Point(x(number), y(value), number, value) for number, value in enumerate([0, *values])]
            lines.append(Line(f"{part} {name}".strip(), part == "head", place > 0, points))
    x_ticks = [Tick(x(number), str(number)) for number in range(0, last + 1, _round_step(last / MAX_X_LABELS))]
    return Chart(title, lines, x_ticks, [Tick(y(value), _short(value)) for value in range(0, top + 1, step)])


def _round_step(at_least: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50... that is large enough."""
    power = 10 ** math.floor(math.log10(max(at_least, 1)))
    return next(int(factor * power) for factor in (1, 2, 5, 10) if factor * power >= at_least)


def _short(value: int) -> str:
    for size, suffix in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return str(value)
