"""One pass over the whole crawl before the loop: what each title says, and an index of all codes to search in."""

from array import array
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from raf.discover.codes import Code, cell_codes, holds_gtins, is_one_code, url_codes
from raf.discover.similarity import Indexes, Mask
from raf.discover.titles import Reading, read_titles
from raf.page.sources import Column, Source

Entry = tuple[Code, ...]
"""The readings of one entry of a region, of which an extractor selects one."""


class Sheet(Struct, frozen=True, array_like=True, gc=False):
    """A source with its titles read. It is all that extraction needs to know about the source."""

    source: Source
    readings: list[Reading]
    first_page: int
    """Pages are numbered through all sheets."""
    is_head: bool

    def entries(self, column: Column) -> Iterator[tuple[int, Sequence[Entry]]]:
        """For each cell of the column, its page within the source and its entries."""
        if column.place.kind == "title":
            return ((page, [(code,) for code in self.readings[page].codes]) for page in column.pages)
        cells = zip(column.pages, column.texts, strict=True)
        if column.place.kind == "url":
            return ((page, [codes] if (codes := url_codes(text)) else []) for page, text in cells)
        are_gtins = holds_gtins(column)
        return ((page, cell_codes(text, are_gtins)) for page, text in cells)


class Index(Struct, frozen=True):
    """Where each code stands. Columns are numbered through all sheets, as pages are."""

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


def make_sheets(sources: Sequence[Source]) -> list[Sheet]:
    readings = read_titles(sources, [values for source in sources for values in _cell_values(source)])
    smallest_head = _smallest_head([len(source.pages) for source in sources])
    sheets, first = [], 0
    for source in sources:
        size = len(source.pages)
        sheets.append(Sheet(source, readings[first : first + size], first, size >= smallest_head))
        first += size
    return sheets


def make_index(sheets: Sequence[Sheet], seeds: frozenset[str]) -> Index:
    """Indexes the seeds and the values that two sites print. No other value can lead from one site to another."""
    numbers: dict[str, int] = {}
    values, pages, columns = array("i"), array("i"), array("i")
    labels: list[str] = []
    alone = array("i")
    for sheet in sheets:
        for column in sheet.source.columns:
            for page, entries in sheet.entries(column):
                found = [numbers.setdefault(code.value, len(numbers)) for entry in entries for code in entry]
                values.extend(found)
                if column.place.kind not in ("title", "url"):
                    alone.extend([numbers[entry[0].value] for entry in entries if " " not in entry[0].text])
                pages.extend([sheet.first_page + page] * len(found))
            columns.extend([len(labels)] * (len(values) - len(columns)))
            labels.append(column.place.label)
    everyone = np.arange(len(sheets))
    page_sources = np.repeat(everyone, [len(sheet.source.pages) for sheet in sheets])
    column_sources = np.repeat(everyone, [len(sheet.source.columns) for sheet in sheets])
    sites = np.unique([sheet.source.site for sheet in sheets], return_inverse=True)[1]
    value_sites = incidence(sites[column_sources[columns]], values, (len(sheets), len(numbers))).sum(axis=0)
    is_kept = value_sites > 1
    is_kept[[numbers[seed] for seed in seeds if seed in numbers]] = True
    by_page = incidence(pages, values, (len(page_sources), len(numbers)))[:, is_kept]
    in_titles = mask((numbers[c.value] for sheet in sheets for r in sheet.readings for c in r.codes), len(numbers))
    return Index(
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


def incidence(rows: Sequence[int] | Indexes, columns: Sequence[int] | Indexes, shape: tuple[int, int]) -> csr_array:
    """The 0/1 matrix with a 1 at each pair, however often it is given."""
    pairs = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.ones(len(rows), bool), pairs), shape=shape).astype(np.int32)


def mask(numbers: Iterable[int], size: int) -> Mask:
    marked = np.zeros(size, bool)
    marked[np.fromiter(numbers, np.int64)] = True
    return marked


def _cell_values(source: Source) -> list[tuple[str, ...]]:
    """For each page, the values of its cells that are one code each."""
    values: list[tuple[str, ...]] = [()] * len(source.pages)
    for column in source.columns:
        if column.place.kind not in ("title", "url"):
            for page, text in zip(column.pages, column.texts, strict=True):
                codes = (entry[0] for entry in cell_codes(text, False))
                values[page] += tuple([code.value for code in codes if is_one_code(code.text)])
    return values


def _smallest_head(sizes: list[int]) -> int:
    """The head is the largest sources that together have half of the pages (Appendix A.1)."""
    ordered = np.sort(sizes)[::-1]
    return int(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)]) if sizes else 0
