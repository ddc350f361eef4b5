"""Described offers as columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, count, repeat
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from raf.arrays import Floats, Indexes, Mask, numbered
from raf.match.description import Description
from raf.match.sets import HASH_BITS, Sets, hashes_of
from raf.values.quantities import Quantity

T = TypeVar("T")

NGRAM = 3
MOST_AMOUNTS = 5
MOST_PIECES = 4
"""So many stand for a field's value."""
LONGEST_COMPOUND = 3
"""In words."""

_NO_AMOUNT = Quantity(1, "")


class OfferTable:
    """Offers are known by their row. `scopes` has the community of each, in which its words are counted."""

    def __init__(self, offers: Sequence[Description]) -> None:
        self.offers = offers
        self.sites = self.numbered(lambda offer: offer.site)
        self.site_hashes = hashes_of(offer.site for offer in offers)
        self.scopes: Indexes = np.zeros(len(offers), np.int64)
        self.words = Sets([offer.words for offer in offers])
        self.codes = Sets([offer.codes for offer in offers])
        self._columns: dict[object, object] = {}

    def __len__(self) -> int:
        return len(self.offers)

    def column(self, read: Callable[[Description], float | None]) -> Floats:
        """`read` must be a module's function, by which the column is kept. None becomes NaN."""
        return self._kept(read, lambda: np.array(list(map(read, self.offers)), float))

    def numbered(self, read: Callable[[Description], str]) -> Indexes:
        return numbered(map(read, self.offers))

    def labels(self, read: Callable[[Description], str]) -> Indexes:
        """A number for each text, and 0 for the empty one."""
        return self._kept(read, lambda: self.numbered(read))

    def texts(self, read: Callable[[Description], str]) -> NDArray[np.object_]:
        return self._kept((read, str), lambda: np.array(list(map(read, self.offers)), object))

    def sets(self, read: Callable[[Description], Iterable[str]]) -> Sets:
        return self._kept(read, lambda: Sets(dict.fromkeys(read(offer)) for offer in self.offers))

    @cached_property
    def keys(self) -> Indexes:
        """To draw lots by. An offer has the same in another job, unless its site lists its title a further time."""
        seen: dict[str, Iterator[int]] = defaultdict(count)
        names = (f"{offer.site} {offer.pieces}" for offer in self.offers)
        return hashes_of(f"{name} {next(seen[name])}" for name in names)

    @cached_property
    def has_title(self) -> Mask:
        return self.words.sizes > 0

    @cached_property
    def is_title_code(self) -> Mask:
        """For each entry of `codes`."""
        offers = self.codes.offers
        counts = np.array([offer.title_codes for offer in self.offers], int)
        return np.asarray(np.arange(len(offers)) - np.searchsorted(offers, offers) < counts[offers])

    @cached_property
    def phrases(self) -> Indexes:
        """For each entry of `words`, a hash of it and the word before. 0 for a title's first word."""
        hashes = (np.roll(self.words.hashes, 1) * 1_000_003 + self.words.hashes) & HASH_BITS
        return np.where(np.diff(self.words.offers, prepend=-1) == 0, hashes, 0)

    @cached_property
    def compounds(self) -> tuple[Indexes, Indexes]:
        """Entries of `words`, ascending, and the column of the word that each spells with others: `Pro Nature`."""
        words = self.words
        columns = {text: column for column, text in enumerate(words.texts)}
        entries, spelt = [], []
        texts = joined = words.texts[words.columns]
        for length in range(2, LONGEST_COMPOUND + 1):
            joined = joined[:-1] + texts[length - 1 :]
            found = np.fromiter(map(columns.get, joined, repeat(-1)), np.int32, len(joined))
            starts = np.flatnonzero((found >= 0) & (words.offers[: len(found)] == words.offers[length - 1 :]))
            starts = starts[words.each(str.isalpha)[starts] > 0]
            entries += [starts + offset for offset in range(length)]
            spelt += [found[starts]] * length
        order = np.argsort(np.concatenate(entries), kind="stable")
        return np.concatenate(entries)[order].astype(np.int32), np.concatenate(spelt)[order]

    @cached_property
    def amounts(self) -> tuple[Floats, Indexes, list[str]]:
        """Each offer's first amounts, the indexes of their units, and those units. The unit 0 fills a row."""
        rows = [(*offer.amounts, *[_NO_AMOUNT] * MOST_AMOUNTS)[:MOST_AMOUNTS] for offer in self.offers]
        amounts = np.array([quantity.amount for row in rows for quantity in row], np.float32)
        names, units = np.unique(["", *(quantity.unit for row in rows for quantity in row)], return_inverse=True)
        return amounts.reshape(-1, MOST_AMOUNTS), units[1:].astype(np.int8).reshape(-1, MOST_AMOUNTS), names.tolist()

    @cached_property
    def value_pieces(self) -> tuple[Indexes, Indexes]:
        """Where those of each entry of `field_names` start and end, and the hashes of the pieces of all values."""
        pieces = [value.split()[:MOST_PIECES] for offer in self.offers for _, value in offer.fields]
        return np.cumsum([0, *map(len, pieces)]), hashes_of(chain.from_iterable(pieces))

    @property
    def ngrams(self) -> Sets:
        return self.sets(_ngrams)

    @property
    def barcodes(self) -> Sets:
        return self.sets(_barcodes)

    @property
    def model_names(self) -> Sets:
        return self.sets(_model_names)

    @property
    def all_words(self) -> Sets:
        """Of the title and the fields."""
        return self.sets(_all_words)

    @property
    def field_names(self) -> Sets:
        return self.sets(_field_names)

    @property
    def field_values(self) -> Sets:
        """Each with its name. Its entries are in the order of those of `field_names`."""
        return self.sets(_field_values)

    def _kept(self, key: object, make: Callable[[], T]) -> T:
        if key not in self._columns:
            self._columns[key] = make()
        return cast(T, self._columns[key])


def squashed_title(offer: Description) -> str:
    return offer.pieces.replace("|", "")


def ngrams_of(text: str) -> list[str]:
    return [text[start : start + NGRAM] for start in range(len(text) - NGRAM + 1)]


def _ngrams(offer: Description) -> list[str]:
    return ngrams_of(squashed_title(offer))


def _barcodes(offer: Description) -> tuple[str, ...]:
    return offer.believed.gtins


def _model_names(offer: Description) -> Iterable[str]:
    return filter(None, [offer.believed.model_name])


def _all_words(offer: Description) -> tuple[str, ...]:
    return offer.words + offer.field_words


def _field_names(offer: Description) -> list[str]:
    return [name for name, _ in offer.fields]


def _field_values(offer: Description) -> list[str]:
    return [f"{name}: {value}" for name, value in offer.fields]
