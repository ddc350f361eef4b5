"""A set of texts for each offer, such as its words, laid out so that a million pairs of sets compare at once."""

from array import array
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse import csr_array

from raf.arrays import DENSE_CELLS, Floats, Indexes, Mask, numbering

HASH_BITS = 0xFFFFFFFF
"""Takes the hash out of a key that `within` made."""


class Members(Struct, frozen=True):
    """Some members of the sets of many pairs."""

    pairs: Indexes
    """The pair that each belongs to."""
    entries: Indexes
    """Its place among the entries of `Sets`."""
    size: int
    """The number of pairs."""

    def where(self, is_kept: Mask) -> "Members":
        return Members(self.pairs[is_kept], self.entries[is_kept], self.size)

    def plus(self, other: "Members") -> "Members":
        pairs, entries = np.concatenate([self.pairs, other.pairs]), np.concatenate([self.entries, other.entries])
        return Members(pairs, entries, self.size)

    def count(self) -> Indexes:
        return np.bincount(self.pairs, minlength=self.size)

    def sum(self, values: Floats | Mask) -> Floats:
        """For each pair, of one value for each member."""
        return np.asarray(np.bincount(self.pairs, values, self.size), float)

    def first(self) -> Floats:
        """For each pair, the earliest entry. Infinite if it has none."""
        return -self.max(-self.entries, -np.inf)

    def max(self, values: Floats | Indexes | Mask, otherwise: float = 0.0) -> Floats:
        highest = np.full(self.size, -np.inf)
        np.maximum.at(highest, self.pairs, values.astype(float))
        return np.where(highest == -np.inf, otherwise, highest)


class Overlap(NamedTuple):
    """What one side of each pair shares with the other, and what it alone has."""

    shared: Members
    own: Members


class Sets:
    """An entry is one text of one offer. `offers` and `columns` say which, and `texts` has each column's text."""

    def __init__(self, sets: Iterable[Collection[str]]) -> None:
        """They are read one by one, since the n-grams of all titles as texts would take several times their room."""
        numbers, sizes, columns = numbering(), array("i"), array("i")
        for own in sets:
            sizes.append(len(own))
            columns.extend(map(numbers.__getitem__, own))
        self.sizes, self.columns = np.frombuffer(sizes, np.int32), np.frombuffer(columns, np.int32)
        self.offers = np.repeat(np.arange(len(sizes), dtype=np.int32), self.sizes)
        self.texts = np.array(list(numbers), object)
        self._starts = np.concatenate([[0], self.sizes.cumsum()]).astype(np.int32)
        self._each: dict[Callable[[str], float], Floats] = {}
        self._mapped: dict[Callable[[str], str], NDArray[np.object_]] = {}

    @cached_property
    def text_hashes(self) -> Indexes:
        """For each text, a number that is the same in any collection."""
        return hashes_of(self.texts)

    @cached_property
    def hashes(self) -> Indexes:
        """For each entry, that of its text."""
        return self.text_hashes[self.columns]

    def each(self, function: Callable[[str], float]) -> Floats:
        """For each entry, a function of its text. It must be a module's function, by which its values are kept."""
        if function not in self._each:
            self._each[function] = np.fromiter(map(function, self.texts), np.float32, len(self.texts))[self.columns]
        return self._each[function]

    def texts_of(self, members: Members) -> NDArray[np.object_]:
        return self.texts[self.columns[members.entries]]

    def mapped(self, function: Callable[[str], str], members: Members) -> NDArray[np.object_]:
        """For each member, a function of its text."""
        if function not in self._mapped:
            self._mapped[function] = np.array(list(map(function, self.texts)), object)
        return self._mapped[function][self.columns[members.entries]]

    def has(self, offers: Indexes, hashes: Indexes) -> Mask:
        """Whether each of these offers has the text with the hash beside it."""
        return self._by_offer[within(offers, hashes)] > 0

    @cached_property
    def _by_offer(self) -> "Tally":
        return Tally.of(within(self.offers, self.hashes))

    def matrix(self, values: Floats | Indexes) -> csr_array:
        """Offers by texts, with one value for each entry."""
        matrix = csr_array((values, self.columns, self._starts), (len(self.sizes), len(self.texts)), copy=True)
        matrix.sort_indices()
        return matrix

    def unit_vectors(self, weights: Floats) -> csr_array:
        lengths = np.sqrt(np.bincount(self.offers, weights**2, len(self.sizes)))
        return self.matrix(weights.astype(np.float32) / np.maximum(lengths, 1e-9).astype(np.float32)[self.offers])

    def overlaps(self, first: Indexes, second: Indexes) -> tuple[Overlap, Overlap]:
        """As the first offer of each pair sees it, and as the second does."""
        if self._are_few(first):
            return self._dense_overlap(first, second), self._dense_overlap(second, first)
        one, two = self._entries[first], self._entries[second]
        return _overlap(one, two), _overlap(two, one)

    def shared_count(self, first: Indexes, second: Indexes) -> Indexes:
        if self._are_few(first):
            return self._dense_overlap(first, second).shared.count()
        return np.diff(np.asarray(self._entries[first].astype(bool).multiply(self._entries[second]).indptr))

    def _are_few(self, pairs: Indexes) -> bool:
        return max(len(pairs), len(self.sizes)) * len(self.texts) <= DENSE_CELLS

    def _dense_overlap(self, own: Indexes, other: Indexes) -> Overlap:
        """With the members in the order that the sparse way gives."""
        pairs, columns = np.divmod(np.flatnonzero(self._dense_entries[own] > 0), max(len(self.texts), 1))
        members = Members(pairs, self._dense_entries[own[pairs], columns] - 1, len(own))
        is_shared = self._dense_entries[other[pairs], columns] > 0
        return Overlap(members.where(is_shared), members.where(~is_shared))

    @cached_property
    def _entries(self) -> csr_array:
        """Offers by texts: one more than the place of each entry."""
        return self.matrix(np.arange(1, len(self.offers) + 1, dtype=np.int32))

    @cached_property
    def _dense_entries(self) -> NDArray[np.int32]:
        entries = np.zeros((len(self.sizes), len(self.texts)), np.int32)
        entries[self.offers, self.columns] = np.arange(1, len(self.offers) + 1)
        return entries


class Tally(Struct, frozen=True):
    """Sums by key, such as how many titles have each word."""

    keys: Indexes
    sums: Floats

    @staticmethod
    def of(keys: Indexes, values: Floats | Mask | None = None) -> "Tally":
        distinct, places = np.unique(keys, return_inverse=True)
        return Tally(distinct, np.bincount(places, values, len(distinct)).astype(float))

    def plus(self, other: "Tally") -> "Tally":
        return Tally.of(np.concatenate([self.keys, other.keys]), np.concatenate([self.sums, other.sums]))

    def __getitem__(self, keys: Indexes) -> Floats:
        """0 for a key that was never counted."""
        if not len(self.keys):
            return np.zeros(len(keys))
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.sums[places], 0.0)


def hashes_of(texts: Iterable[str]) -> Indexes:
    return np.fromiter((crc32(text.encode(errors="replace")) >> 1 for text in texts), np.int64)


def within(groups: Indexes, hashes: Indexes) -> Indexes:
    """Keys that count each hash by group: a word by site, say."""
    return (groups.astype(np.int64) << 32) | hashes


def _overlap(own: csr_array, other: csr_array) -> Overlap:
    shared = own.multiply(other.astype(bool))
    return Overlap(_members(shared), _members(own - shared))


def _members(matrix: csr_array) -> Members:
    size = matrix.shape[0]
    return Members(np.repeat(np.arange(size), np.diff(matrix.indptr)), matrix.data - 1, size)
