"""The CSV files of a job."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from raf.pipeline import job_tables, page_tables
from raf.pipeline.job import Job
from raf.pipeline.job_tables import JobTable
from raf.pipeline.output_table import OutputTable
from raf.pipeline.page_rows import PAGE_TABLES, written_rows
from raf.pipeline.page_tables import PageTable
from raf.store.master import has_master
from raf.tabular.write import CsvText, Row, atomic, write_csv

JOB_TABLES = job_tables.wrappers, job_tables.skipped, job_tables.iterations, job_tables.changes, job_tables.id_history
"""Every job writes these and the `PAGE_TABLES`, each under its function's name."""

MASTER_TABLES = job_tables.matches, job_tables.master_duplicates
"""A job with a master catalogue writes these too."""

CHANGE_TABLES = job_tables.changes, page_tables.offer_changes


def file_name(table: PageTable | JobTable) -> str:
    return f"{table.__name__}.csv"


def master_tables(job: Job) -> tuple[JobTable, ...]:
    return MASTER_TABLES if has_master(job.result()) else ()


def file_names(job: Job) -> list[str]:
    return [*map(file_name, PAGE_TABLES), *map(file_name, JOB_TABLES + master_tables(job))]


def write_result_files(job: Job, folder: Path) -> Counter[str]:
    """After `WRITE`. Gives the rows of `changes`, by kind of change."""
    for of_pages in PAGE_TABLES:
        with atomic(folder / file_name(of_pages)) as draft, draft.open("wb") as file:
            file.write(CsvText().encoded([list(of_pages(()).columns)]))
            file.writelines(written_rows(job, of_pages))
    kinds = Counter[str]()
    for of_job in JOB_TABLES + master_tables(job):
        table = of_job(job)
        rows = _counted(table, kinds) if of_job is job_tables.changes else table.rows
        write_csv(folder / file_name(of_job), list(table.columns), rows)
    return kinds


def _counted(table: OutputTable, kinds: Counter[str]) -> Iterator[Row]:
    column = list(table.columns).index("change")
    for row in table.rows:
        kinds[str(row[column])] += 1
        yield row
