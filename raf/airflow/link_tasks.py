"""The tasks of `raf_link`."""

import logging
from dataclasses import replace
from datetime import datetime

from airflow.sdk import get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException

from raf.airflow import names
from raf.airflow.chain import check_not_paused, watch_loop
from raf.airflow.connection import store_url
from raf.airflow.home import Home
from raf.airflow.intake import Order, check_undamaged, has_news, submit_order
from raf.airflow.notes import NOTHING_NEW, idle_note, job_note
from raf.airflow.running import current_job, leave_run_note, left_in_inbox, reporting_failure, stage
from raf.pipeline import ingest as ingest_stage
from raf.pipeline import loop as loop_stages
from raf.pipeline import match as match_stage
from raf.pipeline import offers as offers_stage
from raf.pipeline import plan as plan_stage
from raf.pipeline import resolve as resolve_stage
from raf.pipeline.catalog import build_catalog
from raf.pipeline.job import Job
from raf.pipeline.publish import publish
from raf.store.database import Database
from raf.store.job_history import finished_job_ids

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
        check_not_paused()
        job, left = submit_order(_order(), Home.at(), store_url(), context["run_id"])
        for name, reason in left.items():
            log.warning("Left in the inbox: %s %s", name, reason)
        context["ti"].xcom_push(names.LEFT, [list(entry) for entry in left.items()])
        if job is None:
            raise _nothing_new(left)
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
            raise _nothing_new(left_in_inbox())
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
        job.record.resume()
        return watch_loop(job, resume=get_current_context()["task_reschedule_count"] == 0)


@task
def match() -> None:
    """Find each offer's candidates, and give each pair its probability."""
    with stage("match") as job:
        match_stage.match(job)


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
        leave_run_note(job_note(job.request, summary, left_in_inbox()))
        check_undamaged(job)


def _order() -> Order:
    """A run that nobody asked for reads the inbox. So does a backfill, but only its own dates, and by its form."""
    context = get_current_context()
    params, run = context["params"], context["dag_run"]
    if run.run_type in ("scheduled", "asset_triggered"):
        return Order(inbox=True)
    crawls, withdraw = (tuple(filter(str.strip, params[name] or ())) for name in ("crawls", "withdraw"))
    seeds, out, columns, master = ((params[name] or "").strip() for name in ("seeds", "out", "columns", "master"))
    order = Order(
        crawls,
        withdraw,
        params["inbox"],
        seeds,
        out,
        columns=columns,
        min_confidence=params["min_confidence"],
        master=master,
    )
    if run.run_type != "backfill":
        return order
    dates = (run.conf or {}).get(names.BACKFILL_DATES)
    since, until = map(datetime.fromisoformat, dates) if dates else (run.data_interval_start, run.data_interval_end)
    return replace(order, inbox=True, since=since, until=until)


def _nothing_new(left: dict[str, str]) -> AirflowSkipException:
    """A run that is cleared or reprocessed goes on showing the job that it made before."""
    context, url = get_current_context(), store_url()
    job_id = max(finished_job_ids(Database.open(url), context["run_id"]), default=names.NO_JOB)
    context["ti"].xcom_push(names.JOB, job_id)
    if job_id and (summary := (job := Job.open(url, job_id)).status().summary):
        leave_run_note(job_note(job.request, summary, left, is_earlier=True))
    else:
        leave_run_note(idle_note(left))
    return AirflowSkipException(NOTHING_NEW)
