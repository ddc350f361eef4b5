"""How long work tells how far it has come, without knowing who listens."""

from collections.abc import Callable

Meter = Callable[[str, int, int], None]
"""Is told a step, how much of it is done, and its total, as in `("pairs compared", 20_000, 50_000)`.

A step that cannot be counted has a total of 0.
"""


def unmetered(_step: str, _done: int, _total: int) -> None:
    pass
