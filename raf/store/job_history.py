"""What the jobs of a collection, or those that were submitted under one key, were asked to do."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from raf.store.collection import Collection
from raf.store.columns import unpack
from raf.store.database import Database
from raf.store.model import JobSummary, Request
from raf.store.tables import jobs


class PastJob(NamedTuple):
    request: Request
    created: datetime
    summary: JobSummary | None
    """None unless it has finished."""


def past_jobs(collection: Collection) -> list[PastJob]:
    """Oldest first."""
    query = select(jobs.c.request, jobs.c.created, jobs.c.summary).where(jobs.c.collection_id == collection.id)
    with collection.database.read() as connection:
        rows = connection.execute(query.order_by(jobs.c.id)).all()
    return [
        PastJob(unpack(row.request, Request), row.created, row.summary and unpack(row.summary, JobSummary))
        for row in rows
    ]


def finished_job_ids(database: Database, key: str) -> list[int]:
    """Oldest first. A run of a DAG that is cleared or reprocessed can make more than one."""
    query = select(jobs.c.id).where(jobs.c.key == key, jobs.c.state == "finished").order_by(jobs.c.id)
    with database.read() as connection:
        return list(connection.scalars(query))
