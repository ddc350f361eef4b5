"""A linear-chain CRF. CRFsuite trains it, and its weights are then plain numbers.

CRFsuite does not check the binary models that it opens, so none is ever saved: inference is done here.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
from msgspec import Struct
from numpy.typing import NDArray

Features = list[str]
Matrix = NDArray[np.float64]

NOISE = 0
"""The label of a region that is no attribute's value. Attributes are numbered from 1."""
L2_PENALTY = 1.0
MAX_ITERATIONS = 80
MIN_WEIGHT = 1e-3


class Crf(Struct, frozen=True):
    states: dict[str, list[float]]
    """For each feature, its weight for each label."""
    transitions: list[list[float]]

    def marginals(self, sequence: Sequence[Features]) -> Matrix:
        """For each item, the probability of each label, by the forward-backward algorithm."""
        scores = self._scores(sequence)
        emissions = np.exp(scores - scores.max(axis=1, keepdims=True))
        transitions = np.exp(np.array(self.transitions))
        forward, backward = emissions.copy(), np.ones_like(emissions)
        for at in range(1, len(sequence)):
            forward[at] *= forward[at - 1] @ transitions
            forward[at] /= forward[at].sum()
        for at in range(len(sequence) - 2, -1, -1):
            backward[at] = transitions @ (emissions[at + 1] * backward[at + 1])
            backward[at] /= backward[at].sum()
        joint: Matrix = forward * backward
        joint /= joint.sum(axis=1, keepdims=True)
        return joint

    def viterbi(self, sequence: Sequence[Features]) -> list[int]:
        """The likeliest labelling of the whole sequence."""
        scores, transitions = self._scores(sequence), np.array(self.transitions)
        best, came_from = scores[0], []
        for row in scores[1:]:
            paths = best[:, None] + transitions
            came_from.append(paths.argmax(axis=0))
            best = paths.max(axis=0) + row
        labels = [int(best.argmax())]
        for step in reversed(came_from):
            labels.append(int(step[labels[-1]]))
        return labels[::-1]

    def _scores(self, sequence: Sequence[Features]) -> Matrix:
        zero = [0.0] * len(self.transitions)
        return np.array([np.sum([zero, *filter(None, map(self.states.get, item))], axis=0) for item in sequence])


def train_crf(sequences: Iterable[tuple[Sequence[Features], Sequence[int]]], labels: int) -> Crf:
    parameters = {"c2": L2_PENALTY, "max_iterations": MAX_ITERATIONS, "feature.possible_states": True}
    trainer = pycrfsuite.Trainer(params=parameters, verbose=False)
    # The weights come back through a text dump, which crawled words could break. So features go in as numbers.
    numbers: dict[str, str] = {}
    for sequence, truth in sequences:
        items = [[numbers.setdefault(feature, str(len(numbers))) for feature in item] for item in sequence]
        trainer.append(items, list(map(str, truth)))
    with TemporaryDirectory() as folder:
        trainer.train(path := str(Path(folder, "model")))
        tagger = pycrfsuite.Tagger()
        with tagger.open(path):
            weights = tagger.info()
    names = list(numbers)
    states: dict[str, list[float]] = {}
    for (number, label), weight in weights.state_features.items():
        if abs(weight) >= MIN_WEIGHT:
            states.setdefault(names[int(number)], [0.0] * labels)[int(label)] = round(weight, 4)
    transitions = [[weights.transitions.get((str(a), str(b)), 0.0) for b in range(labels)] for a in range(labels)]
    return Crf(dict(sorted(states.items())), transitions)
