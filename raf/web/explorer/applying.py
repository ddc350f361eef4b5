"""How the explorer's host runs the job that applies waiting decisions."""

from typing import NamedTuple, Protocol

from raf.store.collection import Collection
from raf.web.visitor import Visitor


class Attempt(NamedTuple):
    """The last job that the explorer started for a collection."""

    is_running: bool = False
    failure: str = ""
    url: str = ""
    """Where the host shows more about it."""


class Applier(Protocol):
    def start(self, collection: Collection, visitor: Visitor) -> None:
        """Returns at once. Raises `RafError` if it cannot be started."""

    def attempt(self, collection: Collection) -> Attempt: ...
