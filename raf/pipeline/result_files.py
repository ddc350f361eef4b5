"""The CSV files of a job, written into a folder by all its workers."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from math import ceil
from pathlib import Path

from raf.pipeline import job_tables, page_tables
from raf.pipeline.job import Job
from raf.pipeline.job_tables import JobTable
from raf.pipeline.output_table import OutputTable
from raf.pipeline.page_tables import PAGES_A_RUN, PageTable
from raf.pipeline.result_pages import result_pages
from raf.store.master import has_master
from raf.tabular.write import CsvText, Row, atomic, write_csv
from raf.work import batched, batched_by_size

PAGE_TABLES = (
    page_tables.links,
    page_tables.offers,
    page_tables.candidates,
    page_tables.identifiers,
    page_tables.attributes,
    page_tables.offer_changes,
)
JOB_TABLES = job_tables.wrappers, job_tables.skipped, job_tables.iterations, job_tables.changes, job_tables.id_history
"""Every job writes these, each under its function's name."""

MASTER_TABLES = job_tables.matches, job_tables.master_duplicates
"""A job with a master catalogue writes these too."""

CHANGE_TABLES = job_tables.changes, page_tables.offer_changes

PARTS_A_WORKER = 4
"""A part is whole sites, so parts differ in size. With several each, the workers still end at about one time."""

Kinds = Counter[tuple[str, str]]
"""The rows of the `CHANGE_TABLES`, by table and kind of change."""


def file_name(table: PageTable | JobTable) -> str:
    return f"{table.__name__}.csv"


def master_tables(job: Job) -> tuple[JobTable, ...]:
    return MASTER_TABLES if has_master(job.result()) else ()


def file_names(job: Job) -> list[str]:
    return [*map(file_name, PAGE_TABLES), *map(file_name, JOB_TABLES + master_tables(job))]


def write_result_files(job: Job, folder: Path) -> Kinds:
    """The tables of pages are written in parts, which are then joined."""
    parts = _sites_of_parts(job)
    tasks = [partial(_write_whole, folder, table) for table in JOB_TABLES + master_tables(job)]
    tasks += [partial(_write_part, folder, number, sites) for number, sites in enumerate(parts)]
    kinds = sum(job.map(_run, tasks, job.result().counts.pages), Kinds())
    for table in PAGE_TABLES:
        _join([_part(folder, table, number) for number in range(len(parts))], folder / file_name(table))
    return kinds


def _sites_of_parts(job: Job) -> list[list[str]]:
    """There is always one part."""
    sizes = {site: len(span) for site, span in job.result().site_positions.items()}
    workers = job.workers_for(pages := sum(sizes.values()))
    count = workers * PARTS_A_WORKER if workers > 1 else 1
    return list(batched_by_size(sizes, ceil(pages / count))) or [[]]


def _run(job: Job, task: partial[Kinds]) -> Kinds:
    return task(job)


def _write_whole(folder: Path, make_table: JobTable, job: Job) -> Kinds:
    table, kinds = make_table(job), Kinds()
    write_csv(folder / file_name(make_table), list(table.columns), _counted(make_table, table, kinds))
    return kinds


def _write_part(folder: Path, number: int, sites: Sequence[str], job: Job) -> Kinds:
    """A page's name and title are in several tables, and one `CsvText` escapes them once for all."""
    text, kinds = CsvText(), Kinds()
    with ExitStack() as stack:
        files = {table: stack.enter_context(_part(folder, table, number).open("wb")) for table in PAGE_TABLES}
        if number == 0:
            for table, file in files.items():
                file.write(text.encoded([list(table(()).columns)]))
        for pages in batched(result_pages(job, sites), PAGES_A_RUN):
            for table, file in files.items():
                file.write(text.encoded(_counted(table, table(pages), kinds)))
    return kinds


def _part(folder: Path, table: PageTable, number: int) -> Path:
    return folder / f"{file_name(table)}.{number}"


def _join(parts: Sequence[Path], path: Path) -> None:
    with atomic(path) as draft:
        parts[0].rename(draft)
        for part in parts[1:]:
            with part.open("rb") as file, draft.open("ab") as whole:
                shutil.copyfileobj(file, whole)
            part.unlink()


def _counted(make_table: PageTable | JobTable, table: OutputTable, kinds: Kinds) -> Iterable[Row]:
    def counting(column: int) -> Iterator[Row]:
        for row in table.rows:
            kinds[make_table.__name__, str(row[column])] += 1
            yield row

    return counting(list(table.columns).index("change")) if make_table in CHANGE_TABLES else table.rows
