"""Texts as 64-bit keys, which every process works out alike. A key takes a tenth of a text's room in a dictionary."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b

import numpy as np
from msgspec import Struct

from raf.arrays import Indexes, distinct, places_among


def key_of(text: str) -> int:
    """0 for the empty text."""
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True) if text else 0


def keys_of(texts: Iterable[str]) -> Indexes:
    return np.fromiter(map(key_of, texts), np.int64)


def numbered_keys(keys: Indexes) -> Indexes:
    """A small number for each key, and 0 for that of the empty text."""
    return np.where(keys == 0, 0, places_among(distinct(keys), keys) + 1)


class TextSet(Struct, frozen=True, dict=True):
    keys: Indexes
    """Ascending."""

    def __contains__(self, text: object) -> bool:
        return self._place(str(text)) >= 0

    def _place(self, text: str) -> int:
        place = bisect_left(self._view, key := key_of(text))
        return place if place < len(self._view) and self._view[place] == key else -1

    @cached_property
    def _view(self) -> memoryview:
        """For one key at a time, `bisect` on this is several times as quick as NumPy."""
        return self.keys.data


class TextCounts(TextSet, frozen=True):
    counts: Indexes

    def __getitem__(self, text: str) -> int:
        return int(self.counts[place]) if (place := self._place(text)) >= 0 else 0
