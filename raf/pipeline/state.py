"""A job's state in the store, where any process finds it. Nothing is held in memory between two calls."""

from collections.abc import Iterable
from itertools import count, takewhile
from pathlib import Path
from typing import TypeVar

from raf.pipeline.codec import decode, encode
from raf.pipeline.job import Job
from raf.state import State
from raf.store.blobs import Blobs
from raf.store.tables import job_blobs

T = TypeVar("T")

PIECE_BYTES = 32 << 20
"""A larger value is stored in pieces, as a database limits the size of a cell and copies it several times."""


class MissingState(LookupError):
    """No earlier step has saved the value, or a later job has dropped it."""


class SavedState(State):
    def __init__(self, blobs: Blobs, prefix: str, spill_folder: Path) -> None:
        super().__init__(spill_folder)
        self.blobs, self.prefix = blobs, prefix

    def put(self, name: str, value: object) -> None:
        """The first piece is written last, so a value is there whole or not at all. A short piece ends it."""
        data = memoryview(encode(value))
        for number in reversed(range(len(data) // PIECE_BYTES + 1)):
            self.blobs.put(self._piece(name, number), data[number * PIECE_BYTES :][:PIECE_BYTES].tobytes())

    def get(self, name: str, kind: type[T]) -> T:
        data = bytearray()
        for number in count():
            if (piece := self.blobs.get(self._piece(name, number))) is None:
                raise MissingState(self.prefix + name)
            data += piece
            if len(piece) < PIECE_BYTES:
                break
        return decode(data, kind)

    def has(self, name: str) -> bool:
        return self._has_piece(self._piece(name, 0))

    def present(self, names: Iterable[str]) -> list[str]:
        return [name.removeprefix(self.prefix) for name in self.blobs.present(self.prefix + name for name in names)]

    def clear(self) -> None:
        self.blobs.delete(self.blobs.names(self.prefix))

    def take_over(self, earlier: "SavedState", *names: str) -> None:
        """Copy values as they are stored."""
        for name in names:
            pieces = list(takewhile(earlier._has_piece, (earlier._piece(name, number) for number in count())))
            for piece in reversed(pieces):
                self.blobs.copy({piece: self.prefix + piece.removeprefix(earlier.prefix)})

    def _has_piece(self, piece: str) -> bool:
        return bool(self.blobs.present([piece]))

    def _piece(self, name: str, number: int) -> str:
        return f"{self.prefix}{name}#{number}" if number else self.prefix + name


def working_state(job: Job) -> SavedState:
    """It is dropped when the job ends."""
    return SavedState(job.scratch, "state/", job.out)


def export_state(job: Job) -> SavedState:
    """Apart from the working state, since it holds only as long as the result that was saved last."""
    return SavedState(job.scratch, "export/", job.out)


def catalog_state(job: Job) -> SavedState:
    """A catalogue may be built after its job has ended. Then whoever builds it keeps other jobs out."""
    return SavedState(Blobs(job.database, job_blobs, job.id, job.database.write), "catalog/", job.out)
