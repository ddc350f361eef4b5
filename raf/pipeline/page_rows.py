"""The step that writes the CSV rows of each batch of a result's pages. They wait in the store for their files."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from msgspec import Struct

from raf.pipeline import page_tables
from raf.pipeline.batches import result_batches, sizes_of
from raf.pipeline.job import Job
from raf.pipeline.page_tables import PAGES_A_RUN
from raf.pipeline.result_pages import page_source
from raf.pipeline.state import export_state
from raf.pipeline.steps import ShardWork, Step
from raf.tabular.write import CsvText
from raf.work import batched

PAGE_TABLES = (
    page_tables.links,
    page_tables.offers,
    page_tables.candidates,
    page_tables.identifiers,
    page_tables.attributes,
    page_tables.offer_changes,
)


class WrittenRun(Struct, frozen=True):
    """A batch may be one huge site, so it is saved a run of pages at a time."""

    rows: dict[str, bytes]
    """By the name of their table."""
    offer_changes: dict[str, int]
    """By kind of change."""


def _batches(job: Job) -> dict[int, int]:
    return sizes_of(result_batches(job.result()))


def _prepare(job: Job) -> ShardWork:
    batches, read, state = result_batches(job.result()), page_source(job), export_state(job)
    text = CsvText()  # A page's name and title are in several tables, and this escapes them once for all.

    def write(batch: int) -> None:
        for run, pages in enumerate(batched(read(list(batches[batch].sites)), PAGES_A_RUN)):
            rows = {table.__name__: text.encoded(table(pages).rows) for table in PAGE_TABLES}
            changes = Counter[str](change.kind for page in pages for past in page.histories for change in past.news)
            state.put(f"rows/{batch}/{run}", WrittenRun(rows, changes))

    return write


WRITE_ROWS = Step("pages written", _batches, _prepare, state=export_state)


def written_runs(job: Job) -> Iterator[WrittenRun]:
    """After `WRITE_ROWS`, in the order of the pages."""
    for batch, pages in _batches(job).items():
        for run in range(ceil(pages / PAGES_A_RUN)):
            yield export_state(job).get(f"rows/{batch}/{run}", WrittenRun)
