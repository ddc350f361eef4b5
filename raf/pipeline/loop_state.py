"""The state of a job's loop: saved in the store, and kept at hand while the process lasts."""

from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from scipy.sparse import csr_array

from raf.discover.state import LoopState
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
        self._blobs.put(_PREFIX + name, msgspec.msgpack.encode(value, enc_hook=_encode))
        super().put(name, value)

    def get(self, name: str, kind: type[T]) -> T:
        def load() -> T:
            if (data := self._blobs.get(_PREFIX + name)) is None:
                raise LookupError(f"an earlier stage of this job has not saved {name}")
            return msgspec.msgpack.decode(data, type=kind, dec_hook=_decode)

        return self.derive(name, load)

    def names(self, prefix: str) -> list[str]:
        return [name.removeprefix(_PREFIX) for name in self._blobs.names(_PREFIX + prefix)]


def _encode(value: object) -> object:
    if isinstance(value, csr_array):
        return value.data, value.indices, value.indptr, tuple(map(int, value.shape))
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.tobytes()
    raise NotImplementedError(type(value))


def _decode(kind: type, value: Any) -> object:
    if kind is csr_array:
        return csr_array(tuple(_decode(np.ndarray, part) for part in value[:3]), shape=tuple(value[3]))
    return np.frombuffer(value[1], value[0]).copy()
