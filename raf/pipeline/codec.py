"""Values that hold arrays, to bytes and back."""

from typing import Any, TypeVar

import msgspec
import numpy as np
from scipy.sparse import csr_array

T = TypeVar("T")


def encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_encode)


def decode(data: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(data, type=kind, dec_hook=_decode)


def _encode(value: object) -> object:
    if isinstance(value, csr_array):
        return value.data, value.indices, value.indptr, tuple(map(int, value.shape))
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return value.dtype.str, value.tobytes()
    raise NotImplementedError(type(value))


def _decode(kind: type, value: Any) -> object:
    if kind is csr_array:
        return csr_array(tuple(_decode(np.ndarray, part) for part in value[:3]), shape=tuple(value[3]))
    return np.frombuffer(value[1], value[0]).copy()
