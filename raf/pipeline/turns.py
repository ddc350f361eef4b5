"""Waiting until no other job is at work on a collection."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from raf.pipeline.job import Job
from raf.store.collection import Collection
from raf.store.jobs import JobRecord
from raf.store.presence import presence

Progress = Callable[[str, str], None]
"""Is told the stage, and how far it has come."""

QUEUE_POLL_SECONDS = 0.5


@contextmanager
def job_turn(job: Job, progress: Progress) -> Iterator[None]:
    """An attended job holds its collection for the length of the block."""
    while True:
        with presence(job.collection) as is_free:
            if is_free and job.record.take_turn():
                yield
                return
        job.record.beat()
        _wait(progress)


@contextmanager
def between_jobs(collection: Collection, progress: Progress | None) -> Iterator[None]:
    """No job starts during the block, so the last result stays the last."""
    while True:
        with presence(collection) as is_free:
            holder = JobRecord.last_started(collection)
            if is_free and not (holder and holder.is_alive()):
                yield
                return
        _wait(progress)


def _wait(progress: Progress | None) -> None:
    if progress:
        progress("queued", "another job is at work on this collection")
    time.sleep(QUEUE_POLL_SECONDS)
