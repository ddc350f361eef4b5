"""A collection's log of review decisions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from sqlalchemy import Connection, func, select, update

from raf.errors import RafError
from raf.review.decisions import Decision, Entry, admit
from raf.store.bulk import insert_rows, upsert
from raf.store.collection import Collection
from raf.store.columns import pack, text_hash, unpack
from raf.store.review_tables import decision_readings, decisions
from raf.store.tables import collections


class DecisionLog:
    def __init__(self, collection: Collection) -> None:
        self._database, self._collection_id = collection.database, collection.id
        self._owned = decisions.c.collection_id == collection.id

    def entries(self) -> list[Entry]:
        """Oldest first, with those that were undone."""
        with self._database.read() as connection:
            return self._entries(connection)

    def holding(self) -> list[Decision]:
        with self._database.read() as connection:
            return self._holding(connection)

    def add(self, new: Sequence[Decision], entered_by: str) -> int:
        """Enter all that are not there yet, and say how many, or raise `Contradiction` and enter none."""
        with self._alone() as connection:
            admitted = enumerate(admit(new, self._holding(connection)), self._revision(connection) + 1)
            rows = [(self._collection_id, n, pack(decision), entered_by, None, None, None) for n, decision in admitted]
            insert_rows(connection, decisions, rows)
        return len(rows)

    def undo(self, number: int, who: str) -> None:
        with self._alone() as connection:
            if not any(entry.number == number and entry.holds for entry in self._entries(connection)):
                raise RafError(f"There is no decision {number}, or it has been undone already.")
            undone = {"undone_revision": self._revision(connection) + 1, "undone_by": who, "undone": datetime.now(UTC)}
            connection.execute(update(decisions).where(self._owned, decisions.c.revision == number).values(undone))

    def read_for_job(self, job_id: int) -> list[Decision]:
        """The decisions that hold. They stop waiting when this job's result is published."""
        with self._alone() as connection:
            revision = {"revision": self._revision(connection)}
            reading = upsert(self._database, decision_readings).values(job_id=job_id, **revision)
            connection.execute(reading.on_conflict_do_update(index_elements=["job_id"], set_=revision))
            return self._holding(connection)

    @contextmanager
    def _alone(self) -> Iterator[Connection]:
        """Two reviewers must not contradict each other in the same instant. SQLite has one writer anyway."""
        with self._database.write() as connection:
            if not self._database.file:
                lock = text_hash(decisions.name, str(self._collection_id))
                connection.execute(select(func.pg_advisory_xact_lock(lock)))
            yield connection

    def _revision(self, connection: Connection) -> int:
        latest = func.max(func.coalesce(decisions.c.undone_revision, decisions.c.revision))
        return connection.scalar(select(latest).where(self._owned)) or 0

    def _holding(self, connection: Connection) -> list[Decision]:
        return [entry.decision for entry in self._entries(connection) if entry.holds]

    def _entries(self, connection: Connection) -> list[Entry]:
        published = select(collections.c.result_id).where(collections.c.id == self._collection_id).scalar_subquery()
        read = connection.scalar(select(decision_readings.c.revision).where(decision_readings.c.job_id == published))
        entries = []
        for row in connection.execute(select(decisions).where(self._owned).order_by(decisions.c.revision)):
            holds = row.undone_revision is None
            held_then = row.revision <= (read or 0) and (holds or row.undone_revision > read)
            decision = unpack(row.decision, Decision)
            entries.append(Entry(row.revision, decision, row.entered_by, row.undone_by, row.undone, holds != held_then))
        return entries
