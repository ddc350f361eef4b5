"""What Airflow's own database knows about a run. For the scheduler and the API server: tasks cannot reach it."""

from datetime import datetime

from airflow.models.backfill import BackfillDagRun
from airflow.models.dag import DagModel
from airflow.models.dagrun import DagRun
from airflow.models.taskinstance import TaskInstance
from airflow.models.xcom import XComModel
from sqlalchemy import ColumnElement, and_, exists, or_, select
from sqlalchemy.orm import Session

from raf.airflow import names
from raf.airflow.backfill import dates_to_read

_BY_A_FAILED_TASK = exists().where(
    TaskInstance.dag_id == XComModel.dag_id,
    TaskInstance.run_id == XComModel.run_id,
    TaskInstance.task_id == XComModel.task_id,
    TaskInstance.map_index == XComModel.map_index,
    TaskInstance.state == "failed",
)
"""Clearing a task leaves its XComs until it runs again, which it may never do."""


def find_run(session: Session, dag_id: str, run_id: str) -> DagRun | None:
    return session.scalar(select(DagRun).where(DagRun.dag_id == dag_id, DagRun.run_id == run_id))


def job_of(session: Session, run: DagRun) -> int | None:
    job_id = (run.conf or {}).get("job") if run.dag_id == names.ITERATION_DAG else _xcom(session, names.JOB, _of(run))
    return job_id if isinstance(job_id, int) and job_id != names.NO_JOB else None


def note_of(session: Session, run: DagRun) -> str:
    """Of a failed run, only what the failed task has left. The others' may be from before the run was cleared."""
    tasks = and_(_of(run), _BY_A_FAILED_TASK) if run.state == "failed" else _of(run)
    return str(_xcom(session, names.NOTE, tasks) or "")


def left_in_inbox(session: Session, run: DagRun) -> dict[str, str]:
    pairs = _xcom(session, names.LEFT, _of(run))
    return dict(pairs) if isinstance(pairs, list) else {}


def paused_dags(session: Session) -> list[str]:
    ours = DagModel.dag_id.in_((names.LINK_DAG, names.ITERATION_DAG))
    return list(session.scalars(select(DagModel.dag_id).where(ours, DagModel.is_paused).order_by(DagModel.dag_id)))


def backfill_dates(session: Session, run: DagRun) -> tuple[datetime, datetime] | None:
    """The dates of the inbox that the run is to read, if it is one of a backfill."""
    if run.backfill is None or run.logical_date is None:
        return None
    with_a_run = (BackfillDagRun.backfill_id == run.backfill_id, BackfillDagRun.dag_run_id.is_not(None))
    days = {run.logical_date, *session.scalars(select(BackfillDagRun.logical_date).where(*with_a_run))}
    return dates_to_read(run.logical_date, days, run.backfill.from_date, run.backfill.to_date)


def failure_of(session: Session, run: DagRun) -> str:
    """Why the run failed, or else one of its iterations."""
    runs = _of(run)
    if run.dag_id == names.LINK_DAG and (job_id := job_of(session, run)) is not None:
        is_iteration = XComModel.run_id.startswith(names.iteration_run_prefix(job_id), autoescape=True)
        runs = or_(runs, and_(XComModel.dag_id == names.ITERATION_DAG, is_iteration))
    if message := _xcom(session, names.ERROR, and_(runs, _BY_A_FAILED_TASK)):
        return str(message)
    failed = select(TaskInstance.task_id).filter_by(dag_id=run.dag_id, run_id=run.run_id, state="failed")
    task_id = session.scalar(failed.limit(1))
    return f"The task {task_id} failed or was stopped: see its log" if task_id else "The run was stopped"


def _of(run: DagRun) -> ColumnElement[bool]:
    return and_(XComModel.dag_id == run.dag_id, XComModel.run_id == run.run_id)


def _xcom(session: Session, key: str, runs: ColumnElement[bool]) -> object:
    newest = select(XComModel.value).where(XComModel.key == key, runs).order_by(XComModel.timestamp.desc())
    return session.scalar(newest.limit(1))
