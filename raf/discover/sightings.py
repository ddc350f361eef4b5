"""What the extractors found, as numbers: all that the filter needs, in a small part of their room."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import pyarrow
from msgspec import Struct

from raf.arrays import Indexes, distinct, places_among, ranges
from raf.arrow import joined_columns
from raf.discover.extractors import Extracted, Extractor
from raf.discover.survey import Outline
from raf.keys import keys_of


class BatchSightings(Struct, frozen=True):
    extractors: list[Extractor]
    found: pyarrow.Table
    """Of the valid ones in turn: each value's `key`, its `page` in the source, and its `rank` among their values."""
    discarded: pyarrow.Table
    """The `key` of each code that a valid one passed over, and its `source`."""
    iterations: tuple[int, ...] = ()
    """Those that have added to them."""

    @staticmethod
    def of(extracted: Sequence[Extracted], *iterations: int) -> "BatchSightings":
        valid = [own for own in extracted if not own.extractor.flaw]
        found = {
            "key": keys_of(chain.from_iterable(own.values for own in valid)),
            "page": np.fromiter(chain.from_iterable(own.pages for own in valid), np.int32),
            "rank": np.fromiter(chain.from_iterable(_ranks(own.values) for own in valid), np.int32),
        }
        discarded = {
            "key": keys_of(chain.from_iterable(own.discarded for own in valid)),
            "source": np.fromiter((own.extractor.source for own in valid for _ in own.discarded), np.int32),
        }
        return BatchSightings(
            [own.extractor for own in extracted], pyarrow.table(found), pyarrow.table(discarded), iterations
        )

    def plus(self, new: "BatchSightings") -> "BatchSightings":
        """In order of source and place."""
        extractors = self.extractors + new.extractors
        order = sorted(range(len(extractors)), key=lambda number: extractors[number].place_in_crawl)
        sizes = np.array(list(map(_sighted, extractors)), np.int64)
        found = pyarrow.concat_tables([self.found, new.found]).take(
            ranges((sizes.cumsum() - sizes)[order], sizes[order])
        )
        discarded = pyarrow.concat_tables([self.discarded, new.discarded])
        return BatchSightings(
            [extractors[number] for number in order], found, discarded, self.iterations + new.iterations
        )


class Sightings:
    """`identifiers`, `extractors`, `pages` and `ranks` have an entry for each value that a valid extractor found."""

    def __init__(self, batches: Iterable[BatchSightings], outline: Outline) -> None:
        batches = list(batches)
        self.all_extractors = [extractor for batch in batches for extractor in batch.extractors]
        keys, pages, self.ranks = joined_columns((batch.found for batch in batches), "key", "page", "rank")
        self.keys = distinct(keys)
        """Of the identifiers, by their numbers."""
        self.identifiers = places_among(self.keys, keys)
        sizes = list(map(_sighted, self.all_extractors))
        sources = np.array([extractor.source for extractor in self.all_extractors], np.int64)
        self.extractors = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        self.pages: Indexes = pages + np.repeat(outline.first_pages()[sources].astype(np.int32), sizes)
        self.sites: Indexes = outline.sites[sources]
        """Of each extractor."""
        lost, losers = joined_columns((batch.discarded for batch in batches), "key", "source")
        lost = places_among(self.keys, lost)
        self.discarded = lost[lost >= 0], outline.sites[losers[lost >= 0]]
        """Identifiers that lost to another code of their region, and the sites where they did."""


def _sighted(extractor: Extractor) -> int:
    return 0 if extractor.flaw else extractor.size


def _ranks(values: Sequence[str]) -> Iterable[int]:
    return map({value: rank for rank, value in enumerate(sorted(values))}.__getitem__, values)
