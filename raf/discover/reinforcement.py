"""Mutual reinforcement of belief in extractors and identifiers (section 4)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from raf.arrays import Floats

BELIEVED = 0.5
"""The paper's threshold, for extractors and identifiers alike."""

INITIAL_BELIEF = 0.5
TOLERANCE = 1e-4
MOST_ROUNDS = 100

PRIOR_WEIGHT = 0.3
"""What is expected of an extractor counts as much as this many identifiers seen on another site."""


def id_weight(is_discarded_elsewhere: NDArray[np.bool_], is_repeated: NDArray[np.bool_]) -> Floats:
    """Equation 2."""
    return 1 / (1.0 + is_discarded_elsewhere + is_repeated)


def principal_beliefs(confidence: csr_array) -> tuple[Floats, Floats]:
    """Algorithm 1 as printed: beliefs in the identifiers (rows) and in the extractors (columns), the best at 1.

    These gather on the largest source, so they can rank identifiers but cannot filter them.
    """
    extractors = _settle(lambda belief: _by_maximum(confidence.T @ (confidence @ belief)), confidence.shape[1])
    return _by_maximum(confidence @ extractors), extractors


def relative_beliefs(agreeing: csr_array, meeting: csr_array, expect: Callable[[Floats], Floats]) -> Floats:
    """Algorithm 1, normalised by degree: an extractor is judged by the share of its own identifiers that hold up.

    `meeting[r, q]` is the weight of the identifiers of `r` that `q` finds on another site, and `agreeing[r, q]` of
    those whose pages agree in other ways too. Both count as far as `q` is believed.
    """

    def step(belief: Floats) -> Floats:
        updated: Floats = (agreeing @ belief + PRIOR_WEIGHT * expect(belief)) / (meeting @ belief + PRIOR_WEIGHT)
        return updated

    return _settle(step, agreeing.shape[0])


def _settle(step: Callable[[Floats], Floats], size: int) -> Floats:
    belief = np.full(size, INITIAL_BELIEF)
    for _ in range(MOST_ROUNDS):
        belief, before = step(belief), belief
        if np.abs(belief - before).max(initial=0) < TOLERANCE:
            break
    return belief


def _by_maximum(vector: Floats) -> Floats:
    return vector / (float(vector.max(initial=0)) or 1.0)
