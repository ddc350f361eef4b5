"""Values that hold arrays and Arrow tables, to bytes and back."""

from typing import Any, TypeVar

import msgspec
import numpy as np
import pyarrow
from scipy.sparse import csr_array

from raf.arrays import blocks

T = TypeVar("T")

ITEMS_AT_ONCE = 1 << 24
"""Of an array, since msgpack holds at most 4 GB in one value."""


def encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_encode)


def decode(data: bytes | bytearray, kind: type[T]) -> T:
    return msgspec.msgpack.decode(data, type=kind, dec_hook=_decode)


def _encode(value: object) -> object:
    if isinstance(value, pyarrow.Table):
        with pyarrow.ipc.new_stream(sink := pyarrow.BufferOutputStream(), value.schema) as writer:
            writer.write_table(value)
        return memoryview(sink.getvalue())
    if isinstance(value, csr_array):
        return value.data, value.indices, value.indptr, tuple(map(int, value.shape))
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return value.dtype.str, [np.ascontiguousarray(value[at]).data for at in blocks(len(value), ITEMS_AT_ONCE)]
    raise NotImplementedError(type(value))


def _decode(kind: type, value: Any) -> object:
    if kind is pyarrow.Table:
        return pyarrow.ipc.open_stream(value).read_all()
    if kind is csr_array:
        return csr_array(tuple(_decode(np.ndarray, part) for part in value[:3]), shape=tuple(value[3]))
    return np.concatenate([np.frombuffer(piece, value[0]) for piece in value[1]])
