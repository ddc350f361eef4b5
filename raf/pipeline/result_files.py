"""The CSV files of a job."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from raf.pipeline import job_tables, page_tables
from raf.pipeline.job import Job
from raf.pipeline.job_tables import JobTable
from raf.pipeline.output_table import OutputTable
from raf.pipeline.page_rows import PAGE_TABLES, written_runs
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


def write_page_files(job: Job, folder: Path) -> Counter[str]:
    """After `WRITE_ROWS`. Gives the rows of `offer_changes`, by kind of change."""
    kinds, files = Counter[str](), {}
    with ExitStack() as stack:
        for table in PAGE_TABLES:
            draft = stack.enter_context(atomic(folder / file_name(table)))
            files[table.__name__] = file = stack.enter_context(draft.open("wb"))
            file.write(CsvText().encoded([list(table(()).columns)]))
        for run in written_runs(job):
            kinds.update(run.offer_changes)
            for name, file in files.items():
                file.write(run.rows[name])
    return kinds


def write_job_files(job: Job, folder: Path) -> Counter[str]:
    """Gives the rows of `changes`, by kind of change."""
    kinds = Counter[str]()
    for make_table in JOB_TABLES + master_tables(job):
        table = make_table(job)
        rows = _counted(table, kinds) if make_table is job_tables.changes else table.rows
        write_csv(folder / file_name(make_table), list(table.columns), rows)
    return kinds


def _counted(table: OutputTable, kinds: Counter[str]) -> Iterator[Row]:
    column = list(table.columns).index("change")
    for row in table.rows:
        kinds[str(row[column])] += 1
        yield row
