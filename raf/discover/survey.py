"""One pass over the whole crawl before the loop: what each title says, and an index of all codes to search in."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from scipy.sparse import csr_array

from raf.arrays import Indexes, Mask, incidence, mask, numbering
from raf.discover.cell_codes import PossibleCodes, cell_codes, holds_gtins, is_one_code, read_cell
from raf.offers.titles.lexicon import Lexicon, learn_lexicon
from raf.offers.titles.reading import TitleReading, read_title
from raf.page.sources import Column, Source


class SurveyedSource(Source, frozen=True, kw_only=True):
    """A source with its titles read. It is all that extraction needs to know about the source."""

    readings: list[TitleReading]
    first_page: int
    """Pages are numbered through all sources."""
    is_head: bool

    def entries(self, column: Column) -> Iterator[tuple[int, Sequence[PossibleCodes]]]:
        """For each cell of the column, its page within the source and its entries."""
        if column.place.kind == "title":
            return ((page, [(code,) for code in self.readings[page].codes]) for page in column.pages)
        cells = map(read_cell, repeat(column.place), column.texts, repeat(holds_gtins(column)))
        return zip(column.pages, cells, strict=True)


class CodeIndex(Struct, frozen=True):
    """Where each code stands. Columns are numbered through all sources, as pages are."""

    values: list[str]
    value_pages: Indexes
    """How many pages have each value."""
    value_sites: Indexes
    in_titles: Mask
    """Whether a title has the value as an identifier."""
    stands_alone: Mask
    """Whether a title or a cell has it as one token."""
    pages: csr_array
    """Pages by values."""
    columns: csr_array
    """Columns by values."""
    page_sources: Indexes
    column_sources: Indexes
    column_labels: list[str]


def survey(sources: Sequence[Source]) -> tuple[Lexicon, list[SurveyedSource]]:
    """Learns the lexicon of the sources, which come site by site, and reads their titles with it."""
    lexicon = learn_lexicon(sources, [values for source in sources for values in _cell_values(source)])
    smallest_head = _smallest_head([len(source.pages) for source in sources])
    surveyed, first = [], 0
    for source in sources:
        readings = [read_title(lexicon, source.site, page.title, page.brand) for page in source.pages]
        is_head = len(readings) >= smallest_head
        surveyed.append(SurveyedSource(*astuple(source), readings=readings, first_page=first, is_head=is_head))
        first += len(readings)
    return lexicon, surveyed


def make_index(sources: Sequence[SurveyedSource], seeds: frozenset[str]) -> CodeIndex:
    """Indexes the seeds and the values that two sites print. No other value can lead from one site to another."""
    numbers = numbering()
    values, pages, columns, alone = (array("i") for _ in range(4))
    labels: list[str] = []
    for source in sources:
        for column in source.columns:
            is_cell = column.place.kind not in ("title", "url")
            for page, entries in source.entries(column):
                for entry in entries:
                    for code in entry:
                        values.append(numbers[code.value])
                        pages.append(source.first_page + page)
                    if is_cell and " " not in entry[0].text:
                        alone.append(values[-len(entry)])
            columns.extend([len(labels)] * (len(values) - len(columns)))
            labels.append(column.place.label)
    everyone = np.arange(len(sources))
    page_sources = np.repeat(everyone, [len(source.pages) for source in sources])
    column_sources = np.repeat(everyone, [len(source.columns) for source in sources])
    sites = np.unique([source.site for source in sources], return_inverse=True)[1]
    value_sites = incidence(sites[column_sources[columns]], values, (len(sources), len(numbers))).sum(axis=0)
    is_kept = value_sites > 1
    is_kept[[numbers[seed] for seed in seeds if seed in numbers]] = True
    by_page = incidence(pages, values, (len(page_sources), len(numbers)))[:, is_kept]
    in_titles = mask((numbers[c.value] for source in sources for r in source.readings for c in r.codes), len(numbers))
    return CodeIndex(
        values=[value for value, keep in zip(numbers, is_kept.tolist(), strict=True) if keep],
        value_pages=by_page.sum(axis=0),
        value_sites=value_sites[is_kept],
        in_titles=in_titles[is_kept],
        stands_alone=(in_titles | mask(alone, len(numbers)))[is_kept],
        pages=by_page,
        columns=incidence(columns, values, (len(labels), len(numbers)))[:, is_kept],
        page_sources=page_sources,
        column_sources=column_sources,
        column_labels=labels,
    )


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


def _smallest_head(sizes: list[int]) -> int:
    """The head is the largest sources that together have half of the pages (Appendix A.1)."""
    ordered = np.sort(sizes)[::-1]
    return int(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)]) if sizes else 0
