"""Segment selection: a page shows each attribute once (uniqueness), and near the others (proximity)."""

import numpy as np

from raf.wrappers.guess.crf import Matrix

PROXIMITY_WEIGHT = 0.5
"""What a region's score loses each time its distance from the other attributes grows by a factor of e."""
SHARING_PENALTY = 4.0
"""Two attributes share a region now and then, as a publisher and a date do, but far more often one guess is wrong."""


def select_unique(scores: Matrix) -> list[int]:
    """Each attribute's region. Where two want the same one, the surer one goes first."""
    scores, chosen = scores.copy(), {}
    while left := [attribute for attribute in range(scores.shape[1]) if attribute not in chosen]:
        attribute = max(left, key=lambda attribute: scores[:, attribute].max())
        chosen[attribute] = int(scores[:, attribute].argmax())
        scores[chosen[attribute]] -= SHARING_PENALTY
    return [chosen[attribute] for attribute in sorted(chosen)]


def favour_proximity(scores: Matrix) -> Matrix:
    """Lowers each score by the region's distance from the other attributes' likely places.

    That distance is the slides' weight of a segment. They take the least weight among segments that the CRF labelled,
    which lets a dense block of related items win; here it only tips the balance.
    """
    regions, attributes = scores.shape
    if attributes < 2:
        return scores
    places = np.exp(scores - scores.max(axis=0))
    places /= places.sum(axis=0)
    kernel = np.log1p(np.abs(np.arange(1 - regions, regions)))
    distances = np.column_stack([np.convolve(place, kernel, "valid") for place in places.T])
    from_others = (distances.sum(axis=1, keepdims=True) - distances) / (attributes - 1)
    favoured: Matrix = scores - PROXIMITY_WEIGHT * (from_others - from_others.min(axis=0))
    return favoured
