"""What the plugin does when the scheduler starts, when a run starts, and when it ends, however it does."""

import threading
from importlib import import_module

from airflow.jobs.job import Job as AirflowComponent
from airflow.listeners import hookimpl
from airflow.models.dagrun import DagRun
from sqlalchemy.orm import Session, object_session

from raf.airflow import names
from raf.airflow.connection import store_url
from raf.airflow.notes import failure_note, without_failure
from raf.airflow.runs import backfill_dates, failure_of, job_of, note_of
from raf.pipeline.job import Job

STORE_SECONDS = 5
"""The scheduler stands still meanwhile. If the store is down, the job loses its turn by falling silent."""


@hookimpl
def on_starting(component: object) -> None:
    """LocalExecutor forks every task from the scheduler. What is imported here saves each of them a second."""
    if isinstance(component, AirflowComponent):
        import_module("raf.airflow.link_tasks")
        import_module("raf.airflow.iteration_tasks")


@hookimpl
def on_dag_run_running(dag_run: DagRun) -> None:
    if session := _session_if_ours(dag_run):
        _write_note(dag_run, "")
        if dates := backfill_dates(session, dag_run):  # A task cannot see the backfill that its run is part of.
            dag_run.conf = {**(dag_run.conf or {}), names.BACKFILL_DATES: [date.isoformat() for date in dates]}


@hookimpl
def on_dag_run_success(dag_run: DagRun) -> None:
    if session := _session_if_ours(dag_run):
        _write_note(dag_run, note_of(session, dag_run))
        _end_job(session, dag_run, "Its run was marked as a success before it had finished")


@hookimpl
def on_dag_run_failed(dag_run: DagRun) -> None:
    if session := _session_if_ours(dag_run):
        cause = failure_of(session, dag_run)
        _write_note(dag_run, failure_note(cause, note_of(session, dag_run)))
        _end_job(session, dag_run, cause)


def _session_if_ours(run: DagRun) -> Session | None:
    return object_session(run) if run.dag_id in (names.LINK_DAG, names.ITERATION_DAG) else None


def _write_note(run: DagRun, text: str) -> None:
    """An earlier failure always goes. What a person has written stays."""
    if (note := run.dag_run_note) is None:
        if text:
            run.note = text
        return
    kept = without_failure(note.content or "")
    if note.user_id is not None and kept:
        note.content = kept
    else:
        note.content, note.user_id = text or kept or None, None


def _end_job(session: Session, run: DagRun, cause: str) -> None:
    """Let the next job have the collection. A job that has ended already stays as it is."""
    if run.dag_id == names.LINK_DAG and (job_id := job_of(session, run)) is not None:
        # Looking up a connection commits the thread's session, which in this thread is the scheduler's own.
        thread = threading.Thread(target=lambda: Job.open(store_url(), job_id).fail(cause), daemon=True)
        thread.start()
        thread.join(STORE_SECONDS)
