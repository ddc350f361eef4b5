"""What the steps of the loop hand to each other."""

from collections.abc import Callable
from typing import TypeVar, cast

T = TypeVar("T")


class LoopState:
    """Values by name, in this process alone. A job's state, `raf.pipeline.loop_state`, also saves them."""

    def __init__(self) -> None:
        self._at_hand: dict[str, object] = {}

    def put(self, name: str, value: object) -> None:
        self._at_hand[name] = value

    def get(self, name: str, kind: type[T]) -> T:
        return cast(T, self._at_hand[name])

    def names(self, prefix: str) -> list[str]:
        """Those of the values that were put, sorted."""
        return sorted(name for name in self._at_hand if name.startswith(prefix))

    def has(self, name: str) -> bool:
        return name in self.names(name)

    def derive(self, name: str, make: Callable[[], T]) -> T:
        """A value that is quicker to make again than to save."""
        if name not in self._at_hand:
            self._at_hand[name] = make()
        return cast(T, self._at_hand[name])

    def release(self, *names: str) -> None:
        """Free the process's memory of values that no later step needs."""
        for name in names:
            self._at_hand.pop(name, None)

    def release_all(self) -> None:
        self._at_hand.clear()
