"""How likely a match can be at most, given a conflict such as another amount.

Trees weigh a conflict against all that speaks for a pair, and where little else is on offer, much speaks for it. But
no likeness makes 15 kg the same product as 1.5 kg. So each conflict has a ceiling, which is learnt too: how often
look-alikes match in spite of it.

A copy has a floor instead. The labelled sets have next to none, and without it two copies would outdo each other.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import logit

from raf.arrays import Floats, Indexes, Mask
from raf.match.comparisons.copies import COPIES
from raf.match.comparisons.identifiers import shares_barcode
from raf.match.fitting import Examples
from raf.match.model import LEVELS, Ceiling, Level
from raf.match.passes import TIE_SIGNALS
from raf.match.signals import MISSING, Measurements, Outcomes, Signal

LEFT_TO_TREES = 2 / 3
"""A conflict under which look-alikes match more often than this is left to the trees."""

LOWEST, HIGHEST = 0.01, 0.4
"""Of a ceiling. It stays below the default cut-off, as a wrong link costs more than a missing one."""

ASSUMED_MATCHES = 5
"""A conflict is taken to be harmless until more pairs than this say otherwise."""

NO_CEILING = 99.0

COPY_ODDS = 6.0


def learn_ceilings(signals: Sequence[Signal], look_alikes: Sequence[Examples]) -> list[Ceiling]:
    """Each ceiling is the lowest that any of the bodies of examples shows.

    Real labels count some kits and packs as the product itself. Generated ones do not, but have more typing errors.
    """

    def matching(examples: Examples, answers: Floats, has_it: Mask) -> float:
        weights = examples.importance * (has_it & ~np.isnan(answers))
        return float((weights @ np.nan_to_num(answers) + ASSUMED_MATCHES) / (weights.sum() + ASSUMED_MATCHES))

    def ceiling(signal: Outcomes, label: str, level: Level) -> float:
        """What parts two products, and is no mark of a variant, parts their models too."""
        if level == "model" and signal.is_of_variants:
            return NO_CEILING
        shares = {
            name: min(matching(own, getattr(own, name), signal.is_any(own.measured, label)) for own in look_alikes)
            for name in LEVELS
        }
        if min(shares[level], shares["product"]) >= LEFT_TO_TREES:
            return NO_CEILING
        return round(float(logit(np.clip(shares[level], LOWEST, HIGHEST))), 2)

    conflicts = ((signal, label) for signal in signals if isinstance(signal, Outcomes) for label in signal.conflicts)
    learnt = (
        Ceiling(signal.name, signal.labels.index(label) + 1, *(ceiling(signal, label, level) for level in LEVELS))
        for signal, label in conflicts
    )
    return [found for found in learnt if min(found.product, found.model) < NO_CEILING]


def reached(ceilings: Sequence[Ceiling], measured: Measurements) -> Iterator[tuple[Ceiling, Mask]]:
    """Each ceiling on a signal that was measured, and the pairs that it holds for."""
    return ((own, measured[own.signal] == own.outcome) for own in ceilings if own.signal in measured)


def lowest_reached(ceilings: Sequence[Ceiling], measured: Measurements) -> Indexes:
    """For each pair, the index of the lowest ceiling on one product that holds for it, or -1.

    A tie is given only where no other conflict holds, since grouping may pass over a tie. A pair that shares a barcode
    is judged without its rivals, and so has none.
    """
    may_tie = ~shares_barcode(measured)
    lowest = np.full(len(may_tie), -1)
    ranked = sorted(ceilings, key=lambda own: (own.signal not in TIE_SIGNALS, -min(own.product, own.model)))
    for ceiling, is_reached in reached(ranked, measured):
        lowest[is_reached & may_tie if ceiling.signal in TIE_SIGNALS else is_reached] = ceilings.index(ceiling)
    return lowest


def is_tie(ceilings: Sequence[Ceiling], measured: Measurements) -> Mask:
    """Whether a pair's only conflict is that another offer of a shop fits as well."""
    ties = [at for at, ceiling in enumerate(ceilings) if ceiling.signal in TIE_SIGNALS]
    return np.isin(lowest_reached(ceilings, measured), ties)


def is_copy(measured: Measurements) -> Mask:
    return np.asarray(measured[COPIES.name] != MISSING)


def capped(odds: Floats, ceilings: Sequence[Ceiling], measured: Measurements) -> Floats:
    """`odds` has a row for each level. In the result one product is never likelier than one model."""
    odds = np.where(is_copy(measured), np.maximum(odds, COPY_ODDS), odds)
    product, model = odds[0], np.maximum(*odds)
    for ceiling, is_reached in reached(ceilings, measured):
        np.minimum(product, ceiling.product, out=product, where=is_reached)
        np.minimum(model, ceiling.model, out=model, where=is_reached)
    return np.array([np.minimum(product, model), model], np.float32)
