"""A lock that shows that a process is at work on a collection. The system frees it when the process dies."""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from sqlalchemy import NullPool, create_engine, func, select, text
from sqlalchemy.exc import DBAPIError

from raf.store.collection import Collection
from raf.store.columns import text_hash
from raf.store.database import KEEP_ALIVE_SECONDS, postgres_options

# Asked of pg_settings, since `transaction_timeout` is unknown before Postgres 17.
_LIFT_TIME_LIMITS = text(
    "SELECT set_config(name, '0', true) FROM pg_settings "
    "WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout')"
)


def presence(collection: Collection) -> AbstractContextManager[bool]:
    """Holds the lock for the length of the block if it is free, and says whether it was."""
    if file := collection.database.file:
        return _file_lock(file.with_name(f".{file.name}.{collection.id}.lock"))
    return _advisory_lock(collection)


@contextmanager
def _file_lock(path: Path) -> Iterator[bool]:
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            taken = False
        else:
            taken = True
        yield taken


@contextmanager
def _advisory_lock(collection: Collection) -> Iterator[bool]:
    """The lock of a transaction that stays open, and not of a session, which a pooler would pass from client to client.

    The transaction writes nothing and keeps no snapshot, so it does not hold up vacuuming.
    """
    database = collection.database
    options = postgres_options(database.url)
    engine = create_engine(database.url, poolclass=NullPool, isolation_level="READ COMMITTED", connect_args=options)
    lock = func.pg_try_advisory_xact_lock(text_hash("raf collection", collection.name))
    with database.explaining_failures():
        connection = engine.connect()
    try:
        with database.explaining_failures():
            connection.execute(_LIFT_TIME_LIMITS)
            # Keep-alives let the server notice a machine that went away without closing its connection.
            connection.execute(select(func.set_config("tcp_keepalives_idle", str(KEEP_ALIVE_SECONDS), True)))
            taken = connection.scalar(select(lock))
        yield bool(taken)
    finally:
        with suppress(DBAPIError):  # The server is gone, and the lock with it.
            connection.rollback()
        connection.close()
