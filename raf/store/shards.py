"""The crawls of a collection and their shards: which a job must read, and what came of reading them.

What a job reads counts for other jobs only once it has finished, so a failed job changes nothing that anyone sees.
Its shards stay, and the next job that names the crawl finds them done.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from raf.crawl.entry import WHOLE
from raf.crawl.model import Skip
from raf.crawl.shards import COMPRESSION_RATIO, SHARD_BYTES, Shard
from raf.store.bulk import ROWS_PER_STATEMENT, batched
from raf.store.collection import Collection
from raf.store.columns import fingerprint, pack, unpack
from raf.store.jobs import JobRecord
from raf.store.model import CrawlStatus, Reading
from raf.store.tables import crawls, shards


def save_plan(job: JobRecord, plan: Mapping[str, list[Shard]]) -> None:
    """Record the shards that each crawl holds now. Those read before, with the same bytes, stay done."""
    with job.write() as connection:
        for location, found in plan.items():
            versions = {fingerprint(shard.key, shard.fingerprint): shard for shard in found}
            _plan_crawl(connection, job.id, _crawl_id(connection, job.collection, location), versions)


def unread_shards(job: JobRecord) -> list[int]:
    query = select(shards.c.id).where(shards.c.job_id == job.id, shards.c.read_by.is_(None)).order_by(shards.c.id)
    with job.collection.database.read() as connection:
        return list(connection.scalars(query))


def unread_sizes(job: JobRecord) -> dict[int, int]:
    """How many bytes of content each unread shard may hold, in order of shard."""
    query = select(shards.c.id, shards.c.shard).where(shards.c.job_id == job.id, shards.c.read_by.is_(None))
    with job.collection.database.read() as connection:
        return {row.id: _size(unpack(row.shard, Shard)) for row in connection.execute(query.order_by(shards.c.id))}


def read_progress(job: JobRecord) -> Reading:
    if summary := job.status().summary:
        return summary.reading
    query = select(shards.c.read_by, shards.c.entries, shards.c.parsed, shards.c.skip_counts)
    with job.collection.database.read() as connection:
        rows = connection.execute(query.where(shards.c.job_id == job.id)).all()
    return Reading(
        shards=len(rows),
        shards_done=sum(row.read_by is not None for row in rows),
        entries=sum(row.entries for row in rows),
        parsed=sum(row.parsed for row in rows if row.read_by == job.id),
        skipped=dict(sorted(_skip_counts(rows).items(), key=lambda item: (-item[1], item[0]))),
    )


def list_crawls(collection: Collection) -> list[CrawlStatus]:
    """In order of arrival."""
    query = select(crawls.c.id, crawls.c.location, crawls.c.state).where(crawls.c.collection_id == collection.id)
    counts = select(shards.c.entries, shards.c.skip_counts).where(shards.c.version.is_not(None))
    found = []
    with collection.database.read() as connection:
        for crawl_id, location, state in connection.execute(query.order_by(crawls.c.id)).all():
            rows = connection.execute(counts.where(shards.c.crawl_id == crawl_id)).all()
            found.append(CrawlStatus(location, state, sum(row.entries for row in rows), _skip_counts(rows).total()))
    return found


def read_skips(job: JobRecord, *, own: bool = False) -> Iterator[tuple[str, Skip]]:
    """What gave no page in the crawls that the job sees, or only in those that it names, each with its crawl."""
    with job.collection.database.read() as connection:
        seen = [shard for shard in seen_shards(connection, job) if shard.has_skips and not shard.is_outdated]
    seen = [shard for shard in seen if shard.job_id == job.id or not own]
    for shard in sorted(seen, key=lambda shard: (shard.location, shard.id)):
        with job.collection.database.read() as connection:
            skips = connection.scalar(select(shards.c.skips).where(shards.c.id == shard.id))
        yield from ((shard.location, skip) for skip in (unpack(skips, list[Skip]) if skips else ()))


def seen_shards(connection: Connection, job: JobRecord) -> list[Row[Any]]:
    """The shards whose captures count for the job. One is outdated if its crawl now holds other bytes."""
    is_own = shards.c.job_id == job.id
    replanned = shards.c.crawl_id.in_(select(shards.c.crawl_id).where(is_own).correlate(None))
    is_outdated = shards.c.version.is_(None) | (replanned & ~is_own)
    query = (
        select(shards.c.id, shards.c.job_id, shards.c.crawl_id, crawls.c.location, is_outdated.label("is_outdated"))
        .add_columns(shards.c.skips.is_not(None).label("has_skips"))
        .join(crawls)
        .where(crawls.c.collection_id == job.collection.id, shards.c.accepted | is_own)
    )
    return [row for row in connection.execute(query) if row.location not in job.request.withdrawn]


def _crawl_id(connection: Connection, collection: Collection, location: str) -> int:
    known = select(crawls.c.id).where(crawls.c.collection_id == collection.id, crawls.c.location == location)
    new = insert(crawls).values(collection_id=collection.id, location=location, state="pending").returning(crawls.c.id)
    return int(connection.scalar(known) or connection.execute(new).scalar_one())


def _plan_crawl(connection: Connection, job_id: int, crawl_id: int, versions: dict[bytes, Shard]) -> None:
    of_crawl = shards.c.crawl_id == crawl_id
    known = {row.version: row.id for row in connection.execute(select(shards.c.version, shards.c.id).where(of_crawl))}
    connection.execute(update(shards).where(of_crawl, shards.c.job_id == job_id).values(job_id=0))
    for ids in batched((known[version] for version in versions if version in known), ROWS_PER_STATEMENT):
        connection.execute(update(shards).where(shards.c.id.in_(ids)).values(job_id=job_id))
    connection.execute(delete(shards).where(of_crawl, shards.c.job_id != job_id, ~shards.c.accepted))
    new = [{"version": version, "shard": pack(shard)} for version, shard in versions.items() if version not in known]
    if new:
        connection.execute(insert(shards).values(crawl_id=crawl_id, job_id=job_id, accepted=False), new)


def _size(shard: Shard) -> int:
    (file, span), *others = shard.parts
    return file.size * COMPRESSION_RATIO if span == WHOLE and not others else SHARD_BYTES


def _skip_counts(rows: Iterable[Any]) -> Counter[str]:
    total: Counter[str] = Counter()
    for row in rows:
        total.update(unpack(row.skip_counts, dict[str, int]) if row.skip_counts else {})
    return total
