"""What every task shares: its job, its retries, and a failure that the operator can read."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from airflow.sdk import conf, get_current_context
from airflow.sdk.exceptions import AirflowException, AirflowFailException, AirflowSkipException

from raf.airflow import names
from raf.airflow.connection import store_url
from raf.airflow.form import in_form_words
from raf.airflow.notes import job_note
from raf.errors import RafError
from raf.pipeline.job import Job
from raf.pipeline.workers import WorkerDied
from raf.store.database import StoreError
from raf.store.jobs import JobOver
from raf.text import printable

DEFAULT_ARGS: dict[str, Any] = {
    "owner": "raf",
    # Together the retries outlast a restart of Postgres or of a worker.
    "retries": 3,
    "retry_delay": timedelta(seconds=conf.getint("raf", "retry_seconds", fallback=10)),
    "retry_exponential_backoff": 2,
}


def current_job() -> Job:
    context = get_current_context()
    if context["dag"].dag_id == names.ITERATION_DAG:
        return Job.open(store_url(), context["params"]["job"])
    return Job.open(store_url(), context["ti"].xcom_pull(names.SUBMIT_TASK, key=names.JOB))


@contextmanager
def stage(name: str) -> Iterator[Job]:
    """Give the run's job, which counts as at this stage for the length of the block."""
    with reporting_failure():
        job = current_job()
        with job.stage(name):
            yield job


@contextmanager
def reporting_failure() -> Iterator[None]:
    """Keep the message for the run's note and Progress tab, and try nothing again that only the user can fix."""
    try:
        with _skipping_a_finished_job():
            yield
    except AirflowException:
        raise
    except Exception as error:
        message = printable(in_form_words(str(error)) if isinstance(error, RafError | OSError) else repr(error), 1000)
        get_current_context()["ti"].xcom_push(names.ERROR, message)
        if isinstance(error, RafError) and not isinstance(error, StoreError | WorkerDied):
            raise AirflowFailException(message) from None
        raise


@contextmanager
def _skipping_a_finished_job() -> Iterator[None]:
    """A task that is cleared after its job has finished has nothing left to do."""
    try:
        yield
    except JobOver:
        job = current_job()
        if (summary := job.status().summary) is None:
            raise
        if get_current_context()["dag"].dag_id == names.LINK_DAG:
            leave_run_note(job_note(job.request, summary, left_in_inbox()))
        raise AirflowSkipException(f"Job {job.id} has finished. To link again, clear the whole run.") from None


def left_in_inbox() -> dict[str, str]:
    """As the run's first task found it. A list of pairs, since Postgres would reorder the keys of an object."""
    return dict(get_current_context()["ti"].xcom_pull(names.SUBMIT_TASK, key=names.LEFT) or ())


def leave_run_note(text: str) -> None:
    """A task cannot write its run's note. The plugin does it when the run ends."""
    get_current_context()["ti"].xcom_push(names.NOTE, text)
