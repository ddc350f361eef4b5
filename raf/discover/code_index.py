"""An index of the crawl's codes for the loop to search in: made batch by batch, and then joined."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow
from msgspec import Struct
from scipy.sparse import csr_array, vstack

from raf.arrays import Indexes, Mask, incidence, mask, numbering, renumbered
from raf.arrow import joined_columns
from raf.discover.survey import Outline, SurveyedSource, page_sites
from raf.keys import keys_of

_COUNTS = "key", "pages", "sites", "in_titles", "stands_alone", "is_marked_up"


class BatchIndex(Struct, frozen=True):
    """Of all the values of a batch of sites."""

    counts: pyarrow.Table
    """A row for each value, with the columns of `_COUNTS`."""
    pages: csr_array
    columns: csr_array
    column_labels: list[str]


class CodeIndex(Struct, frozen=True):
    """Where each code stands. Columns are numbered through all sources, as pages are."""

    keys: Indexes
    """Of the values, ascending."""
    value_pages: Indexes
    """How many pages have each value."""
    value_sites: Indexes
    in_titles: Mask
    """Whether a title has the value as an identifier."""
    stands_alone: Mask
    """Whether a title or a cell has it as one token."""
    is_marked_up: Mask
    pages: csr_array
    """Pages by values."""
    columns: csr_array
    """Columns by values."""
    page_sources: Indexes
    column_sources: Indexes
    column_labels: list[str]


def index_batch(sources: Sequence[SurveyedSource]) -> BatchIndex:
    numbers, first_page = numbering(), 0
    values, pages, columns, alone, marked_up = (array("i") for _ in range(5))
    labels: list[str] = []
    for source in sources:
        for column in source.columns:
            is_cell, is_markup = column.place.kind not in ("title", "url"), column.place.kind == "markup"
            for page, entries in source.entries(column):
                for entry in entries:
                    for code in entry:
                        values.append(numbers[code.value])
                        pages.append(first_page + page)
                    if is_cell and " " not in entry[0].text:
                        alone.append(values[-len(entry)])
                    if is_markup:
                        marked_up.append(values[-len(entry)])
            columns.extend([len(labels)] * (len(values) - len(columns)))
            labels.append(column.place.label)
        first_page += len(source.pages)
    size = len(numbers)
    by_page = incidence(pages, values, (first_page, size))
    by_site = incidence(page_sites(sources)[pages], values, (len(sources) + 1, size))
    in_titles = mask((numbers[c.value] for source in sources for r in source.readings for c in r.codes), size)
    marks = (own.astype(np.int8) for own in (in_titles, in_titles | mask(alone, size), mask(marked_up, size)))
    counts = pyarrow.table([keys_of(numbers), by_page.sum(axis=0), by_site.sum(axis=0), *marks], list(_COUNTS))
    return BatchIndex(counts, by_page, incidence(columns, values, (len(labels), size)), labels)


def join_indexes(
    batches: Iterable[BatchIndex], totals: Iterable[pyarrow.Table], outline: Outline, seeds: Indexes
) -> CodeIndex:
    """Indexes the seeds and the values that two sites print. No other value can lead from one site to another."""

    def wanted(counts: pyarrow.Table) -> pyarrow.Table:
        keys, sites, is_marked_up = joined_columns([counts], "key", "sites", "is_marked_up")
        return counts.filter((sites > 1) | (is_marked_up > 0) | np.isin(keys, seeds))

    keys, pages, sites, in_titles, stands_alone, is_marked_up = joined_columns(map(wanted, totals), *_COUNTS)
    by_page, by_column, labels = [], [], []
    for batch in batches:
        own = batch.counts["key"].to_numpy()
        by_page.append(renumbered(batch.pages, own, keys))
        by_column.append(renumbered(batch.columns, own, keys))
        labels += batch.column_labels
    sources = np.arange(len(outline.sizes), dtype=np.int32)
    return CodeIndex(
        keys,
        value_pages=pages,
        value_sites=sites,
        in_titles=in_titles > 0,
        stands_alone=stands_alone > 0,
        is_marked_up=is_marked_up > 0,
        pages=csr_array(vstack(by_page)),
        columns=csr_array(vstack(by_column)),
        page_sources=np.repeat(sources, outline.sizes),
        column_sources=np.repeat(sources, outline.column_counts),
        column_labels=labels,
    )
