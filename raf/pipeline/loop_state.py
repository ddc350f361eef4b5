"""The state of a job's loop: saved in the store, and kept at hand while the process lasts."""

from typing import TypeVar
from weakref import WeakKeyDictionary

from raf.discover.state import LoopState
from raf.pipeline.codec import decode, encode
from raf.pipeline.job import Job
from raf.store.blobs import Blobs

T = TypeVar("T")

_PREFIX = "loop/"
_states: "WeakKeyDictionary[Job, SavedLoopState]" = WeakKeyDictionary()


class SavedLoopState(LoopState):
    """What was put can be got in any process, even after it was released."""

    def __init__(self, blobs: Blobs) -> None:
        super().__init__()
        self._blobs = blobs

    @staticmethod
    def of(job: Job) -> "SavedLoopState":
        return _states.setdefault(job, SavedLoopState(job.scratch))

    def put(self, name: str, value: object) -> None:
        self._blobs.put(_PREFIX + name, encode(value))
        super().put(name, value)

    def get(self, name: str, kind: type[T]) -> T:
        def load() -> T:
            if (data := self._blobs.get(_PREFIX + name)) is None:
                raise LookupError(f"an earlier stage of this job has not saved {name}")
            return decode(data, kind)

        return self.derive(name, load)

    def names(self, prefix: str) -> list[str]:
        return [name.removeprefix(_PREFIX) for name in self._blobs.names(_PREFIX + prefix)]
