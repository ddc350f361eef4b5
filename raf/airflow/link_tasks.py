"""The tasks of `raf_link`."""

import logging

from airflow.sdk import get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException

from raf.airflow import names
from raf.airflow.chain import watch_loop
from raf.airflow.connection import store_url
from raf.airflow.home import Home
from raf.airflow.intake import Order, has_news, submit_order
from raf.airflow.notes import NOTHING_NEW, job_note
from raf.airflow.running import current_job, leave_run_note, reporting_failure, stage
from raf.errors import RafError
from raf.pipeline import ingest as ingest_stage
from raf.pipeline import loop as loop_stages
from raf.pipeline import offers as offers_stage
from raf.pipeline import plan as plan_stage
from raf.pipeline import resolve as resolve_stage
from raf.pipeline.catalog import build_catalog
from raf.pipeline.publish import publish

WAIT_SECONDS = 365 * 24 * 3600
"""Airflow gives up a sensor after a week, but a job has no time limit."""

POKE_SECONDS = 10
"""Airflow can take 5 seconds to notice that a poke has ended. If the next has begun by then, it kills that one."""

MAX_WATCHERS = 2
"""Jobs of many collections must not fill every slot with the task that waits for their iterations."""

PAGES_CHOSEN = "seeded"
"""Marks a job that has chosen its pages. If it is resumed it keeps them, even if a crawl has changed since."""

log = logging.getLogger(__name__)


@task(task_id=names.SUBMIT_TASK)
def submit() -> None:
    """Check the parameters, look into the inbox, and queue a job."""
    context = get_current_context()
    with reporting_failure():
        if context["ti"].get_dag(names.ITERATION_DAG).is_paused:
            raise RafError(f"The DAG {names.ITERATION_DAG} is paused, so no job could end: unpause it")
        job = submit_order(_order(), Home.at(), store_url(), context["run_id"])
    if job is None:
        raise _nothing_new()
    context["ti"].xcom_push(names.JOB, job.id)


@task.sensor(mode="reschedule", poke_interval=POKE_SECONDS, timeout=WAIT_SECONDS)
def queue() -> bool:
    """Wait until no other job is at work on the collection."""
    with reporting_failure():
        job, order = current_job(), _order()
        if not job.try_start():
            return False
        if order.is_only_inbox and not has_news(order, Home.at(), job.collection):
            job.fail("Another job has linked its crawls")
            raise _nothing_new()
        return True


@task
def plan() -> list[list[int]]:
    """Cut the crawls into shards, and share out those that are still to be read."""
    with stage("plan") as job:
        batches = [] if job.scratch.names(PAGES_CHOSEN) else plan_stage.plan(job)
    return batches or [[]]  # Airflow would skip a task that is mapped over nothing, and all that follows it.


@task
def ingest(shards: list[int]) -> None:
    """Parse the new and changed pages of some shards."""
    with stage("ingest") as job:
        ingest_stage.ingest(job, shards)


@task
def pages() -> list[int]:
    """Settle which capture of each page counts, and share out the sites."""
    with stage("ingest") as job:
        if not job.scratch.names(PAGES_CHOSEN):
            ingest_stage.choose_pages(job)
            job.scratch.put(PAGES_CHOSEN, b"")
        return list(range(len(offers_stage.offer_batches(job))))


@task
def offers(batch: int) -> None:
    """Read what the pages of some sites offer: title, brand, price, availability and specifications."""
    with stage("offers") as job:
        offers_stage.extract_batch(job, batch)


@task
def seed() -> None:
    """Choose the identifiers to start from."""
    with stage("seed") as job:
        offers_stage.finish_offers(job)
        loop_stages.seed(job)


@task.sensor(mode="reschedule", poke_interval=POKE_SECONDS, timeout=WAIT_SECONDS, max_active_tis_per_dag=MAX_WATCHERS)
def loop() -> bool:
    """Start the iterations, each a run of `raf_iteration`, and wait for the last."""
    with reporting_failure():
        job = current_job()
        return job.try_start() and watch_loop(job, resume=get_current_context()["task_reschedule_count"] == 0)


@task
def resolve() -> None:
    """Group the pages into products and models."""
    with stage("resolve") as job:
        resolve_stage.resolve(job)


@task
def catalog() -> None:
    """Align the sites' attributes, and fuse them into one record for each product."""
    with stage("catalog") as job:
        build_catalog(job)


@task
def export() -> None:
    """Write the result files, and make this result the one that readers see."""
    with reporting_failure():
        job = current_job()
        if (summary := job.status().summary) is None:
            with job.stage("export"):
                summary = publish(job)
    for warning in summary.warnings:
        log.warning(warning)
    leave_run_note(job_note(summary))


def _order() -> Order:
    """Only a person's run reads what its form names. Any other reads the inbox, and a backfill only its own dates."""
    context = get_current_context()
    params, run = context["params"], context["dag_run"]
    out = (params["out"] or "").strip()
    if run.run_type == "backfill":
        return Order(inbox=True, out=out, since=run.data_interval_start, until=run.data_interval_end)
    if run.run_type in ("scheduled", "asset_triggered"):
        return Order(inbox=True)
    crawls, withdraw = (tuple(filter(str.strip, params[name] or ())) for name in ("crawls", "withdraw"))
    return Order(crawls, withdraw, params["inbox"], (params["seeds"] or "").strip(), out)


def _nothing_new() -> AirflowSkipException:
    leave_run_note(NOTHING_NEW)
    return AirflowSkipException(NOTHING_NEW)
