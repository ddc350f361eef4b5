"""All that `raf up` runs, started in order and stopped in reverse."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, inspect
from sqlalchemy.schema import CreateSchema

from raf.airflow.home import Home
from raf.errors import RafError
from raf.server.airflow import SCHEMA, Airflow, configure_airflow
from raf.server.postgres import private_postgres
from raf.server.private import write_private
from raf.server.process import Service, free_port
from raf.store.database import Database
from raf.store.urls import parse_url

WATCH_SECONDS = 1


@dataclass(frozen=True)
class Stack:
    home: Home
    airflow: Airflow
    database_url: str
    services: list[Service]

    def watch(self) -> None:
        """Return only by raising: when a service dies, or on a signal."""
        while True:
            for service in self.services:
                service.check()
            time.sleep(WATCH_SECONDS)


@contextmanager
def running_stack(home: Home, port: int, database_url: str | None = None) -> Iterator[Stack]:
    """Run Airflow on this port, and a private Postgres unless one is given."""
    with ExitStack() as running:
        running.enter_context(_sole_use_of(home))
        if free_port(port) != port:
            raise RafError(f"Port {port} is taken or not allowed: stop what uses it, or pick another with --port")
        services = []
        if database_url is None:
            postgres = running.enter_context(private_postgres(home.path / "postgres"))
            database_url = postgres.create_database("raf")
            services += [postgres.service] if postgres.service else []
        database = _with_password_file(_prepare_database(database_url), home.path / ".pgpass")
        airflow = configure_airflow(home, port, database)
        services += _start_components(airflow, running)
        yield Stack(home, airflow, database.render_as_string(hide_password=False), services)


def _start_components(airflow: Airflow, running: ExitStack) -> list[Service]:
    with airflow.start("db", "migrate") as migration:
        migration.finish()
    api_server = running.enter_context(airflow.start("api-server"))
    dag_processor = running.enter_context(airflow.start("dag-processor"))
    # A task that starts before the API server answers uses up one of its tries.
    api_server.wait_until(airflow.has_dags, dag_processor)
    scheduler = running.enter_context(airflow.start("scheduler", "--skip-serve-logs"))  # Or it listens everywhere.
    scheduler.wait_until(airflow.is_scheduling, api_server)
    return [api_server, dag_processor, scheduler]


@contextmanager
def _sole_use_of(home: Home) -> Iterator[None]:
    try:
        home.inbox.mkdir(parents=True, exist_ok=True)
        lock = (home.path / ".lock").open("w")
    except OSError as error:
        raise RafError(f"Cannot use {home.path} as the home: {error.strerror}. Pick another with --home") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RafError(f"`raf up` already runs in {home.path}: use that one, or pick another --home") from None
        yield


def _prepare_database(database_url: str) -> URL:
    """Make the store, and a schema for Airflow beside it."""
    url = parse_url(database_url)
    if url.get_backend_name() != "postgresql":
        raise RafError("Airflow needs Postgres: give --db postgresql://USER@HOST/DATABASE, or leave it out")
    with Database.open(url, create=True).write() as connection:
        if not inspect(connection).has_schema(SCHEMA):
            connection.execute(CreateSchema(SCHEMA))
    return url


def _with_password_file(url: URL, file: Path) -> URL:
    """Output folders remember their store's URL but for its password. With this URL that is all `raf` needs."""
    if not url.password:
        return url
    escaped = url.password.replace("\\", "\\\\").replace(":", "\\:")
    write_private(file, f"*:*:*:*:{escaped}\n")
    parameters = {**url.query, "passfile": str(file)}
    return URL.create(url.drivername, url.username, None, url.host, url.port, url.database, parameters)
