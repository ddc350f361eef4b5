"""The parsed pages of a crawl, for the commands that link nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from raf.pipeline.folder import create_collection, find_collection
from raf.pipeline.folder_note import NOTE_FILE
from raf.pipeline.ingest import choose_pages, ingest_all
from raf.pipeline.job import Job
from raf.pipeline.plan import make_request, plan
from raf.store.jobs import JobRecord


def is_linked(crawl: str | Path) -> bool:
    """Whether `crawl` is an output folder of `raf link`."""
    return (Path(crawl).expanduser() / NOTE_FILE).is_file()


def linked_job(crawl: str | Path, workers: int = 1) -> Job | None:
    """If `crawl` is an output folder of `raf link`, the last job of its store, which has the pages already."""
    return Job.last_finished(find_collection(crawl), workers) if is_linked(crawl) else None


@contextmanager
def stored_pages(crawl: str | Path, out: str | Path | None, workers: int) -> Iterator[Job]:
    """A job whose `pages` are the crawl's. A crawl that no store holds is ingested into a temporary one."""
    if job := linked_job(crawl, workers):
        yield job
        return
    request = make_request([crawl], out)
    with TemporaryDirectory(prefix="raf-") as folder:
        job = Job(JobRecord.create(create_collection(folder), request, "", attended=False), workers)
        try:
            job.try_start()
            plan(job)
            list(ingest_all(job))
            choose_pages(job)
            yield job
        finally:
            job.database.close()
