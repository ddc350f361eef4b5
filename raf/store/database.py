"""A connection pool, its transactions, and its failures as messages."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, Table, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from raf.errors import RafError
from raf.store.schema import is_current, migrate
from raf.store.sqlite import begin, sqlite_engine
from raf.store.urls import address, parse_url

CONNECT_SECONDS = 10

POOL_SECONDS = 30
"""How long a thread waits for a connection while the others have them all."""

KEEP_ALIVE_SECONDS = 60
"""Firewalls and load balancers drop a connection that has been silent for a few minutes."""


class StoreError(RafError):
    """The database failed. Unlike other errors this one may pass, so the same call is worth another try."""


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self._inode: int | None = None
        self.engine = sqlite_engine(url) if self.file else _postgres_engine(url)

    @staticmethod
    def open(url: str | URL, *, create: bool = False) -> "Database":
        """The store at the URL. Calls share one pool, so it is cheap to open a store for each request."""
        database = _shared(parse_url(url) if isinstance(url, str) else url)
        if database.file and not database._has_same_file(database.file):
            database.close()
            if not (create or database.file.exists()):
                raise RafError(f"There is no store at {database}: run `raf link` first, or name one with --out or --db")
        with database.read() as connection:
            if is_current(connection, str(database), may_be_empty=create):
                return database
        with database.write() as connection:
            migrate(connection)
        return database

    def _has_same_file(self, file: Path) -> bool:
        """As when this was last asked. If not, an idle connection is to a file that was deleted or replaced."""
        known, self._inode = self._inode, file.stat().st_ino if file.exists() else None
        return known is not None and known == self._inode

    def __str__(self) -> str:
        return address(self.url)

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction(writes=False)

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction that commits when the block ends."""
        return self._transaction(writes=True)

    def analyse(self, *tables: Table) -> None:
        """After a bulk write. Postgres would take a new job's rows for a handful, and plan for that, until it looks."""
        if not self.file:
            with self.write() as connection:
                connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {', '.join(table.name for table in tables)}")

    def close(self) -> None:
        """Close the idle connections, as is needed before a fork. The next transaction opens a new one."""
        self.engine.dispose()

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        driver = self.engine.dialect.loaded_dbapi
        try:
            yield
        except (DBAPIError, driver.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            reason = str(cause).strip().partition("\n")[0]
            raise StoreError(f"Cannot use the store at {self}: {reason}") from cause
        except PoolTimeout as error:
            raise StoreError(f"Cannot use the store at {self}: all of this process's connections are busy") from error

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[Connection]:
        with self.explaining_failures(), self.engine.begin() as connection:
            if self.file:
                begin(connection, writes=writes)
            yield connection


@lru_cache(maxsize=8)
def _shared(url: URL) -> Database:
    return Database(url)


def postgres_options(url: URL) -> dict[str, object]:
    """RAF's defaults for what the URL leaves open."""
    defaults = {
        "connect_timeout": CONNECT_SECONDS,
        "keepalives_idle": KEEP_ALIVE_SECONDS,
        "application_name": "raf",
        "client_encoding": "utf8",
    }
    return {name: value for name, value in defaults.items() if name not in url.query}


def _postgres_engine(url: URL) -> Engine:
    return create_engine(
        url,
        isolation_level="READ COMMITTED",  # Whoever has waited for a lock must see what its last holder wrote.
        pool_pre_ping=True,
        pool_size=2,
        pool_timeout=POOL_SECONDS,
        hide_parameters=True,
        connect_args=postgres_options(url),
    )
