"""Bytes by name, for the state that a stage keeps in a format of its own."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import partial

import zstandard
from sqlalchemy import Connection, Table, delete, select

from raf.store.bulk import upsert
from raf.store.columns import fingerprint
from raf.store.database import Database
from raf.work import batched

NAMES_PER_QUERY = 200

_compress = partial(zstandard.compress, level=1)
"""Most blobs are read once, so speed counts for more than size."""

Transaction = Callable[[], AbstractContextManager[Connection]]


class Blobs:
    """The blobs of one job or one collection. They are compressed here."""

    def __init__(self, database: Database, table: Table, owner_id: int, write: Transaction) -> None:
        self._database, self._table, self._owner_id, self._write = database, table, owner_id, write
        self._owned = table.c.owner_id == owner_id

    def get(self, name: str) -> bytes | None:
        return self.get_many([name]).get(name)

    def get_many(self, names: Iterable[str]) -> dict[str, bytes]:
        """Those of the names that have a blob."""
        return {name: zstandard.decompress(data) for name, data in self._compressed(names).items()}

    def get_each(self, names: Iterable[str]) -> Iterator[bytes | None]:
        """The blob of each name in turn, or None. They are fetched many at a time, and wait compressed."""
        for some in batched(names, NAMES_PER_QUERY):
            found = self._compressed(some)
            yield from (zstandard.decompress(found[name]) if name in found else None for name in some)

    def _compressed(self, names: Iterable[str]) -> dict[str, bytes]:
        table, found = self._table, {}
        with self._database.read() as connection:
            for hashes in batched(map(fingerprint, names), NAMES_PER_QUERY):
                query = select(table.c.name, table.c.data).where(self._owned, table.c.name_hash.in_(hashes))
                found.update({row.name: row.data for row in connection.execute(query)})
        return found

    def present(self, names: Iterable[str]) -> set[str]:
        """Those of the names that have a blob."""
        table, found = self._table, set[str]()
        with self._database.read() as connection:
            for hashes in batched(map(fingerprint, names), NAMES_PER_QUERY):
                found.update(connection.scalars(select(table.c.name).where(self._owned, table.c.name_hash.in_(hashes))))
        return found

    def names(self, prefix: str = "") -> list[str]:
        """This looks at every blob of the owner."""
        query = select(self._table.c.name).where(self._owned, self._table.c.name.startswith(prefix, autoescape=True))
        with self._database.read() as connection:
            return sorted(name for name in connection.scalars(query) if name.startswith(prefix))  # SQLite ignores case.

    def put(self, name: str, data: bytes) -> None:
        self.put_many({name: data})

    def put_many(self, blobs: Mapping[str, bytes]) -> None:
        """Save or replace all of them, or none."""
        self._put_compressed({name: _compress(data) for name, data in blobs.items()})

    def copy(self, new_names: Mapping[str, str]) -> None:
        """Save blobs under a second name too."""
        for names in batched(new_names, NAMES_PER_QUERY):
            self._put_compressed({new_names[name]: data for name, data in self._compressed(names).items()})

    def _put_compressed(self, blobs: Mapping[str, bytes]) -> None:
        rows = [
            {"owner_id": self._owner_id, "name_hash": fingerprint(name), "name": name, "data": data}
            for name, data in sorted(blobs.items())
        ]
        if rows:
            insert = upsert(self._database, self._table)
            key = self._table.primary_key
            statement = insert.on_conflict_do_update(index_elements=key, set_={"data": insert.excluded.data})
            with self._write() as connection:
                connection.execute(statement, rows)

    def delete(self, names: Iterable[str]) -> None:
        with self._write() as connection:
            for hashes in batched(map(fingerprint, names), NAMES_PER_QUERY):
                connection.execute(delete(self._table).where(self._owned, self._table.c.name_hash.in_(hashes)))
