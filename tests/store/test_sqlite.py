"""Waiting for SQLite's one write lock."""

import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import text

from raf.store import sqlite
from raf.store.collection import Collection
from raf.store.database import Database, StoreError

WRITER = """
import signal, sys
from raf.store.database import Database

signal.signal(signal.SIGINT, signal.default_int_handler)
database = Database.open(sys.argv[1])
print("about to write", flush=True)
with database.write():
    pass
"""


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path / 'raf.sqlite'}"


@pytest.fixture
def creator(tmp_path):
    """A connection that holds the lock of a new file, as one does while it switches the file to WAL."""
    with closing(sqlite3.connect(tmp_path / "raf.sqlite")) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield connection


def test_opening_waits_for_another_that_is_creating_the_file(creator, url):
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(Database.open, url, create=True)
        wait([opening], timeout=0.3)
        creator.rollback()
    with opening.result().read() as connection:
        assert connection.scalar(text("PRAGMA journal_mode")) == "wal"


def test_the_wait_has_an_end(creator, url, monkeypatch):
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.1)
    with pytest.raises(StoreError, match="database is locked"):
        Database.open(url, create=True)


def test_another_error_is_not_waited_out(creator, monkeypatch):
    monkeypatch.setattr(sqlite.time, "sleep", lambda _: pytest.fail("It waited"))
    with pytest.raises(sqlite3.OperationalError, match="no such table"):
        sqlite.execute_when_free(creator, "DELETE FROM missing")


def test_a_writer_waits_for_longer_than_one_attempt(url, monkeypatch):
    monkeypatch.setattr(sqlite, "ATTEMPT_SECONDS", 0.01)
    database = Database.open(url, create=True)
    with ThreadPoolExecutor(1) as pool, database.write():
        writing = pool.submit(Collection.open, database, "main", create=True)
        assert not wait([writing], timeout=0.3).done
    assert writing.result().name == "main"


def test_ctrl_c_ends_the_wait(url):
    database = Database.open(url, create=True)
    with subprocess.Popen([sys.executable, "-c", WRITER, url], stdout=subprocess.PIPE) as writer, database.write():
        writer.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            writer.wait(0.3)
        writer.send_signal(signal.SIGINT)
        assert writer.wait(60) == -signal.SIGINT


def test_a_reader_gets_a_connection_however_many_are_in_use(url):
    database = Database.open(url, create=True)
    with ExitStack() as held:
        connections = [held.enter_context(database.read()) for _ in range(50)]
        assert connections[-1].scalar(text("SELECT count(*) FROM raf_collections")) == 0
