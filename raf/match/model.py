"""The weights, as data: small decision trees, whose leaves add up to the log-odds of one product and of one model."""

from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from raf.arrays import Floats, blocks
from raf.match.signals import Bytes, Measurements

Level = Literal["product", "model"]
LEVELS: tuple[Level, ...] = ("product", "model")

WEIGHTS_FILE = "weights.json"

DEPTH = 4
SPLITS = 2**DEPTH - 1
"""Trees are complete. Node `n` has the children `2n + 1` and `2n + 2`, and the nodes after the splits are leaves."""

UNIT = 1000
"""Values are whole thousandths, so that no order of adding them can change a result."""

PAIRS_AT_ONCE = 512
"""So many pairs in all nodes still fit the processor's cache."""


class Tree(Struct, frozen=True, array_like=True):
    """A pair goes to a node's second child if its value of the node's signal is in the node's range."""

    signals: list[int]
    lowest: list[int]
    highest: list[int]
    product: list[int]
    model: list[int]
    """For every node, what it adds to the log-odds. Only leaves count. The others say which signal earned what."""


class Forest(Struct, frozen=True, dict=True):
    signals: list[str]
    trees: list[Tree]

    def log_odds(self, measured: Measurements) -> Floats:
        """A row for each level, and a column for each pair."""
        values = np.array([measured[name] for name in self.signals], np.uint8)
        leaves = np.arange(len(self.trees))[:, None] * (2 * SPLITS + 1) + SPLITS
        sums = [
            self._values.take(self._leaves(values[:, block]) + leaves, axis=0).sum(axis=0)
            for block in blocks(values.shape[1], PAIRS_AT_ONCE)
        ]
        return np.asarray(np.concatenate(sums).T / UNIT)

    def contributions(self, measured: Measurements, pair: int, level: Level) -> Iterator[tuple[str, float]]:
        """What the splits on the pair's way added, by their signal. The empty name has what holds for any pair."""
        signals, lowest, widths = self._splits
        found = np.array([measured[name][pair] for name in self.signals], np.uint8)
        is_inside = found[signals] - lowest[:, :, 0] <= widths[:, :, 0]
        values = self._values[:, LEVELS.index(level)].reshape(-1, 2 * SPLITS + 1)
        trees, ways = np.arange(len(self.trees))[:, None], np.zeros((len(self.trees), DEPTH + 1), np.intp)
        for depth in range(DEPTH):
            ways[:, depth + 1] = 2 * ways[:, depth] + 1 + is_inside[trees[:, 0], ways[:, depth]]
        asked, added = signals[trees, ways[:, :-1]].ravel(), np.diff(values[trees, ways]).ravel()
        sums = (np.bincount(asked, added) / UNIT).tolist()
        yield "", int(values[:, 0].sum()) / UNIT
        yield from ((self.signals[signal], sums[signal]) for signal in np.unique(asked).tolist())

    def _leaves(self, values: Bytes) -> Bytes:
        """Trees by pairs. All splits are tested, which is quicker than following each pair's way."""
        signals, lowest, widths = self._splits
        is_inside = (values[signals] - lowest <= widths).view(np.uint8)  # Bytes below `lowest` wrap around.
        leaves = is_inside[:, SPLITS // 2 :]
        for height in range(1, DEPTH):
            count = 2 ** (DEPTH - 1 - height)
            left, right = leaves[:, ::2], leaves[:, 1::2] + np.uint8(2**height)
            leaves = left + is_inside[:, count - 1 : 2 * count - 1] * (right - left)
        return leaves[:, 0]

    @cached_property
    def _splits(self) -> tuple[NDArray[np.intp], Bytes, Bytes]:
        columns = np.array([(tree.signals, tree.lowest, tree.highest) for tree in self.trees]).reshape(-1, 3, SPLITS)
        lowest, highest = columns[:, 1, :, None].astype(np.uint8), columns[:, 2, :, None].astype(np.uint8)
        return columns[:, 0].astype(np.intp), lowest, highest - lowest

    @cached_property
    def _values(self) -> NDArray[np.int32]:
        values = [pair for tree in self.trees for pair in zip(tree.product, tree.model, strict=True)]
        return np.array(values, np.int32).reshape(-1, len(LEVELS))


class Ceiling(Struct, frozen=True, array_like=True):
    """The highest log-odds of a pair in which a signal has this outcome."""

    signal: str
    outcome: int
    product: float
    model: float


class MatchModel(Struct, frozen=True, dict=True, omit_defaults=True):
    first_pass: Forest
    """For two offers by themselves."""
    second_pass: Forest
    """For two offers among their rivals, and with what the first pass taught about the crawl."""
    same_barcode: Forest
    """For offers that share a barcode. Their titles may then be in two languages, but a multipack is still no match."""
    ceilings: list[Ceiling]
    adapted: dict[int, list[Tree]] = {}
    """By community, the trees that a job has added to the second pass."""

    def second_pass_in(self, scope: int) -> Forest:
        return self._adapted_forests.get(scope, self.second_pass)

    @cached_property
    def _adapted_forests(self) -> dict[int, Forest]:
        signals, trees = self.second_pass.signals, self.second_pass.trees
        return {scope: Forest(signals, trees + added) for scope, added in self.adapted.items()}


@cache
def default_model() -> MatchModel:
    return msgspec.json.decode(files("raf.match").joinpath(WEIGHTS_FILE).read_bytes(), type=MatchModel)
