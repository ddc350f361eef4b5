"""Sources with their titles read, as the loop works on them."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from raf.arrays import Indexes, numbered
from raf.discover.cell_codes import PossibleCodes, cell_codes, holds_gtins, is_one_code, read_cell
from raf.offers.titles.lexicon import Lexicon, learn_lexicon
from raf.offers.titles.reading import TitleReading, read_title
from raf.page.sources import Column, Source


class SurveyedSource(Source, frozen=True, kw_only=True):
    """A source with its titles read. It is all that extraction needs to know about the source."""

    readings: list[TitleReading]

    def entries(self, column: Column) -> Iterator[tuple[int, Sequence[PossibleCodes]]]:
        """For each cell of the column, its page within the source and its entries."""
        if column.place.kind == "title":
            return ((page, [(code,) for code in self.readings[page].codes]) for page in column.pages)
        cells = map(read_cell, repeat(column.place), column.texts, repeat(holds_gtins(column)))
        return zip(column.pages, cells, strict=True)


class SourceOutline(Struct, frozen=True, array_like=True, gc=False):
    site: str
    pages: int
    columns: int


class Outline(Struct, frozen=True):
    """The little that the steps on the whole crawl know of its sources. Sources and pages are numbered in order."""

    first_sources: list[int]
    """Of each batch, and at last the number of all."""
    sites: Indexes
    sizes: Indexes
    column_counts: Indexes

    @staticmethod
    def of(batches: Sequence[Sequence[SourceOutline]]) -> "Outline":
        sources = [source for batch in batches for source in batch]
        sizes, columns = np.array([(own.pages, own.columns) for own in sources], np.int64).reshape(-1, 2).T
        return Outline(np.cumsum([0, *map(len, batches)]).tolist(), numbered(s.site for s in sources), sizes, columns)

    @property
    def batches(self) -> range:
        return range(len(self.first_sources) - 1)

    def sources_of(self, batch: int) -> range:
        return range(*self.first_sources[batch : batch + 2])

    def first_pages(self) -> Indexes:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    def are_head(self) -> list[bool]:
        """The head is the largest sources that together have half of the pages (Appendix A.1)."""
        ordered = np.sort(self.sizes)[::-1]
        smallest = ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)] if len(ordered) else 0
        return list((self.sizes >= smallest).tolist())


def page_sites(sources: Sequence[Source]) -> Indexes:
    """For each page in turn, a number for its site."""
    return np.repeat(numbered(source.site for source in sources), [len(source.pages) for source in sources])


def lexicon_of(sources: Sequence[Source]) -> Lexicon:
    """The sources come site by site."""
    return learn_lexicon(sources, [values for source in sources for values in _cell_values(source)])


def survey(source: Source, lexicon: Lexicon) -> SurveyedSource:
    readings = [read_title(lexicon, source.site, page.title, page.brand) for page in source.pages]
    return SurveyedSource(*astuple(source), readings=readings)


def _cell_values(source: Source) -> list[tuple[str, ...]]:
    """For each page, the values of its cells that are one code each."""
    values: list[tuple[str, ...]] = [()] * len(source.pages)
    for column in source.columns:
        if column.place.kind not in ("title", "url"):
            for page, text in zip(column.pages, column.texts, strict=True):
                for entry in cell_codes(text, False):
                    if is_one_code(entry[0].text):
                        values[page] += (entry[0].value,)
    return values
