"""Finishing a job: in one transaction its crawls join the collection, and its result becomes the one that is read."""

from collections.abc import Iterator
from datetime import UTC, datetime

from sqlalchemy import Connection, delete, except_, select, update

from raf.resolve.lasting_ids import IdChange
from raf.store.bulk import ROWS_PER_STATEMENT
from raf.store.capture_log import drop_uncaptured
from raf.store.columns import pack
from raf.store.continuity import settle_continuity
from raf.store.jobs import JobRecord
from raf.store.model import JobSummary
from raf.store.shards import seen_shards
from raf.store.tables import (
    chunks,
    collections,
    contents,
    crawls,
    current_pages,
    editions,
    id_history,
    job_blobs,
    jobs,
    offer_histories,
    results,
    shards,
)
from raf.work import batched


def finish_job(connection: Connection, job: JobRecord, summary: JobSummary) -> None:
    this_collection = collections.c.id == job.collection.id
    previous_id = connection.scalar(select(collections.c.result_id).where(this_collection))
    replaced = [shard.id for shard in seen_shards(connection, job) if shard.is_replaced]
    for ids in batched(replaced, ROWS_PER_STATEMENT):
        connection.execute(delete(shards).where(shards.c.id.in_(ids)))
    for crawl_id in connection.scalars(select(shards.c.crawl_id).where(shards.c.job_id == job.id).distinct()).all():
        _accept_crawl(connection, job.id, crawl_id)
    for location in job.request.withdrawn:
        _withdraw_crawl(connection, job.collection.id, location)
    settle_continuity(connection, job)
    connection.execute(update(collections).where(this_collection).values(result_id=job.id))
    job.update(connection, state="finished", summary=pack(summary), ended=datetime.now(UTC))
    _drop_unused(connection, job, [job.id] if previous_id is None else [job.id, previous_id])


def read_id_history(job: JobRecord) -> Iterator[tuple[int, IdChange]]:
    """The merges and splits of the collection's jobs up to this one, each with its job, oldest first."""
    query = select(id_history).join(jobs).where(jobs.c.collection_id == job.collection.id)
    query = query.where((jobs.c.state == "finished") | (jobs.c.id == job.id)).order_by(
        jobs.c.id == job.id, jobs.c.ended
    )
    with job.collection.database.read() as connection:
        rows = connection.execute(query).all()
    order = {job_id: rank for rank, job_id in enumerate(dict.fromkeys(row.job_id for row in rows))}
    return ((job_id, IdChange(*change)) for job_id, *change in sorted(rows, key=lambda row: (order[row[0]], *row)))


def _accept_crawl(connection: Connection, job_id: int, crawl_id: int) -> None:
    """Shards that the crawl no longer holds stay, as its history."""
    of_crawl, is_own = shards.c.crawl_id == crawl_id, shards.c.job_id == job_id
    connection.execute(update(crawls).where(crawls.c.id == crawl_id).values(state="linked"))
    connection.execute(update(shards).where(of_crawl, is_own).values(accepted=True))
    connection.execute(update(shards).where(of_crawl, ~is_own).values(version=None, skips=None))


def _withdraw_crawl(connection: Connection, collection_id: int, location: str) -> None:
    named = (crawls.c.collection_id == collection_id, crawls.c.location == location)
    for table in (shards, editions):
        connection.execute(delete(table).where(table.c.crawl_id.in_(select(crawls.c.id).where(*named))))
    connection.execute(update(crawls).where(*named).values(state="withdrawn"))


def _drop_unused(connection: Connection, job: JobRecord, kept_jobs: list[int]) -> None:
    """The result before this one stays, for those who are reading it."""
    all_jobs = select(jobs.c.id).where(jobs.c.collection_id == job.collection.id)
    old_jobs = all_jobs.where(jobs.c.id.not_in(kept_jobs))
    connection.execute(delete(job_blobs).where(job_blobs.c.owner_id.in_(all_jobs)))
    for table in (results, current_pages, offer_histories):
        connection.execute(delete(table).where(table.c.job_id.in_(old_jobs)))
    drop_uncaptured(connection, job.collection.id)
    unused = except_(
        select(chunks.c.id).where(chunks.c.collection_id == job.collection.id),
        select(current_pages.c.chunk_id).where(current_pages.c.job_id.in_(kept_jobs)),
        select(contents.c.chunk_id),
    )
    for ids in batched(connection.scalars(unused).all(), ROWS_PER_STATEMENT):
        connection.execute(delete(chunks).where(chunks.c.id.in_(ids)))
