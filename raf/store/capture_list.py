"""The captures of one site in one shard, as they are stored.

A capture is four numbers, each stored as its difference from the one before. A feed that repeats yesterday's rows
in yesterday's order then compresses to a few hundred bytes, however long it is.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from raf.store.columns import pack, unpack

CONTENT, TIME, ORDINAL, FEED = range(4)
"""The columns: the id of its content, its time, its place in the shard, and a checksum of its feed's path."""


class Miss(Struct, frozen=True, array_like=True, gc=False):
    """A request for a known address that gave no content."""

    key: str
    meaning: int
    """`GONE`, `UNCHANGED` or `UNANSWERED`."""
    time: int
    is_error: bool
    """The server refused or failed."""
    same_as: int = 0
    """The time of the capture that a revisit record refers to."""


class CaptureList(NamedTuple):
    rows: NDArray[np.int64]
    misses: Sequence[Miss] = ()
    paths: Sequence[str] = ()
    """Of a few of the files that held them."""

    def packed(self) -> bytes:
        return pack((np.diff(self.rows, axis=0, prepend=0).T.astype("<i8").tobytes(), self.misses, self.paths))

    @staticmethod
    def unpacked(data: bytes) -> "CaptureList":
        differences, misses, paths = unpack(data, tuple[bytes, list[Miss], list[str]])
        return CaptureList(np.frombuffer(differences, "<i8").reshape(4, -1).T.cumsum(axis=0), misses, paths)


class CaptureLists(Mapping[int, CaptureList]):
    """By shard. Each stays compressed but for the time that it is used."""

    def __init__(self, packed: Mapping[int, bytes]) -> None:
        self.packed = packed

    def __getitem__(self, shard_id: int) -> CaptureList:
        return CaptureList.unpacked(self.packed[shard_id])

    def __iter__(self) -> Iterator[int]:
        return iter(self.packed)

    def __len__(self) -> int:
        return len(self.packed)

    def content_ids(self, shard_ids: Iterable[int]) -> set[int]:
        return set(chain.from_iterable(self[shard_id].rows[:, CONTENT].tolist() for shard_id in shard_ids))
