"""A collection: one body of crawls with one result. A database holds several, and they never mix."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from raf.errors import RafError
from raf.store.bulk import upsert
from raf.store.database import Database
from raf.store.result import Result
from raf.store.tables import collections, jobs

_LAST_RESULTS = (
    select(collections.c.id, collections.c.name, jobs.c.id, jobs.c.created)
    .outerjoin_from(collections, jobs, jobs.c.id == collections.c.result_id)
    .order_by(collections.c.id)
)


@dataclass(frozen=True)
class Collection:
    database: Database
    id: int
    name: str

    @staticmethod
    def open(database: Database, name: str, *, create: bool = False) -> "Collection":
        known = list_collections(database)
        if found := next((collection for collection in known if collection.name == name), None):
            return found
        if not create:
            names = ", ".join(collection.name for collection in known) or "none"
            raise RafError(f"The store at {database} has no collection named {name}. It has: {names}")
        with database.write() as connection:
            connection.execute(upsert(database, collections).values(name=name).on_conflict_do_nothing())
        return Collection.open(database, name)

    def last_result(self) -> Result | None:
        """The result of the last finished job."""
        with self.database.read() as connection:
            job_id = connection.scalar(select(collections.c.result_id).where(collections.c.id == self.id))
        return None if job_id is None else Result(self.database, job_id)

    def result(self) -> Result:
        if (result := self.last_result()) is None:
            raise RafError(f"No job has finished yet in the collection {self.name}: run `raf link` first")
        return result


def list_collections(database: Database) -> list[Collection]:
    with database.read() as connection:
        rows = connection.execute(select(collections.c.id, collections.c.name).order_by(collections.c.id))
        return [Collection(database, *row) for row in rows]


class LastResult(NamedTuple):
    """Tells a collection's last result from any other. A store that is made anew counts its jobs from 1 again."""

    job_id: int | None
    created: datetime | None


def last_results(database: Database) -> dict[Collection, LastResult]:
    """Of all collections, in one query."""
    with database.read() as connection:
        rows = connection.execute(_LAST_RESULTS)
        return {Collection(database, id_, name): LastResult(*last) for id_, name, *last in rows}
