"""Trees from labelled pairs, by gradient boosting. One tree serves both levels, of which a label may know only one."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from raf.arrays import Floats, Indexes, Mask
from raf.match.model import DEPTH, LEVELS, SPLITS, UNIT, Forest, Tree
from raf.match.signals import STEPS, Bytes, Measurements, Outcomes, Signal, joined, rows_of

VALUES = STEPS + 1

SIGNAL_SHARE = 0.35
"""Each tree sees only some of the signals, so that no few of them carry all, and fail together on other goods."""

EXAMPLES_A_TREE = 25_000
"""Each tree learns from a sample, in which the pairs that are still misjudged are likeliest."""

LARGEST_STEP = 3.0
"""In log-odds. Where all pairs of a node are misjudged with certainty, Newton's step would be far longer."""


class Examples(NamedTuple):
    measured: Measurements
    product: Floats
    model: Floats
    """1 for a match, 0 for none, and NaN where that is not known."""
    importance: Floats
    """How many pairs each stands for."""

    def where(self, is_kept: Mask) -> "Examples":
        return Examples(rows_of(self.measured, is_kept), *(column[is_kept] for column in self[1:]))

    @staticmethod
    def join(parts: Sequence["Examples"]) -> "Examples":
        measured, *columns = zip(*parts, strict=True)
        return Examples(joined(measured), *map(np.concatenate, columns))


class Boosting(NamedTuple):
    trees: int
    rate: float
    """The share of each tree's step that is taken."""
    caution: float
    """Added to the curvature of every node, so that a node of few pairs moves little."""


def fit(signals: Sequence[Signal], examples: Examples, boosting: Boosting, start: Forest | None = None) -> Forest:
    """A new forest, or `start` with further trees."""
    names = [signal.name for signal in signals]
    values = np.array([examples.measured[name] for name in names], np.uint8)
    answers = np.array([examples.product, examples.model])
    importance, answers = examples.importance * ~np.isnan(answers), np.nan_to_num(answers)
    odds = start.log_odds(examples.measured) if start else np.zeros(answers.shape)
    trees = list(start.trees if start else ())
    for number in range(boosting.trees):
        random = np.random.default_rng(number)  # The signals are drawn first, so no further example changes them.
        seen = np.sort(random.permutation(len(signals))[: max(DEPTH * 2, int(SIGNAL_SHARE * len(signals)))])
        chances = expit(odds)
        slopes = np.concatenate([importance * (answers - chances), importance * chances * (1 - chances)])
        rows, weights = _sample(np.abs(slopes).sum(axis=0), random)
        trees.append(_grow(signals, seen, values[seen].take(rows, axis=1), slopes[:, rows] * weights, boosting))
        odds += _apply(trees[-1], values)
    return Forest(names, trees)


def _sample(sizes: Floats, random: np.random.Generator) -> tuple[Indexes, Floats]:
    chances = np.minimum(1, EXAMPLES_A_TREE * sizes / max(sizes.sum(), 1e-12))
    rows = np.flatnonzero(random.random(len(sizes)) < chances)
    return rows, 1 / chances[rows]


def _grow(signals: Sequence[Signal], seen: Indexes, values: Bytes, slopes: Floats, boosting: Boosting) -> Tree:
    """`values` has a row for each signal that is `seen`. `slopes` has the levels' gradients, then their curvatures."""
    ranges = np.concatenate([np.insert(_ranges(signals[number]), 0, row, axis=1) for row, number in enumerate(seen)])
    row, lowest, highest, direction = ranges.T
    nodes, levels = np.zeros(values.shape[1], np.intp), len(LEVELS)
    chosen: list[int] = []
    sums = [slopes.sum(axis=1, keepdims=True)]
    for depth in range(DEPTH):
        count, keys = 2**depth, nodes * VALUES
        counted = [[np.bincount(own, slope, count * VALUES) for slope in slopes] for own in keys + values]
        below = np.pad(np.reshape(counted, (len(seen), -1, count, VALUES)).cumsum(axis=3), [(0, 0)] * 3 + [(1, 0)])
        inside = (below[row, :, :, highest + 1] - below[row, :, :, lowest]).transpose(1, 2, 0)
        sides = np.array([sums[-1][:, :, None] - inside, inside])
        steps = sides[:, :levels] / (sides[:, levels:] + boosting.caution)
        gains = (steps * sides[:, :levels]).sum(axis=(0, 1))
        is_wrong_way = ((steps[1] - steps[0]) * sides[:, levels:].min(axis=0)).sum(axis=0) * direction < 0
        best = np.where(is_wrong_way, -1, gains).argmax(axis=1)
        chosen += best.tolist()
        sums.append(sides[:, :, np.arange(count), best].transpose(1, 2, 0).reshape(len(slopes), -1))
        own = values[row[best][nodes], np.arange(len(nodes))]
        nodes = 2 * nodes + ((lowest[best][nodes] <= own) & (own <= highest[best][nodes]))
    totals = np.concatenate(sums, axis=1)
    steps = (totals[:levels] / (totals[levels:] + boosting.caution)).clip(-LARGEST_STEP, LARGEST_STEP)
    product, model = np.rint(UNIT * boosting.rate * steps).astype(int).tolist()
    return Tree(seen[row[chosen]].tolist(), lowest[chosen].tolist(), highest[chosen].tolist(), product, model)


@cache
def _ranges(signal: Signal) -> Indexes:
    """The ranges that a node may test, each with the sign that its inside must have against its outside, or 0."""
    if isinstance(signal, Outcomes):
        last = len(signal.labels)
        return np.array([(0, 0, 0), *((low, high, 0) for low in range(1, last + 1) for high in range(low, last + 1))])
    from_above = ((step, STEPS, signal.direction) for step in range(2, VALUES))
    from_below = ((1, step, -signal.direction) for step in range(1, STEPS))
    return np.array([(0, 0, 0), *from_above, *from_below])


def _apply(tree: Tree, values: Bytes) -> Floats:
    tests = zip(tree.signals, tree.lowest, tree.highest, strict=True)
    is_inside = np.array([(low <= values[signal]) & (values[signal] <= high) for signal, low, high in tests])
    nodes, pairs = np.zeros(values.shape[1], np.intp), np.arange(values.shape[1])
    while len(nodes) and nodes[0] < SPLITS:
        nodes = 2 * nodes + 1 + is_inside[nodes, pairs]
    return np.asarray(np.array([tree.product, tree.model])[:, nodes] / UNIT)
