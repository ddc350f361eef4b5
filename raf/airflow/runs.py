"""What Airflow's own database knows about a run. For the scheduler and the API server: tasks cannot reach it."""

from airflow.models.dagrun import DagRun
from airflow.models.taskinstance import TaskInstance
from airflow.models.xcom import XComModel
from sqlalchemy import ColumnElement, and_, or_, select
from sqlalchemy.orm import Session

from raf.airflow import names


def find_run(session: Session, dag_id: str, run_id: str) -> DagRun | None:
    return session.scalar(select(DagRun).where(DagRun.dag_id == dag_id, DagRun.run_id == run_id))


def job_of(session: Session, run: DagRun) -> int | None:
    job_id = (run.conf or {}).get("job") if run.dag_id == names.ITERATION_DAG else _xcom(session, names.JOB, _of(run))
    return job_id if isinstance(job_id, int) else None


def note_of(session: Session, run: DagRun) -> str:
    return str(_xcom(session, names.NOTE, _of(run)) or "")


def failure_of(session: Session, run: DagRun) -> str:
    """Why the run failed, or else one of its iterations."""
    runs = _of(run)
    if run.dag_id == names.LINK_DAG and (job_id := job_of(session, run)) is not None:
        is_iteration = XComModel.run_id.startswith(names.iteration_run_prefix(job_id), autoescape=True)
        runs = or_(runs, and_(XComModel.dag_id == names.ITERATION_DAG, is_iteration))
    if message := _xcom(session, names.ERROR, runs):
        return str(message)
    failed = select(TaskInstance.task_id).filter_by(dag_id=run.dag_id, run_id=run.run_id, state="failed")
    task_id = session.scalar(failed.limit(1))
    return f"The task {task_id} failed or was stopped: see its log" if task_id else "The run was stopped"


def _of(run: DagRun) -> ColumnElement[bool]:
    return and_(XComModel.dag_id == run.dag_id, XComModel.run_id == run.run_id)


def _xcom(session: Session, key: str, runs: ColumnElement[bool]) -> object:
    newest = select(XComModel.value).where(XComModel.key == key, runs).order_by(XComModel.timestamp.desc())
    return session.scalar(newest.limit(1))
