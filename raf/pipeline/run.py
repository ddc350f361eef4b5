"""A whole job in one process and its workers, stage after stage as the DAGs run it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from raf.errors import RafError
from raf.meter import Meter
from raf.pipeline import loop
from raf.pipeline.catalog import build_catalog, keeps_catalog
from raf.pipeline.folder import leave_note
from raf.pipeline.ingest import choose_pages, ingest_all
from raf.pipeline.job import Job
from raf.pipeline.match import match
from raf.pipeline.offers import extract_offers
from raf.pipeline.plan import check_withdrawals, plan
from raf.pipeline.publish import publish
from raf.pipeline.resolve import resolve
from raf.pipeline.turns import Progress, job_turn
from raf.pipeline.workers import available_cores, rare_garbage_collection
from raf.store.collection import Collection
from raf.store.database import StoreError
from raf.store.jobs import JobRecord
from raf.store.model import JobSummary, Request


def run_job(
    collection: Collection, request: Request, workers: int | None, progress: Progress, meter: Meter
) -> JobSummary:
    check_withdrawals(collection, request)
    if workers is not None and workers < 1:
        raise RafError(f"A job needs at least one worker, not {workers}")
    job = Job(JobRecord.create(collection, request, "", attended=True), workers or available_cores())
    with closing(job.database), _recording_failure(job), job_turn(job, progress), rare_garbage_collection():
        leave_note(job.out, collection)
        read_crawls(job, progress, meter)
        _enter(job, "offers", progress)
        extract_offers(job, meter)
        _enter(job, "seed", progress)
        loop.seed(job)
        loop.run(job, partial(_tell_iteration, job, progress))
        _enter(job, "match", progress)
        match(job, meter=meter)
        _enter(job, "resolve", progress)
        resolve(job)
        if keeps_catalog(job):
            _enter(job, "catalog", progress)
            build_catalog(job)
        _enter(job, "export", progress)
        return publish(job)


def read_crawls(job: Job, progress: Progress, meter: Meter) -> None:
    """Plan and ingest."""
    _enter(job, "plan", progress)
    shards = sum(map(len, plan(job)))
    _enter(job, "ingest", progress)
    meter("shards read", 0, shards)
    for done, _ in enumerate(ingest_all(job), 1):
        progress("ingest", f"{done:,} of {shards:,} shards")
        meter("shards read", done, shards)
    choose_pages(job, meter)


def _tell_iteration(job: Job, progress: Progress, number: int, words: str) -> None:
    if words:
        progress(f"iteration {number}", words)
    else:
        _enter(job, f"iteration {number}", progress)


def _enter(job: Job, stage: str, progress: Progress) -> None:
    job.record.enter_stage(stage)
    progress(stage, "")


@contextmanager
def _recording_failure(job: Job) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        loop.release(job)
        with suppress(StoreError):  # Then the next job finds this one dead.
            job.fail(str(error) or type(error).__name__)
        raise
