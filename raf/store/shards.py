"""The crawls of a collection and their shards: which a job must read, and what came of reading them.

What a job reads counts for other jobs only once it has finished, so a failed job changes nothing that anyone sees.
Its shards stay, and the next job that names the crawl finds them done.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from raf.crawl.entry import WHOLE
from raf.crawl.model import Skip
from raf.crawl.reasons import UNREADABLE
from raf.crawl.shards import COMPRESSION_RATIO, SHARD_BYTES, Shard
from raf.page.version import PARSER_VERSION
from raf.store.bulk import ROWS_PER_STATEMENT
from raf.store.collection import Collection
from raf.store.columns import fingerprint, pack, unpack
from raf.store.jobs import JobRecord
from raf.store.model import CrawlStatus, IngestCounts
from raf.store.newest import read_choice
from raf.store.tables import crawls, editions, jobs, shards
from raf.work import batched

_ARRIVAL = func.coalesce(shards.c.arrival, shards.c.id).label("arrival")


class SeenShard(NamedTuple):
    id: int
    arrival: int
    location: str
    parser: int
    entries: int
    damaged: int
    lost: int
    has_skips: bool
    is_own: bool
    """It is in a crawl that the job names."""
    is_new: bool
    """No finished job has read it."""
    is_outdated: bool
    """Its crawl now holds other bytes, so it is history."""
    is_replaced: bool
    """The job has read the same bytes anew."""


def save_plan(job: JobRecord, plan: Mapping[str, list[Shard]]) -> None:
    """Record the shards that each crawl holds now. Those read before, with the same bytes and parser, stay done."""
    with job.write() as connection:
        for location, found in plan.items():
            crawl_id = _crawl_id(connection, job.collection, location)
            _plan_crawl(connection, job.id, crawl_id, found)
            _save_edition(connection, job.id, crawl_id)


def unread_shards(job: JobRecord) -> list[int]:
    query = select(shards.c.id).where(shards.c.job_id == job.id, shards.c.read_by.is_(None)).order_by(shards.c.id)
    with job.collection.database.read() as connection:
        return list(connection.scalars(query))


def unread_sizes(job: JobRecord) -> dict[int, int]:
    """How many bytes of content each unread shard may hold, in order of shard."""
    query = select(shards.c.id, shards.c.shard).where(shards.c.job_id == job.id, shards.c.read_by.is_(None))
    with job.collection.database.read() as connection:
        return {row.id: _size(unpack(row.shard, Shard)) for row in connection.execute(query.order_by(shards.c.id))}


def read_progress(job: JobRecord) -> IngestCounts:
    if summary := job.status().summary:
        return summary.reading
    query = select(shards.c.read_by, shards.c.entries, shards.c.parsed, shards.c.skip_counts)
    with job.collection.database.read() as connection:
        rows = connection.execute(query.where(shards.c.job_id == job.id)).all()
    choice = read_choice(job)
    return IngestCounts(
        shards=len(rows),
        shards_done=sum(row.read_by is not None for row in rows),
        entries=sum(row.entries for row in rows),
        parsed=sum(row.parsed for row in rows if row.read_by == job.id),
        skipped=dict(sorted(_skip_counts(rows).items(), key=lambda item: (-item[1], item[0]))),
        older=choice.older,
        blocked=choice.blocked,
    )


def list_crawls(collection: Collection) -> list[CrawlStatus]:
    """In order of arrival."""
    query = select(crawls.c.id, crawls.c.location, crawls.c.state).where(crawls.c.collection_id == collection.id)
    counts = select(shards.c.entries, shards.c.skip_counts, shards.c.damaged).where(shards.c.version.is_not(None))
    found = []
    with collection.database.read() as connection:
        for crawl_id, location, state in connection.execute(query.order_by(crawls.c.id)).all():
            rows = connection.execute(counts.where(shards.c.crawl_id == crawl_id)).all()
            entries, damaged = sum(row.entries for row in rows), sum(row.damaged for row in rows)
            found.append(CrawlStatus(location, state, entries, _skip_counts(rows).total(), damaged))
    return found


def read_skips(job: JobRecord, *, own: bool = False) -> Iterator[tuple[str, Skip]]:
    """What gave no page in the crawls that the job sees, or only in those that it names, each with its crawl."""
    with job.collection.database.read() as connection:
        seen = [shard for shard in seen_shards(connection, job) if shard.has_skips and not shard.is_outdated]
    seen = [shard for shard in seen if shard.is_own or not own]
    for shard in sorted(seen, key=lambda shard: (shard.location, shard.id)):
        with job.collection.database.read() as connection:
            skips = connection.scalar(select(shards.c.skips).where(shards.c.id == shard.id))
        yield from ((shard.location, skip) for skip in (unpack(skips, list[Skip]) if skips else ()))


def seen_shards(connection: Connection, job: JobRecord) -> list[SeenShard]:
    """The shards of the finished jobs and of this one, without those of the crawls that it withdraws."""
    is_own = shards.c.job_id == job.id
    columns = shards.c["id", "job_id", "crawl_id", "version", "accepted", "parser", "entries", "damaged", "lost"]
    query = select(*columns, _ARRIVAL, shards.c.skip_counts, crawls.c.location).join(crawls)
    query = query.where(crawls.c.collection_id == job.collection.id, shards.c.accepted | is_own).order_by(shards.c.id)
    rows = [row for row in connection.execute(query) if row.location not in job.request.withdrawn]
    replanned = {row.crawl_id for row in rows if row.job_id == job.id}
    # What was read before stays, as long as the new reading could not get at all the files.
    read_anew = {row.arrival for row in rows if row.job_id == job.id and not _has_unreadable_files(row)}
    return [
        SeenShard(
            id=row.id,
            arrival=row.arrival,
            location=row.location,
            parser=row.parser,
            entries=row.entries,
            damaged=row.damaged,
            lost=row.lost,
            has_skips=row.skip_counts is not None,
            is_own=row.job_id == job.id,
            is_new=not row.accepted,
            is_outdated=row.version is None or (row.crawl_id in replanned and row.job_id != job.id),
            is_replaced=row.job_id != job.id and row.arrival in read_anew,
        )
        for row in rows
    ]


def would_read(collection: Collection, location: str, found: Iterable[Shard]) -> bool:
    """Whether a job that found these shards in the crawl would have any to read."""
    query = select(shards).join(crawls).where(crawls.c.collection_id == collection.id, crawls.c.location == location)
    with collection.database.read() as connection:
        known = {row.version: row for row in connection.execute(query.where(shards.c.accepted).order_by(shards.c.id))}
    return not all((row := known.get(_version(shard))) and _is_read_as(row, shard) for shard in found)


def _crawl_id(connection: Connection, collection: Collection, location: str) -> int:
    known = select(crawls.c.id).where(crawls.c.collection_id == collection.id, crawls.c.location == location)
    new = insert(crawls).values(collection_id=collection.id, location=location, state="pending").returning(crawls.c.id)
    return int(connection.scalar(known) or connection.execute(new).scalar_one())


def _plan_crawl(connection: Connection, job_id: int, crawl_id: int, found: list[Shard]) -> None:
    of_crawl, versions = shards.c.crawl_id == crawl_id, {_version(shard): shard for shard in found}
    columns = shards.c["id", "job_id", "version", "shard", "accepted", "parser", "skip_counts"]
    done, arrivals = {}, {}
    for row in connection.execute(select(*columns, _ARRIVAL).where(of_crawl).order_by(shards.c.id)):
        if row.version in versions and (row.job_id == job_id or _is_done(row, versions[row.version])):
            done[row.version] = row.id
        if row.accepted:
            arrivals[row.version] = row.arrival
    connection.execute(update(shards).where(of_crawl, shards.c.job_id == job_id).values(job_id=0))
    for ids in batched(done.values(), ROWS_PER_STATEMENT):
        connection.execute(update(shards).where(shards.c.id.in_(ids)).values(job_id=job_id))
    connection.execute(delete(shards).where(of_crawl, shards.c.job_id != job_id, ~shards.c.accepted))
    new = [{"version": v, "shard": pack(s), "arrival": arrivals.get(v)} for v, s in versions.items() if v not in done]
    if new:
        statement = insert(shards).values(crawl_id=crawl_id, job_id=job_id, accepted=False, parser=PARSER_VERSION)
        connection.execute(statement, new)


def _save_edition(connection: Connection, job_id: int, crawl_id: int) -> None:
    """Unless the crawl holds what it held before."""
    of_crawl = editions.c.crawl_id == crawl_id
    finished = select(jobs.c.id).where(jobs.c.state == "finished")
    connection.execute(delete(editions).where(of_crawl, editions.c.job_id.not_in(finished)))
    last = connection.scalar(select(editions.c.arrivals).where(of_crawl).order_by(editions.c.id.desc()).limit(1))
    held = sorted(connection.scalars(select(_ARRIVAL).where(shards.c.crawl_id == crawl_id, shards.c.job_id == job_id)))
    if held and (last is None or unpack(last, list[int]) != held):
        connection.execute(insert(editions).values(crawl_id=crawl_id, job_id=job_id, arrivals=pack(held)))


def _version(shard: Shard) -> bytes:
    return fingerprint(shard.key, shard.fingerprint)


def _is_done(row: Any, shard: Shard) -> bool:
    """A job that failed may have taken the name of a file for a shop's, where a later one knows better."""
    return _is_read_as(row, shard) and (row.accepted or unpack(row.shard, Shard).owners == shard.owners)


def _is_read_as(row: Any, shard: Shard) -> bool:
    """Whether reading the same bytes again would give what the row's reading gave."""
    is_same_reader = row.parser == PARSER_VERSION and unpack(row.shard, Shard).options == shard.options
    return is_same_reader and not _has_unreadable_files(row)


def _has_unreadable_files(row: Any) -> bool:
    """Access can come back with no change in a file."""
    return UNREADABLE in _skip_counts([row])


def _size(shard: Shard) -> int:
    (file, span), *others = shard.parts
    return file.size * COMPRESSION_RATIO if span == WHOLE and not others else SHARD_BYTES


def _skip_counts(rows: Iterable[Any]) -> Counter[str]:
    total: Counter[str] = Counter()
    for row in rows:
        total.update(unpack(row.skip_counts, dict[str, int]) if row.skip_counts else {})
    return total
