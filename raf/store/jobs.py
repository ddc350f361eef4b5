"""A job's row: its request, its progress, and its turn to write to the collection.

One job holds a collection at a time. Every write checks that its job still does, so a job that was wrongly
taken for dead can do no harm.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from raf.discover.report import IterationReport
from raf.errors import RafError
from raf.store.collection import Collection
from raf.store.columns import pack, unpack
from raf.store.database import Database
from raf.store.model import JobStatus, JobSummary, Request
from raf.store.tables import collections, iterations, job_blobs, jobs

LEASE = timedelta(minutes=15)
"""How long a job of many processes may be silent before the next may take over. Its tasks wait in queues."""

PLACE_IN_LINE = timedelta(seconds=20)
"""How long a command that waits for its turn may be silent before it is passed. It asks twice a second."""


class JobOver(RafError):
    """The job has finished, or another has taken its turn. It cannot go on, and a new job must be started."""


@dataclass(frozen=True)
class JobRecord:
    collection: Collection
    id: int
    request: Request

    @staticmethod
    def create(collection: Collection, request: Request, key: str, *, attended: bool) -> "JobRecord":
        """An attended job runs in one process, which holds the collection's presence lock from start to end."""
        row = insert(jobs).values(collection_id=collection.id, key=key, request=pack(request), attended=attended)
        with collection.database.write() as connection:
            now = datetime.now(UTC)  # After any wait for the store: see `_is_waiting`.
            row = row.values(state="queued", stage="", error="", created=now, heartbeat=now)
            return JobRecord(collection, connection.execute(row.returning(jobs.c.id)).scalar_one(), request)

    @staticmethod
    def by_id(database: Database, job_id: int) -> "JobRecord":
        if (record := _newest(database, jobs.c.id == job_id)) is None:
            raise RafError(f"The store has no job {job_id}")
        return record

    @staticmethod
    def by_key(database: Database, key: str) -> "JobRecord | None":
        return _newest(database, jobs.c.key == key)

    @staticmethod
    def last_started(collection: Collection) -> "JobRecord | None":
        return _newest(
            collection.database, (collections.c.id == collection.id) & (jobs.c.id == collections.c.holder_id)
        )

    def status(self) -> JobStatus:
        with self.collection.database.read() as connection:
            row = _job(connection, self.id)
        summary = row.summary and unpack(row.summary, JobSummary)
        return JobStatus(
            self.id, row.key, row.state, row.stage, row.error, row.created, row.heartbeat, row.ended, summary
        )

    def earlier_seeds(self) -> tuple[str, ...]:
        """The seeds that a finished job of the collection was last given."""
        given = (request.seeds for request in finished_requests(self.collection))
        return next((seeds for seeds in given if seeds is not None), ())

    def is_alive(self) -> bool:
        """Whether its tasks are still at work. For an attended job, only the presence lock can tell."""
        with self.collection.database.read() as connection:
            return _is_alive(_job(connection, self.id))

    def is_over(self) -> bool:
        with self.collection.database.read() as connection:
            return _is_over(_job(connection, self.id), connection.scalar(self._holder()))

    def take_turn(self) -> bool:
        """Start or resume the job, unless another holds the collection or is next. The caller has the presence lock."""
        with self.collection.database.write() as connection:
            holder_id = connection.scalar(self._holder().with_for_update(key_share=True))
            if _is_over(own := _job(connection, self.id), holder_id):
                raise self._over(holder_id)
            ahead = () if holder_id == self.id else self._queued_before(connection)
            if any(_is_waiting(job, own, holder_id) for job in ahead):
                return False
            if holder_id not in (None, self.id):
                if _is_alive(_job(connection, holder_id)):
                    return False
                _set_aside(connection, holder_id)
            connection.execute(
                update(collections).where(collections.c.id == self.collection.id).values(holder_id=self.id)
            )
            self.update(connection, state="running", stage=own.stage or "plan", error="", ended=None)
            return True

    def resume(self) -> None:
        """Go on at the stage that it was at, if no other job has run since."""
        with self.write() as connection:
            self.update(connection, state="running", error="", ended=None)

    @contextmanager
    def write(self, *, after_end: bool = False) -> Iterator[Connection]:
        """A transaction during which no other job can take over."""
        with self.collection.database.write() as connection:
            holder = self._holder().add_columns(collections.c.result_id).with_for_update(read=True)
            holder_id, result_id = connection.execute(holder).one()
            if holder_id != self.id or (result_id == self.id and not after_end):
                raise self._over(holder_id)
            yield connection

    def update(self, connection: Connection, **values: object) -> None:
        connection.execute(update(jobs).where(jobs.c.id == self.id).values(heartbeat=datetime.now(UTC), **values))

    def enter_stage(self, stage: str) -> None:
        """This also resumes a failed job, if no other has run since."""
        with self.write() as connection:
            self.update(connection, state="running", stage=stage, error="", ended=None)

    def beat(self) -> None:
        """Show that the job is alive. One that is queued keeps its place in line."""
        with self.collection.database.write() as connection:
            self.update(connection)

    def fail(self, error: str) -> None:
        unended = update(jobs).where(jobs.c.id == self.id, jobs.c.ended.is_(None))
        with self.collection.database.write() as connection:
            connection.execute(unended.values(state="failed", error=error, ended=datetime.now(UTC)))

    def save_iteration(self, report: IterationReport) -> None:
        same = (iterations.c.job_id == self.id, iterations.c.number == report.number)
        with self.write() as connection:
            connection.execute(delete(iterations).where(*same))
            connection.execute(insert(iterations).values(job_id=self.id, number=report.number, report=pack(report)))

    def _queued_before(self, connection: Connection) -> Sequence[Row[Any]]:
        earlier = (jobs.c.collection_id == self.collection.id, jobs.c.state == "queued", jobs.c.id < self.id)
        return connection.execute(select(jobs).where(*earlier)).all()

    def _holder(self) -> Any:
        return select(collections.c.holder_id).where(collections.c.id == self.collection.id)

    def _over(self, holder_id: int | None) -> JobOver:
        if holder_id == self.id:
            return JobOver(f"Job {self.id} has finished")
        return JobOver(f"Job {self.id} cannot go on, as job {holder_id} has run since: start it anew")


def _newest(database: Database, condition: ColumnElement[bool]) -> JobRecord | None:
    query = select(jobs.c.id, jobs.c.request, jobs.c.collection_id, collections.c.name).join(collections)
    with database.read() as connection:
        row = connection.execute(query.where(condition).order_by(jobs.c.id.desc()).limit(1)).first()
    return row and JobRecord(Collection(database, row.collection_id, row.name), row.id, unpack(row.request, Request))


def _job(connection: Connection, job_id: int) -> Row[Any]:
    return connection.execute(select(*(c for c in jobs.c if c is not jobs.c.request)).where(jobs.c.id == job_id)).one()


def _is_over(job: Row[Any], holder_id: int | None) -> bool:
    has_started = job.stage != ""
    return bool(job.state == "finished" or (has_started and holder_id != job.id))


def _is_alive(job: Row[Any]) -> bool:
    """An attended job that has let go of the presence lock is dead."""
    return bool(job.state == "running" and not job.attended and datetime.now(UTC) - job.heartbeat < LEASE)


def _is_waiting(job: Row[Any], newcomer: Row[Any], holder_id: int | None) -> bool:
    """It has asked for its turn lately. None may overtake it: of two undated captures, the later job's counts.

    A long write to SQLite silences a command. Until it has been passed, its silence counts from the newcomer's start.
    """
    may_be_blocked = job.attended and holder_id is not None and job.id > holder_id
    silence = datetime.now(UTC) - (max(job.heartbeat, newcomer.created) if may_be_blocked else job.heartbeat)
    return bool(job.heartbeat > job.created and silence < (PLACE_IN_LINE if job.attended else LEASE))


def _set_aside(connection: Connection, job_id: int) -> None:
    dead = update(jobs).where(jobs.c.id == job_id, jobs.c.state == "running")
    connection.execute(dead.values(state="failed", error="It stopped without a word", ended=datetime.now(UTC)))
    connection.execute(delete(job_blobs).where(job_blobs.c.owner_id == job_id))


def finished_requests(collection: Collection) -> list[Request]:
    """What the collection's finished jobs were asked to do, the latest first."""
    finished = select(jobs.c.request).where(jobs.c.collection_id == collection.id, jobs.c.state == "finished")
    with collection.database.read() as connection:
        return [unpack(request, Request) for request in connection.scalars(finished.order_by(jobs.c.ended.desc()))]
