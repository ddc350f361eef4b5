"""A lock that shows that a process is at work on a collection. The system frees it when the process dies."""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import NullPool, create_engine, func, select

from raf.store.collection import Collection
from raf.store.columns import text_hash
from raf.store.database import CONNECT_SECONDS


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
    database = collection.database
    # Keep-alives let the server notice a machine that went away without closing its connection.
    engine = create_engine(database.url, poolclass=NullPool, connect_args={"connect_timeout": CONNECT_SECONDS})
    keep_alive = func.set_config("tcp_keepalives_idle", "60", False)
    lock = func.pg_try_advisory_lock(text_hash("raf collection", collection.name))
    with database.explaining_failures():
        connection = engine.connect().execution_options(isolation_level="AUTOCOMMIT")
    try:
        with database.explaining_failures():
            taken = connection.scalar(select(lock, keep_alive))
        yield bool(taken)
    finally:
        connection.invalidate()  # Closes it without a word to the server, which may be gone.
