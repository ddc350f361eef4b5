"""Whether an offer has the values of the other's fields anywhere: in its title, or in a field of any name.

So `Author: Ana Reis` meets `Autor: Reis, Ana` and `Salt, by Ana Reis`, with no schema.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from raf.arrays import Indexes, Mask, ranges
from raf.match.description import Description
from raf.match.pairs import Pairs
from raf.match.sets import Members, within


class Sought(NamedTuple):
    """The fields of one offer of each pair."""

    fields: Members
    keys: Indexes
    """To count by: the field's name in the community, or on the other offer's site if that offer has no such field."""
    is_found: Mask
    """Whether the other offer has most pieces of the value."""


def seek_values(pairs: Pairs) -> Iterator[Sought]:
    """Of the first offers in the second, and then the other way round."""
    table, names, (bounds, hashes) = pairs.table, pairs.table.field_names, pairs.table.value_pieces
    for (common, own), others in zip(
        names.overlaps(pairs.first, pairs.second), (pairs.second, pairs.first), strict=True
    ):
        fields = common.plus(own)
        starts, sizes = bounds[fields.entries], bounds[fields.entries + 1] - bounds[fields.entries]
        rows = np.repeat(np.arange(len(sizes)), sizes)
        is_there = table.sets(_all_pieces).has(others[fields.pairs[rows]], hashes[ranges(starts, sizes)])
        places = np.concatenate([table.scopes[others[common.pairs]], table.site_hashes[others[own.pairs]]])
        is_found = 2 * np.bincount(rows, is_there, len(sizes)) > sizes
        yield Sought(fields, within(places, names.hashes[fields.entries]), is_found)


def _all_pieces(offer: Description) -> list[str]:
    of_values = (piece for _, value in offer.fields for piece in value.split())
    return [*offer.pieces.split("|"), *offer.field_words, *of_values]
