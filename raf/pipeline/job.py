"""A job: one run from crawls to a result. It is all that a stage needs, and any process can open it."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL

from raf.discover.report import IterationReport
from raf.pipeline.workers import parallel_map
from raf.resolve.lasting_ids import LastingIds
from raf.resolve.result import Linkage
from raf.store.blobs import Blobs
from raf.store.collection import Collection
from raf.store.database import Database, StoreError
from raf.store.jobs import LEASE, JobRecord
from raf.store.model import IngestCounts, JobStatus, Request
from raf.store.pages import StoredPages
from raf.store.presence import presence
from raf.store.result import Result, read_iterations
from raf.store.save_result import save_result
from raf.store.shards import read_progress
from raf.store.tables import collection_blobs, job_blobs

T = TypeVar("T")
R = TypeVar("R")

HEARTBEAT_SECONDS = LEASE.total_seconds() / 30

PAGES_A_WORKER = 10_000
"""A worker or a task must load what its step needs, and starts with cold caches. Fewer pages do not repay that."""


class Job:
    def __init__(self, record: JobRecord, workers: int = 1) -> None:
        self.record, self.workers = record, workers
        self.id, self.request, self.collection = record.id, record.request, record.collection
        self.database = self.collection.database
        self.out = Path(self.request.out)
        self.pages = StoredPages(self.database, self.id)
        """The collection's pages as they stand after this job's ingest."""
        self.scratch = Blobs(self.database, job_blobs, self.id, record.write)
        """Dropped when the job ends."""
        self.kept = Blobs(self.database, collection_blobs, self.collection.id, partial(record.write, after_end=True))
        """Shared by all jobs of the collection."""

    @staticmethod
    def submit(collection: Collection, request: Request, key: str) -> "Job":
        """Queue a job whose stages run in many processes. The same key gives the same job until that is over."""
        record = JobRecord.by_key(collection.database, key)
        if record is None or (record.collection.id, record.request) != (collection.id, request) or record.is_over():
            record = JobRecord.create(collection, request, key, attended=False)
        return Job(record)

    @staticmethod
    def open(url: str | URL, job_id: int, workers: int = 1) -> "Job":
        return Job(JobRecord.by_id(Database.open(url), job_id), workers)

    @staticmethod
    def find(url: str | URL, key: str) -> "Job | None":
        """The newest job that was submitted with this key."""
        record = JobRecord.by_key(Database.open(url, create=True), key)
        return Job(record) if record else None

    @staticmethod
    def last_finished(collection: Collection, workers: int = 1) -> "Job":
        return Job(JobRecord.by_id(collection.database, collection.result().job_id), workers)

    @cached_property
    def seeds(self) -> tuple[str, ...]:
        """The identifiers that the user gave, as typed: to this job, or else last to the collection."""
        return self.request.seeds if self.request.seeds is not None else self.record.earlier_seeds()

    def try_start(self) -> bool:
        """Take the collection if it is this job's turn. Nothing is held between calls."""
        with presence(self.collection) as is_free:
            if is_free and self.record.take_turn():
                return True
        self.record.beat()
        return False

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Record the stage, and show that the job is alive while the block runs. Raises `JobOver` if it is over."""
        self.record.enter_stage(name)
        stopped = threading.Event()

        def beat() -> None:
            while not stopped.wait(HEARTBEAT_SECONDS):
                with suppress(StoreError):  # The stage will meet the same failure, and report it.
                    self.record.beat()

        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def fail(self, error: str) -> None:
        """Let the next job have the collection. Until one takes it, entering a stage resumes this job."""
        self.record.fail(error)

    def status(self) -> JobStatus:
        return self.record.status()

    def reading(self) -> IngestCounts:
        return read_progress(self.record)

    def iterations(self) -> list[IterationReport]:
        return read_iterations(self.database, self.id)

    def save_iteration(self, report: IterationReport) -> None:
        self.record.save_iteration(report)

    def save_linkage(self, linkage: Linkage) -> tuple[LastingIds, LastingIds]:
        """Store it under lasting ids. Readers of the collection see it once the job has finished."""
        return save_result(self.record, linkage)

    def result(self) -> Result:
        """This job's own result, which its later stages can read as soon as it is saved."""
        return Result(self.database, self.id)

    def tasks_for(self, pages: int) -> int:
        return pages // PAGES_A_WORKER

    def map(self, function: Callable[["Job", T], R], items: Iterable[T]) -> Iterator[R]:
        """`function(job, item)` for each item, in order, on the job's workers. It must be a module's function."""
        items = list(items)
        workers = min(len(items), self.workers)
        if workers < 2:
            return (function(self, item) for item in items)
        self.database.close()
        call = partial(_call, function, self.database.url, self.id)
        return parallel_map(call, items, workers, ahead=len(items))


@lru_cache(maxsize=1)
def _workers_job(url: URL, job_id: int) -> Job:
    return Job.open(url, job_id)


def _call(function: Callable[[Job, T], R], url: URL, job_id: int, item: T) -> R:
    return function(_workers_job(url, job_id), item)
