"""Many rows at once, without SQLAlchemy's cost for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import postgresql, sqlite

from raf.store.columns import AnyText, escape_text
from raf.store.database import Database
from raf.work import batched, batched_by_size

ROWS_PER_STATEMENT = 2000

SITES_PER_GROUP = 200
PAGES_PER_GROUP = 1000
"""A query costs as much as all other work on a site of one page. So small sites are read and written in groups."""


def site_groups(sizes: Mapping[str, int]) -> Iterator[list[str]]:
    """The sites in the order given, by their numbers of pages. Small ones come together, and a large one alone."""
    return batched_by_size(sizes, PAGES_PER_GROUP, SITES_PER_GROUP)


def upsert(database: Database, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return sqlite.insert(table) if database.file else postgresql.insert(table)


def insert_rows(
    connection: Connection, table: Table, rows: Iterable[Sequence[Any]], *, or_ignore: bool = False
) -> None:
    """Each row has a number, text, bytes or None for every column, in the table's order."""
    quoted = connection.dialect.identifier_preparer
    start = f"INSERT INTO {quoted.format_table(table)} ({', '.join(map(quoted.format_column, table.c))}) VALUES"
    end = "ON CONFLICT DO NOTHING" if or_ignore else ""
    for batch in batched(rows, ROWS_PER_STATEMENT):
        values = _escaped(table, batch)
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql(f"{start} ({', '.join('?' * len(table.c))}) {end}", values)
        else:
            from psycopg2.extras import execute_values

            execute_values(connection.connection.cursor(), f"{start} %s {end}", values, page_size=len(values))


def _escaped(table: Table, rows: list[Sequence[Any]]) -> list[tuple[Any, ...]]:
    columns = (
        [text and escape_text(text) for text in values] if isinstance(column.type, AnyText) else values
        for column, values in zip(table.c, zip(*rows, strict=True), strict=True)
    )
    return list(zip(*columns, strict=True))
