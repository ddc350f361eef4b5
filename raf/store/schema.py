"""Which tables a store has, and bringing it up to date."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Column, Connection, MetaData, String, Table, func, insert, inspect, select

from raf.errors import RafError
from raf.store.columns import text_hash

if TYPE_CHECKING:
    from alembic.config import Config

REVISIONS = ("0001", "0002", "0003")
"""Every migration, oldest first. Listed here because importing Alembic takes longer than most commands do."""

VERSION_TABLE = "raf_version"
"""Not `alembic_version`: Airflow keeps its own there, and may share the database."""

MIGRATIONS = Path(__file__).with_name("migrations")

_version = Table(VERSION_TABLE, MetaData(), Column("version_num", String(32), primary_key=True))


def all_tables() -> MetaData:
    from raf.store import catalog_tables, master_tables, review_tables, tables  # noqa: F401

    return tables.metadata


def is_current(connection: Connection, store: str, *, may_be_empty: bool) -> bool:
    if not inspect(connection).has_table(VERSION_TABLE):
        if may_be_empty:
            return False
        raise RafError(f"There is no store at {store}: run `raf link` with it first")
    revision = connection.scalar(select(_version))
    if revision not in REVISIONS:
        raise RafError(f"The store at {store} was made by a newer release of RAF (schema {revision}): upgrade RAF")
    return bool(revision == REVISIONS[-1])


def migrate(connection: Connection) -> None:
    """Runs in the caller's transaction, so an interrupted migration leaves nothing behind."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(text_hash(VERSION_TABLE))))
    if inspect(connection).has_table(VERSION_TABLE):
        from alembic import command

        command.upgrade(alembic_config(connection), "head")
    else:  # A new store starts where the migrations end, and need not wait for Alembic to load.
        all_tables().create_all(connection, checkfirst=False)
        _version.create(connection)
        connection.execute(insert(_version).values(version_num=REVISIONS[-1]))


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
