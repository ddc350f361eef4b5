"""Many pairs of offers, with what several comparisons need to know about them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from operator import contains
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.fuzz import partial_ratio
from rapidfuzz.process import cpdist

from raf.arrays import Floats, Indexes, Mask, pair_products, ranges
from raf.match.corpus import LETTERS, NUMBER, Corpus
from raf.match.description import Description
from raf.match.sets import Members, Overlap, within
from raf.match.table import ngrams_of, squashed_title
from raf.match.words import SHORTEST_CODE, by_sound, pieces_of

SHORTEST_STEM = 4
ENDING = 2
"""Words are alike if they differ only in so many last letters, as inflections do, and keep a stem of that length."""

SHORTEST_PART = 5
"""A shorter stem must start a word: `mens` is no part of `womens`."""

SHORTEST_MISSPELT = 6
NEAR = 0.25
"""Typing errors are looked for in words of this length, and between titles with this cosine."""

SHORTEST_CUT_CODE = 7
"""Shops cut a code of this length into words in different places."""

SHORTEST_RUN, MOST_OF_A_RUN = 14, 0.7
"""A word of this length is several run together. Another title has it if it has this share of its n-grams."""

NOWHERE = "\0"


class Side(NamedTuple):
    """The words of one title of each pair, by where the other offer has them."""

    offers: Indexes
    others: Indexes
    shared: Members
    """In its title, however that spaces them."""
    alike: Members
    """In its title with another ending, or inside a longer word."""
    in_fields: Members
    missing: Members


class Pairs:
    def __init__(self, corpus: Corpus, first: Indexes, second: Indexes) -> None:
        self.corpus, self.table, self.first, self.second = corpus, corpus.table, first, second

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def fields(self) -> tuple[Members, Members]:
        """Of those that both offers have under one name, the ones with the same value, and the others."""
        names, values = self.table.field_names, self.table.field_values
        (common, _), _ = names.overlaps(self.first, self.second)
        is_same = values.has(self.second[common.pairs], values.hashes[common.entries])
        return common.where(is_same), common.where(~is_same)

    def column(self, read: Callable[[Description], float | None]) -> tuple[Floats, Floats]:
        values = self.table.column(read)
        return values[self.first], values[self.second]

    def labels(self, read: Callable[[Description], str]) -> tuple[Indexes, Indexes]:
        numbers = self.table.labels(read)
        return numbers[self.first], numbers[self.second]

    def if_titled(self, values: Floats | Indexes) -> Floats:
        """The values, but missing where an offer has no title."""
        return only_if(self.table.has_title[self.first] & self.table.has_title[self.second], values)

    @cached_property
    def cosine(self) -> Floats:
        return pair_products(self.corpus.title_vectors, self.first, self.second)

    @cached_property
    def ngram_cosine(self) -> Floats:
        return pair_products(self.corpus.ngram_vectors, self.first, self.second)

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        one, two = self.table.words.overlaps(self.first, self.second)
        (parts, wholes), (other_parts, other_wholes) = (
            self._parts(one.own, self.second),
            self._parts(two.own, self.first),
        )
        return (
            self._side(self.first, self.second, one, parts | np.isin(self._keys(one.own), other_wholes)),
            self._side(self.second, self.first, two, other_parts | np.isin(self._keys(two.own), wholes)),
        )

    def missing(self, kind: int) -> list[Members]:
        """For each side, its words of one kind that the other offer lacks."""
        return [side.missing.where(self.corpus.kinds[side.missing.entries] == kind) for side in self.sides]

    def is_on_other_site(self, side: Side, words: Members) -> Mask:
        """A shop that uses a word elsewhere could have used it here."""
        keys = within(self.table.site_hashes[side.others[words.pairs]], self.table.words.hashes[words.entries])
        return self.corpus.statistics.words.by_site[keys] > 0

    @cached_property
    def own_words(self) -> tuple[Indexes, Indexes]:
        """For each side, how many words of letters it has that the other offer lacks."""
        one, two = (words.count() for words in self.missing(LETTERS))
        return one, two

    @cached_property
    def codes(self) -> tuple[Members, Members, Members]:
        """Those that both offers have, in any spacing or field, and those that each has alone."""
        codes, shared, alone = self.table.codes, [], []
        for others, (same, own) in zip((self.second, self.first), codes.overlaps(self.first, self.second), strict=True):
            is_found = found_in(self.table.texts(title_pieces)[others[own.pairs]], codes.mapped(pieces_of, own))
            is_found |= self.table.all_words.has(others[own.pairs], codes.hashes[own.entries])
            shared.append(same.plus(own.where(is_found)))
            alone.append(own.where(~is_found))
        return shared[0].plus(shared[1]), alone[0], alone[1]

    @cached_property
    def longest_shared_code(self) -> Floats:
        """Its length, or 0."""
        shared = self.codes[0]
        return shared.max(self.table.codes.each(len)[shared.entries])

    def _keys(self, words: Members) -> Indexes:
        return within(words.pairs, self.table.words.columns[words.entries])

    def _parts(self, own: Members, others: Indexes) -> tuple[Mask, Indexes]:
        """Which of these words are parts of one that the other title writes closed up, and the keys of those."""
        entries, columns = self.table.compounds
        starts, ends = (np.searchsorted(entries, own.entries, side) for side in ("left", "right"))
        parts, spelt = np.repeat(np.arange(len(starts)), ends - starts), columns[ranges(starts, ends - starts)]
        is_there = self.table.words.has(others[own.pairs[parts]], self.table.words.text_hashes[spelt])
        return np.bincount(parts[is_there], minlength=len(starts)) > 0, within(own.pairs[parts], spelt)[is_there]

    def _side(self, offers: Indexes, others: Indexes, overlap: Overlap, is_respaced: Mask) -> Side:
        words, table, (shared, own) = self.table.words, self.table, overlap
        is_spelt = found_in(table.texts(title_pieces)[others[own.pairs]], words.mapped(_as_pieces, own))
        is_spelt &= ~self._is_other_number(offers, others, own, is_spelt)
        is_spelt |= is_respaced | self._is_in_shared_code(own)
        spelt, rest = own.where(is_spelt), own.where(~is_spelt)
        is_alike = found_in(table.texts(_pieces_and_squashed)[others[rest.pairs]], words.mapped(_stem, rest))
        is_alike |= self._is_misspelt(others, rest, ~is_alike)
        is_alike |= self._is_run_together(others, rest, ~is_alike)
        alike, rest = rest.where(is_alike), rest.where(~is_alike)
        is_in_fields = table.all_words.has(others[rest.pairs], words.hashes[rest.entries])
        return Side(offers, others, shared.plus(spelt), alike, rest.where(is_in_fields), rest.where(~is_in_fields))

    @cached_property
    def _long_shared_codes(self) -> NDArray[np.object_]:
        """For each pair, its longest shared codes as one text, if they are long enough to be cut."""
        shared, codes = self.codes[0], self.table.codes
        lengths = codes.each(len)[shared.entries]
        longest = shared.where((lengths >= SHORTEST_CUT_CODE) & (lengths == self.longest_shared_code[shared.pairs]))
        joined = np.full(len(self), "", object)
        np.add.at(joined, longest.pairs, codes.texts_of(longest) + " ")
        return joined

    def _is_in_shared_code(self, words: Members) -> Mask:
        """As the parts of `410-10231-721` are of `41010231721`. A shorter word may be there by chance."""
        is_asked = (self._long_shared_codes != "")[words.pairs]
        asked = words.where(is_asked)
        is_asked[is_asked] = found_in(self._long_shared_codes[asked.pairs], self.table.words.texts_of(asked))
        return np.asarray(is_asked & (self.table.words.each(len)[words.entries] >= SHORTEST_CODE))

    def _is_other_number(self, offers: Indexes, others: Indexes, words: Members, is_asked: Mask) -> Mask:
        """Whether the other title has a number only as a part of something else."""
        is_asked = is_asked & (self.corpus.kinds[words.entries] == NUMBER)
        asked, described = words.where(is_asked), self.table.offers.__getitem__
        sides = (map(described, own[asked.pairs].tolist()) for own in (offers, others))
        is_asked[is_asked] = list(map(_is_taken, self.table.words.texts_of(asked), *sides))
        return np.asarray(is_asked)

    def _is_misspelt(self, others: Indexes, words: Members, is_asked: Mask) -> Mask:
        """Whether the other title has the word but for one letter. Only a rare word can be a typing error."""
        lengths = self.table.words.each(len)[words.entries]
        is_asked = is_asked & self.corpus.is_rare[words.entries] & (self.corpus.kinds[words.entries] == LETTERS)
        is_asked &= (lengths >= SHORTEST_MISSPELT) & (self.cosine[words.pairs] >= NEAR)
        asked = words.where(is_asked)
        titles = self.table.texts(title_pieces)[others[asked.pairs]]
        ratios = cpdist(self.table.words.texts_of(asked), titles, scorer=partial_ratio, score_cutoff=80)
        is_asked[is_asked] = ratios / 100 > 1 - 1.1 / lengths[is_asked]
        return np.asarray(is_asked)

    def _is_run_together(self, others: Indexes, words: Members, is_asked: Mask) -> Mask:
        """Whether the other title has most of a long word, in any order: `Maschinentabs`, `Tabs für Maschinen`."""
        is_asked = is_asked & (self.table.words.each(len)[words.entries] >= SHORTEST_RUN)
        is_asked &= self.corpus.kinds[words.entries] == LETTERS
        asked = words.where(is_asked)
        titles = self.table.texts(squashed_title)[others[asked.pairs]]
        is_asked[is_asked] = list(map(_has_most_of, titles, self.table.words.texts_of(asked)))
        return np.asarray(is_asked)


def only_if(is_known: Mask, values: Floats | Indexes | Mask) -> Floats:
    return np.where(is_known, values, np.nan)


def first_true(*conditions: Mask) -> Floats:
    """The index of the first condition that holds, as an outcome. Missing where none does."""
    holds = np.array(conditions)
    return np.where(holds.any(axis=0), holds.argmax(axis=0), np.nan)


def lower_and_higher(values: Iterable[Floats | Indexes]) -> tuple[Floats, Floats]:
    """Of one value for each side, so that no signal depends on which offer comes first."""
    one, two = values
    return np.minimum(one, two).astype(float), np.maximum(one, two).astype(float)


def found_in(texts: NDArray[np.object_], parts: NDArray[np.object_]) -> Mask:
    return np.fromiter(map(contains, texts, parts), bool, len(texts))


def title_pieces(offer: Description) -> str:
    return offer.pieces


def _is_taken(number: str, own: Description, other: Description) -> bool:
    """`50ml` does not answer for both numbers of `SPF 50, 50ml`, nor `42.5` for `42`, nor `4.7 inch` for `7`."""
    return number.isdigit() and other.numbers.count(number) < own.numbers.count(number)


def _has_most_of(title: str, word: str) -> bool:
    ngrams = ngrams_of(word)
    return sum(map(title.__contains__, ngrams)) >= MOST_OF_A_RUN * len(ngrams)


def _as_pieces(word: str) -> str:
    return pieces_of(word) if word[0].isalnum() else NOWHERE


def _stem(word: str) -> str:
    if len(word) < SHORTEST_STEM or not word.isalnum() or word.isdigit():
        return NOWHERE
    stem = word[: max(SHORTEST_STEM, len(word) - ENDING)] if word.isalpha() else word
    return by_sound(f"|{stem}" if word.isalpha() and len(stem) < SHORTEST_PART else stem)


def _pieces_and_squashed(offer: Description) -> str:
    return by_sound(offer.pieces + squashed_title(offer))
