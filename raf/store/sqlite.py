"""How RAF connects to a SQLite file, and waits for its one write lock."""

import sqlite3
import time
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

BUSY_SECONDS = 3600
"""Saving the result of millions of pages keeps the write lock for minutes."""

ATTEMPT_SECONDS = 1
"""SQLite's own wait is deaf to Ctrl-C, so a long wait is made of short ones."""

PAUSE_SECONDS = 0.01

CACHE_KIB = 65536
"""Indexes of hashes are written at random places, which the default cache of 2 MB serves badly."""


def sqlite_engine(url: URL) -> Engine:
    """Its pool has no limit, since writers that wait for the lock would leave no connection for readers."""
    options = {"timeout": ATTEMPT_SECONDS, "isolation_level": None}
    engine = create_engine(url, max_overflow=-1, hide_parameters=True, connect_args=options)
    event.listen(engine, "connect", _configure)
    return engine


def begin(connection: Connection, *, writes: bool) -> None:
    """A transaction that reads first cannot wait for the write lock later, so one that writes takes the lock now."""
    driver: Any = connection.connection.driver_connection
    execute_when_free(driver, "BEGIN IMMEDIATE" if writes else "BEGIN")


def execute_when_free(connection: sqlite3.Connection, statement: str) -> None:
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
        time.sleep(PAUSE_SECONDS)


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    # Switching a new file to WAL turns a read lock into a write lock, for which SQLite itself does not wait at all.
    for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", f"cache_size=-{CACHE_KIB}"):
        execute_when_free(connection, f"PRAGMA {pragma}")
