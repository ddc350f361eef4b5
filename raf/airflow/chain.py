"""The loop as a chain of DAG runs. Each iteration starts the next, and the job's own run watches over the chain."""

import time

from airflow.sdk import DagRunState, get_current_context
from airflow.sdk.exceptions import AirflowFailException
from airflow.sdk.execution_time import task_runner
from airflow.sdk.execution_time.comms import TriggerDagRun

from raf.airflow.names import ITERATION_DAG, LINK_DAG, iteration_run_id
from raf.errors import RafError
from raf.pipeline.job import Job

WATCH_SECONDS = 60
"""How long a poke watches before it frees its slot. Most loops end within one poke, and are seen to at once."""

LOOK_SECONDS = 0.5


def start_iteration(job: Job, number: int, *, again: bool = False) -> None:
    """A run that exists is left alone, unless `again` clears it."""
    # What TriggerDagRunOperator sends. The operator must end its task to do so, and a task more costs a second.
    order = TriggerDagRun(
        dag_id=ITERATION_DAG,
        run_id=iteration_run_id(job.id, number),
        conf={"job": job.id, "iteration": number},
        reset_dag_run=again,
    )
    task_runner.SUPERVISOR_COMMS.send(order)


def check_not_paused() -> None:
    """A job would wait for ever, and block its collection. Whoever pauses both DAGs means it to wait."""
    task = get_current_context()["ti"]
    if task.get_dag(ITERATION_DAG).is_paused and not task.get_dag(LINK_DAG).is_paused:
        raise RafError(f"The DAG {ITERATION_DAG} is paused, so no job can end: unpause it")


def watch_loop(job: Job, *, resume: bool) -> bool:
    """Keep the chain going for a while, and say whether it has ended. With `resume`, a failed iteration runs again."""
    deadline = time.monotonic() + WATCH_SECONDS
    tended = None
    while (number := _next_iteration(job)) is not None:
        # An iteration that has just been saved is about to start the next one itself.
        if tended in (None, number):
            _tend(job, number, resume=resume and tended is None)
        if time.monotonic() > deadline:
            return False
        tended = number
        time.sleep(LOOK_SECONDS)
    return True


def _next_iteration(job: Job) -> int | None:
    reports = job.iterations()
    return None if reports and reports[-1].is_last else len(reports) + 1


def _tend(job: Job, number: int, *, resume: bool) -> None:
    task, run_id = get_current_context()["ti"], iteration_run_id(job.id, number)
    check_not_paused()
    if not task.get_dr_count(ITERATION_DAG, run_ids=[run_id]):
        start_iteration(job, number)
        return
    state = task.get_dagrun_state(ITERATION_DAG, run_id)
    if state in (DagRunState.QUEUED, DagRunState.RUNNING) or _next_iteration(job) != number:
        return
    if job.status().state == "failed":  # Its run was stopped, and this task has not been told yet.
        return
    if state == DagRunState.FAILED and not resume:
        raise AirflowFailException(f"The run {run_id} of {ITERATION_DAG} failed. Clear this run to resume the job.")
    start_iteration(job, number, again=True)
