"""The CSV files of a job, written into a folder by all its workers."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from raf.pipeline import job_tables, page_tables
from raf.pipeline.job import Job
from raf.pipeline.job_tables import JobTable
from raf.pipeline.page_tables import PageTable
from raf.pipeline.result_pages import result_pages
from raf.store.master import has_master
from raf.tabular.write import CsvText, Row, Table, atomic, write_csv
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

PAGES_AT_ONCE = 200
"""A page's name and title are in several tables, and are escaped once for all of them."""

Kinds = Counter[tuple[str, str]]
"""The rows of the `CHANGE_TABLES`, by table and kind of change."""


def file_name(table: PageTable | JobTable) -> str:
    return f"{table.__name__}.csv"


def file_names(job: Job) -> list[str]:
    return [*map(file_name, PAGE_TABLES), *map(file_name, _job_tables(job))]


def write_files(job: Job, folder: Path) -> Kinds:
    """Each worker writes a part of every table of pages, and the parts are then joined."""
    sizes, pages = {site: len(span) for site, span in job.result().site_positions.items()}, job.result().counts.pages
    parts = list(batched_by_size(sizes, -(-pages // max(1, job.workers_for(pages))))) or [[]]
    tasks = [partial(_write_part, number, sites) for number, sites in enumerate(parts)]
    tasks += [partial(_write_whole, table) for table in _job_tables(job)]
    kinds = sum(job.map(partial(_run, folder), tasks, pages), Kinds())
    for table in PAGE_TABLES:
        _join([_part(folder, table, number) for number in range(len(parts))], folder / file_name(table))
    return kinds


def _job_tables(job: Job) -> tuple[JobTable, ...]:
    return JOB_TABLES + (MASTER_TABLES if has_master(job.result()) else ())


def _run(folder: Path, job: Job, task: partial[Kinds]) -> Kinds:
    return task(job, folder)


def _write_whole(make_table: JobTable, job: Job, folder: Path) -> Kinds:
    table, kinds = make_table(job), Kinds()
    write_csv(folder / file_name(make_table), list(table.columns), _counted(make_table, table, kinds))
    return kinds


def _write_part(number: int, sites: Sequence[str], job: Job, folder: Path) -> Kinds:
    text, kinds = CsvText(), Kinds()
    with ExitStack() as stack:
        files = {table: stack.enter_context(_part(folder, table, number).open("wb")) for table in PAGE_TABLES}
        for table, file in files.items() if number == 0 else ():
            file.write(text.encoded([list(table(()).columns)]))
        for pages in batched(result_pages(job, sites), PAGES_AT_ONCE):
            for table, file in files.items():
                file.write(text.encoded(_counted(table, table(pages), kinds)))
    return kinds


def _part(folder: Path, table: PageTable, number: int) -> Path:
    return folder / f"{file_name(table)}.{number}"


def _join(parts: Sequence[Path], path: Path) -> None:
    with atomic(path) as draft, parts[0].rename(draft).open("ab") as whole:
        for part in parts[1:]:
            with part.open("rb") as file:
                shutil.copyfileobj(file, whole)
            part.unlink()


def _counted(make_table: PageTable | JobTable, table: Table, kinds: Kinds) -> Iterable[Row]:
    def counting(column: int) -> Iterator[Row]:
        for row in table.rows:
            kinds[make_table.__name__, str(row[column])] += 1
            yield row

    return counting(list(table.columns).index("change")) if make_table in CHANGE_TABLES else table.rows
