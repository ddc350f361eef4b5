"""A whole job in one process and its workers, stage after stage as the DAGs run it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from raf.errors import RafError
from raf.meter import Meter, unmetered
from raf.pipeline import identify, loop, partitions, seed
from raf.pipeline.catalog import build_catalog, keeps_catalog
from raf.pipeline.folder import leave_note
from raf.pipeline.ingest import choose_pages, ingest_all
from raf.pipeline.job import Job
from raf.pipeline.match import SCORE
from raf.pipeline.offers import finish_offers
from raf.pipeline.offers_step import OFFERS
from raf.pipeline.page_rows import WRITE_ROWS
from raf.pipeline.plan import check_withdrawals, plan
from raf.pipeline.publish import publish
from raf.pipeline.refit import refits
from raf.pipeline.resolve import GROUP, save_linkage
from raf.pipeline.steps import run_step
from raf.pipeline.turns import Progress, job_turn
from raf.pipeline.workers import available_cores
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
    with closing(job.database), _recording_failure(job), job_turn(job, progress):
        leave_note(job.out, collection)
        read_crawls(job, progress, meter)
        _enter(job, "offers", progress)
        read_offers(job, meter)
        _discover(job, progress, meter)
        _enter(job, "match", progress)
        _match(job, meter)
        _enter(job, "resolve", progress)
        run_step(job, GROUP, meter)
        meter("saving the result", 0, 0)
        save_linkage(job)
        if keeps_catalog(job):
            _enter(job, "catalog", progress)
            build_catalog(job, meter)
        _enter(job, "export", progress)
        return write_result(job, meter)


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


def read_offers(job: Job, meter: Meter = unmetered) -> None:
    run_step(job, OFFERS, meter)
    finish_offers(job)


def write_result(job: Job, meter: Meter = unmetered) -> JobSummary:
    run_step(job, WRITE_ROWS, meter)
    meter("putting the files together", 0, 0)
    return publish(job)


def _discover(job: Job, progress: Progress, meter: Meter) -> None:
    """The seed stage and all iterations."""
    _enter(job, "seed", progress)
    meter("learning the lexicon", 0, 0)
    seed.learn_lexicon(job)
    run_step(job, seed.SURVEY, meter)
    meter("choosing the seeds", 0, 0)
    seed.seed(job)
    number, is_last = 0, not refits(job)
    while not is_last:
        _enter(job, stage := f"iteration {(number := number + 1)}", progress)
        run_step(job, loop.extraction(number), meter)
        meter("filtering the extractors", 0, 0)
        loop.filter_extractors(job, number)
        report = loop.iterate(job, number)
        progress(stage, f"{report.sources.total:,} sources, {report.new_identifiers:,} new identifiers")
        is_last = report.is_last


def _match(job: Job, meter: Meter) -> None:
    identify.settle_rules(job)
    run_step(job, identify.IDENTIFY, meter)
    meter("indexing the titles", 0, 0)
    partitions.build_index(job)
    run_step(job, partitions.SEARCH, meter)
    meter("dealing the pages into partitions", 0, 0)
    partitions.deal_partitions(job)
    run_step(job, SCORE, meter)


def _enter(job: Job, stage: str, progress: Progress) -> None:
    job.record.enter_stage(stage)
    progress(stage, "")


@contextmanager
def _recording_failure(job: Job) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        with suppress(StoreError):  # Then the next job finds this one dead.
            job.fail(str(error) or type(error).__name__)
        raise
