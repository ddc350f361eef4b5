"""Where the bars go in the chart of what counted for and against a pair. Each starts where the one before it ended."""

from itertools import accumulate
from typing import NamedTuple

from scipy.special import expit

from raf.resolve.reasons import Account, Reason

MARGIN = 0.3
"""In log-odds, at both ends."""
THINNEST = 0.4
"""In percent of the width, so that the smallest bar still shows."""


class Bar(NamedTuple):
    reason: Reason
    left: float
    width: float
    """In percent."""
    probability: float
    """After this reason and those above it."""


class Waterfall(NamedTuple):
    start: float
    """The probability before any reason. It includes what counted too little to have a bar."""
    bars: list[Bar]
    even: float
    """Where the odds are even, in percent."""


def draw_waterfall(account: Account) -> Waterfall:
    scored = account.scored.product
    shown = [reason for reason in account.reasons if round(reason.weight, 1)]
    start = scored.start + sum(finding.weight for finding in scored.findings) - sum(reason.weight for reason in shown)
    levels = list(accumulate((reason.weight for reason in shown), initial=start))
    low, high = min(0, *levels) - MARGIN, max(0, *levels) + MARGIN

    def percent(distance: float) -> float:
        return round(100 * distance / (high - low), 2)

    bars = [
        Bar(reason, percent(min(before, after) - low), max(THINNEST, percent(abs(reason.weight))), float(expit(after)))
        for reason, before, after in zip(shown, levels, levels[1:], strict=False)
    ]
    return Waterfall(float(expit(start)), bars, percent(-low))
