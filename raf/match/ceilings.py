"""How likely a match can be at most, given a conflict such as another amount.

Trees weigh a conflict against all that speaks for a pair, and where little else is on offer, much speaks for it. But
no likeness makes 15 kg the same product as 1.5 kg. So each conflict has a ceiling, which is learnt too: how often
look-alikes match in spite of it.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from raf.arrays import Floats, Indexes, Mask
from raf.match.fitting import Examples
from raf.match.model import Ceiling
from raf.match.signals import Measurements, Outcomes, Signal

HIGHEST = 0.45
"""A conflict that matches have more often than this, against look-alikes with none, is left to the trees."""
LOWEST = 0.01

NO_CEILING = 99.0


def learn_ceilings(signals: Sequence[Signal], look_alikes: Examples) -> list[Ceiling]:
    conflicts = [(s, label) for s in signals if isinstance(s, Outcomes) for label in s.conflicts]
    found = np.array([signal.is_any(look_alikes.measured, label) for signal, label in conflicts])

    def matching(answers: Floats, is_counted: Mask) -> float:
        weights = look_alikes.importance * (is_counted & ~np.isnan(answers))
        return float((weights @ np.nan_to_num(answers) + 0.5) / (weights.sum() + 1))

    def ceiling(answers: Floats, has_it: Mask) -> float:
        share = max(LOWEST, matching(answers, has_it) / matching(answers, ~found.any(axis=0)))
        return round(float(np.log(share / (1 - share))), 2) if share < HIGHEST else NO_CEILING

    learnt = (
        Ceiling(
            signal.name,
            signal.labels.index(label) + 1,
            ceiling(look_alikes.product, own),
            ceiling(look_alikes.model, own),
        )
        for (signal, label), own in zip(conflicts, found, strict=True)
    )
    return [found for found in learnt if min(found.product, found.model) < NO_CEILING]


def reached(ceilings: Sequence[Ceiling], measured: Measurements) -> Iterator[tuple[Ceiling, Mask]]:
    """Each ceiling on a signal that was measured, and the pairs that it holds for."""
    return ((own, measured[own.signal] == own.outcome) for own in ceilings if own.signal in measured)


def lowest_reached(ceilings: Sequence[Ceiling], measured: Measurements) -> Indexes:
    """For each pair, the index of the lowest ceiling on one product that holds for it, or -1."""
    lowest = np.full(len(next(iter(measured.values()))), -1)
    for ceiling, is_reached in reached(sorted(ceilings, key=lambda own: -min(own.product, own.model)), measured):
        lowest[is_reached] = ceilings.index(ceiling)
    return lowest


def capped(odds: Floats, ceilings: Sequence[Ceiling], measured: Measurements) -> Floats:
    """`odds` has a row for each level. In the result one product is never likelier than one model."""
    product, model = odds[0], np.maximum(*odds)
    for ceiling, is_reached in reached(ceilings, measured):
        product = np.where(is_reached, np.minimum(product, ceiling.product), product)
        model = np.where(is_reached, np.minimum(model, ceiling.model), model)
    return np.array([np.minimum(product, model), model], np.float32)
