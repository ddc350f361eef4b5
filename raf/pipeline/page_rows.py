"""The step that writes the CSV rows of each batch of a result's pages. They wait in the store for their files."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from raf.pipeline import page_tables
from raf.pipeline.batches import result_batches
from raf.pipeline.job import Job
from raf.pipeline.page_tables import PAGES_A_RUN, PageTable
from raf.pipeline.result_pages import page_source
from raf.pipeline.state import MissingState, working_state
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

RUNS_A_PIECE = 10
"""A batch may be one huge site, so its rows are saved in pieces."""


def _batches(job: Job) -> dict[int, int]:
    return {number: batch.pages for number, batch in enumerate(result_batches(job.result()))}


def _prepare(job: Job) -> ShardWork:
    batches, read = result_batches(job.result()), page_source(job)
    text = CsvText()  # A page's name and title are in several tables, and this escapes them once for all.

    def write(batch: int) -> None:
        changes = Counter[str]()

        def runs() -> Iterator[dict[PageTable, bytes]]:
            for pages in batched(read(list(batches[batch].sites)), PAGES_A_RUN):
                changes.update(change.kind for page in pages for past in page.histories for change in past.news)
                yield {table: text.encoded(table(pages).rows) for table in PAGE_TABLES}

        for piece, some in enumerate(batched(runs(), RUNS_A_PIECE)):
            job.scratch.put_many({_name(own, batch, piece): b"".join(run[own] for run in some) for own in PAGE_TABLES})
        working_state(job).put(f"offer changes/{batch}", changes)

    return write


WRITE = Step("pages written", _batches, _prepare)


def written_rows(job: Job, table: PageTable) -> Iterator[bytes]:
    """After `WRITE`: all rows of a table, piece by piece."""
    counts = {batch: ceil(pages / (PAGES_A_RUN * RUNS_A_PIECE)) for batch, pages in _batches(job).items()}
    names = [_name(table, batch, piece) for batch, count in counts.items() for piece in range(count)]
    for name, rows in zip(names, job.scratch.get_each(names), strict=True):
        if rows is None:
            raise MissingState(name)
        yield rows


def offer_change_counts(job: Job) -> Counter[str]:
    """After `WRITE`: the rows of `offer_changes`, by kind of change."""
    counts = (working_state(job).get(f"offer changes/{batch}", dict[str, int]) for batch in _batches(job))
    return sum(map(Counter, counts), Counter[str]())


def _name(table: PageTable, batch: int, piece: int) -> str:
    return f"rows/{table.__name__}/{batch}/{piece}"
