"""What the valid extractors found, as numbers."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from raf.arrays import numbering
from raf.discover.extractors import Extractor


class Sightings:
    """The three arrays have an entry for each time that a valid extractor found an identifier on a page."""

    def __init__(self, extractors: Sequence[Extractor]) -> None:
        valid = [extractor for extractor in extractors if not extractor.flaw]
        sizes = [0 if extractor.flaw else len(extractor.values) for extractor in extractors]
        self.numbers = numbering()
        """Of the identifiers."""
        values = chain.from_iterable(extractor.values for extractor in valid)
        self.identifiers = np.fromiter(map(self.numbers.__getitem__, values), np.int32, sum(sizes))
        self.extractors = np.repeat(np.arange(len(extractors), dtype=np.int32), sizes)
        self.pages = np.fromiter(chain.from_iterable(extractor.pages for extractor in valid), np.int32, sum(sizes))
