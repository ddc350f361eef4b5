"""How long work tells how far it has come, without knowing who listens."""

from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

Meter = Callable[[str, int, int], None]
"""Is told a step, how much of it is done, and its total, as in `("pages scored", 20_000, 50_000)`.

A step that cannot be counted has a total of 0.
"""


class Count(NamedTuple):
    """How far a step has come."""

    step: str
    done: int
    total: int

    def time_left(self, seconds_spent: float) -> timedelta | None:
        """At the step's mean speed so far. Workers finish in bursts, so the speed of the moment would mislead."""
        return timedelta(seconds=round(seconds_spent * (self.total - self.done) / self.done)) if self.done else None


def unmetered(_step: str, _done: int, _total: int) -> None:
    pass
