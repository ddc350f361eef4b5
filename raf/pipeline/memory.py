"""What the stages of one job hand to each other: saved in the store, and kept at hand while the process lasts."""

from collections.abc import Callable
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from scipy.sparse import csr_array

from raf.pipeline.job import Job
from raf.store.blobs import Blobs

T = TypeVar("T")

_PREFIX = "loop/"
_memories: "WeakKeyDictionary[Job, Memory]" = WeakKeyDictionary()


class Memory:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._at_hand: dict[str, object] = {}

    @staticmethod
    def of(job: Job) -> "Memory":
        return _memories.setdefault(job, Memory(job.scratch))

    def put(self, name: str, value: object) -> None:
        self._blobs.put(_PREFIX + name, msgspec.msgpack.encode(value, enc_hook=_encode))
        self._at_hand[name] = value

    def get(self, name: str, kind: type[T]) -> T:
        def load() -> T:
            if (data := self._blobs.get(_PREFIX + name)) is None:
                raise LookupError(f"an earlier stage of this job has not saved {name}")
            return msgspec.msgpack.decode(data, type=kind, dec_hook=_decode)

        return self.derive(name, load)

    def derive(self, name: str, make: Callable[[], T]) -> T:
        """A value that is quicker to make again than to store."""
        if name not in self._at_hand:
            self._at_hand[name] = make()
        return cast(T, self._at_hand[name])

    def names(self, prefix: str) -> list[str]:
        return [name.removeprefix(_PREFIX) for name in self._blobs.names(_PREFIX + prefix)]

    def has(self, name: str) -> bool:
        return name in self.names(name)

    def release(self, *names: str) -> None:
        """Free the process's memory of these values. What was put can still be got."""
        for name in names:
            self._at_hand.pop(name, None)

    def release_all(self) -> None:
        self._at_hand.clear()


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
