"""What a shop's own offers show about words: it lists a product once, so those that differ tell products apart."""

import numpy as np
from scipy.sparse import csr_array

from raf.arrays import Floats, Indexes, pair_products, ranges
from raf.match.candidates import Candidates
from raf.match.sets import Members, Sets, Tally, within
from raf.match.table import OfferTable

SIBLING_COSINE = 0.5
SIBLING_WORDS = 2
"""Two offers of one site are siblings if their titles are this alike, and one has at most this many words of its own.
Those words tell products apart: a flavour, a volume, `Plus`."""


def telling_words(table: OfferTable, titles: csr_array, candidates: Candidates) -> Floats:
    """For each word of each offer, the cosine of the nearest sibling that the word tells it from."""
    first, second, cosines = _alike_on_one_site(table, titles, candidates)
    telling = np.zeros(len(table.words.offers))
    for _, own in table.words.overlaps(first, second):
        siblings = own.where((own.count() <= SIBLING_WORDS)[own.pairs])
        np.maximum.at(telling, siblings.entries, cosines[siblings.pairs])
    return telling


def contrasts(table: OfferTable, titles: csr_array, candidates: Candidates) -> Tally:
    """For two words, such as `still` and `sparkling`, the pairs of siblings that have one in place of the other."""
    first, second, _ = _alike_on_one_site(table, titles, candidates)
    is_letters = table.words.each(str.isalpha) > 0
    one, two = (own.where(is_letters[own.entries]) for _, own in table.words.overlaps(first, second))
    is_sibling = np.maximum(one.count(), two.count()) <= SIBLING_WORDS
    swapped, keys = swaps(table.words, one.where(is_sibling[one.pairs]), two)
    return Tally.of(keys, 1 / swapped.count()[swapped.pairs])


def swaps(words: Sets, one: Members, other: Members) -> tuple[Members, Indexes]:
    """Each word of one side, once for each word of the other, and a key of the two in either order."""
    counts = other.count()
    places = np.argsort(other.pairs, kind="stable")[ranges((counts.cumsum() - counts)[one.pairs], counts[one.pairs])]
    repeated = Members(other.pairs[places], np.repeat(one.entries, counts[one.pairs]), one.size)
    hashes = words.hashes[repeated.entries], words.hashes[other.entries[places]]
    return repeated, within(np.minimum(*hashes), np.maximum(*hashes))


def _alike_on_one_site(table: OfferTable, titles: csr_array, pairs: Candidates) -> tuple[Indexes, Indexes, Floats]:
    """With their cosines."""
    first, second = (side[table.sites[pairs.first] == table.sites[pairs.second]] for side in pairs)
    cosines = pair_products(titles, first, second)
    is_alike = cosines >= SIBLING_COSINE
    return first[is_alike], second[is_alike], cosines[is_alike]
