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
from raf.pipeline import catalog_build
from raf.pipeline import ingest as ingest_stage
from raf.pipeline import partitions as partitions_stage
from raf.pipeline import plan as plan_stage
from raf.pipeline import seed as seed_stage
from raf.pipeline.identify import IDENTIFY, settle_rules
from raf.pipeline.job import Job
from raf.pipeline.match import SCORE
from raf.pipeline.offers import finish_offers
from raf.pipeline.offers_step import OFFERS
from raf.pipeline.page_rows import WRITE_ROWS
from raf.pipeline.publish import publish
from raf.pipeline.refit import refits
from raf.pipeline.resolve import GROUP, save_linkage
from raf.pipeline.steps import announce, run_shards, share_out
from raf.store.database import Database
from raf.store.job_history import finished_job_ids

WAIT_SECONDS = 365 * 24 * 3600
"""Airflow gives up a sensor after a week, but a job has no time limit."""

POKE_SECONDS = 10
"""Airflow can take 5 seconds to notice that a poke has ended. If the next has begun by then, it kills that one."""

MAX_WATCHERS = 2
"""Jobs of many collections must not fill every slot with the task that waits for their iterations."""

PAGES_CHOSEN = "pages chosen"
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
def pages() -> list[list[int]]:
    """Settle which capture of each page counts, and share out the sites."""
    with stage("ingest") as job:
        if not job.scratch.names(PAGES_CHOSEN):
            ingest_stage.choose_pages(job)
            job.scratch.put(PAGES_CHOSEN, b"")
        return share_out(job, OFFERS)


@task
def offers(shards: list[int]) -> None:
    """Read what the pages of some sites offer, and which of them have changed since the last job."""
    with stage("offers") as job:
        run_shards(job, OFFERS, shards)


@task
def lexicon() -> list[list[int]]:
    """Decide whether to refit, and if so learn how the titles write brands and codes."""
    with stage("seed") as job:
        finish_offers(job)
        seed_stage.learn_lexicon(job)
        return share_out(job, seed_stage.SURVEY)


@task
def survey(shards: list[int]) -> None:
    """Read the titles and the codes of some sites."""
    with stage("seed") as job:
        run_shards(job, seed_stage.SURVEY, shards)


@task
def seed() -> None:
    """Choose the identifiers to start from."""
    with stage("seed") as job:
        seed_stage.seed(job)


@task.sensor(mode="reschedule", poke_interval=POKE_SECONDS, timeout=WAIT_SECONDS, max_active_tis_per_dag=MAX_WATCHERS)
def loop() -> bool:
    """Start the iterations, each a run of `raf_iteration`, and wait for the last."""
    with reporting_failure():
        job = current_job()
        job.record.resume()
        return not refits(job) or watch_loop(job, resume=get_current_context()["task_reschedule_count"] == 0)


@task
def rules() -> list[list[int]]:
    """Gather what the loop has found about identifiers."""
    with stage("match") as job:
        settle_rules(job)
        return share_out(job, IDENTIFY)


@task
def identify(shards: list[int]) -> None:
    """Give the pages of some sites their identifiers."""
    with stage("match") as job:
        run_shards(job, IDENTIFY, shards)


@task
def index() -> list[list[int]]:
    """Index the titles of a large collection."""
    with stage("match") as job:
        partitions_stage.build_index(job)
        return share_out(job, partitions_stage.SEARCH)


@task
def neighbours(shards: list[int]) -> None:
    """Find the nearest pages in the whole collection for those of some sites."""
    with stage("match") as job:
        run_shards(job, partitions_stage.SEARCH, shards)


@task
def partitions() -> list[list[int]]:
    """Deal the pages into partitions, each with its neighbours."""
    with stage("match") as job:
        partitions_stage.deal_partitions(job)
        return share_out(job, SCORE)


@task
def score(shards: list[int]) -> None:
    """Find the candidates of the offers of some partitions, and give each pair its probability."""
    with stage("match") as job:
        run_shards(job, SCORE, shards)


@task
def group(shards: list[int]) -> None:
    """Group the offers of some partitions into products and models."""
    with stage("resolve") as job:
        announce(job, GROUP)
        run_shards(job, GROUP, shards)


@task
def resolve() -> list[list[int]]:
    """Save the groups under lasting ids."""
    with stage("resolve") as job:
        save_linkage(job)
        return share_out(job, catalog_build.PROFILE)


@task
def profile(shards: list[int]) -> None:
    """Note which attributes some sites print, and what their values are like."""
    with stage("catalog") as job:
        run_shards(job, catalog_build.PROFILE, shards)


@task
def align() -> list[list[int]]:
    """Align the sites' attributes, and learn how far to trust each site."""
    with stage("catalog") as job:
        catalog_build.learn_catalog(job)
        return share_out(job, catalog_build.FUSE)


@task
def fuse(shards: list[int]) -> None:
    """Fuse the attributes of some products into one record each."""
    with stage("catalog") as job:
        run_shards(job, catalog_build.FUSE, shards)


@task
def catalog() -> list[list[int]]:
    """Make the catalogue whole, and share out the sites."""
    with stage("catalog") as job:
        catalog_build.finish_building(job)
        return share_out(job, WRITE_ROWS)


@task
def rows(shards: list[int]) -> None:
    """Write the rows that the pages of some sites have in the result files."""
    with stage("export") as job:
        run_shards(job, WRITE_ROWS, shards)


@task
def export() -> None:
    """Put the result files together, and make this result the one that readers see."""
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
        refit=params["refit"],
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
