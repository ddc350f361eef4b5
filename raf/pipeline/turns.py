"""Waiting until no other job is at work on a collection."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from raf.pipeline.job import Job
from raf.store.collection import Collection
from raf.store.jobs import JobRecord
from raf.store.presence import presence

Progress = Callable[[str, str], None]
"""Is told the stage, and how far it has come."""

QUEUE_POLL_SECONDS = 0.5


def job_turn(job: Job, progress: Progress) -> AbstractContextManager[None]:
    """An attended job holds its collection for the length of the block."""
    return _present_when(job.record.take_turn, job.collection, progress)


def between_jobs(collection: Collection, progress: Progress | None) -> AbstractContextManager[None]:
    """No job starts during the block, so the last result stays the last."""

    def is_idle() -> bool:
        holder = JobRecord.last_started(collection)
        return holder is None or not holder.is_alive()

    return _present_when(is_idle, collection, progress)


@contextmanager
def _present_when(may_go: Callable[[], bool], collection: Collection, progress: Progress | None) -> Iterator[None]:
    while True:
        with presence(collection) as is_free:
            if is_free and may_go():
                yield
                return
        if progress:
            progress("queued", "another job is at work on this collection")
        time.sleep(QUEUE_POLL_SECONDS)
