"""The tasks of `raf_iteration`."""

from collections.abc import Iterator
from contextlib import contextmanager

from airflow.sdk import get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException

from raf.airflow.chain import start_iteration
from raf.airflow.notes import iteration_note
from raf.airflow.running import current_job, leave_run_note, reporting_failure
from raf.pipeline import loop
from raf.pipeline.job import Job
from raf.pipeline.steps import run_shards, share_out


@task
def search() -> list[list[int]]:
    """Find the sources that print the best-known identifiers, and give the batches that hold them."""
    with _unfinished_iteration("search") as (job, number):
        return share_out(job, loop.extraction(number))


@task
def extract(shards: list[int]) -> None:
    """Infer extractors for some of those sources, and apply them."""
    with _unfinished_iteration("extract") as (job, number):
        run_shards(job, loop.extraction(number), shards)


@task(task_id="filter")
def filter_extractors() -> None:
    """Keep the extractors that other sites confirm."""
    with _unfinished_iteration("filter") as (job, number):
        loop.filter_extractors(job, number)


@task
def iterate() -> None:
    """Count what was found, and start the next iteration if any identifier is new."""
    with _unfinished_iteration("iterate") as (job, number):
        report = loop.iterate(job, number)
        leave_run_note(iteration_note(report))
        if not report.is_last:
            start_iteration(job, number + 1)


@contextmanager
def _unfinished_iteration(stage: str) -> Iterator[tuple[Job, int]]:
    """Clearing a finished iteration does not redo the later ones, so it must not be redone either."""
    with reporting_failure():
        job, number = current_job(), get_current_context()["params"]["iteration"]
        reports = job.iterations()
        if number <= len(reports):
            leave_run_note(iteration_note(reports[number - 1]))
            raise AirflowSkipException(f"Iteration {number} of job {job.id} is done already.")
        if job.status().state == "failed":
            raise AirflowSkipException(f"Job {job.id} has failed or was stopped: clear its run of raf_link.")
        if number > len(reports) + 1 or (reports and reports[-1].is_last):
            raise AirflowSkipException(f"Job {job.id} does not need iteration {number} now.")
        with job.stage(stage):
            yield job, number
