"""Sorting and adding up the rows of many Arrow tables, in DuckDB, which spills to disk what exceeds its memory."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

import pyarrow

from raf.errors import RafError

MEMORY = "500MB"
ROWS_AT_ONCE = 20_000

SPILL = ".raf-spill"
"""Starts the name of the folder that a query spills to. It is made when it is needed, and goes with the query."""


def ordered(tables: Iterable[pyarrow.Table], columns: Sequence[str], folder: Path | None) -> Iterator[pyarrow.Table]:
    """Their rows in the order of these columns, a few at a time."""
    return _query(tables, columns, folder, f"SELECT * FROM shards ORDER BY {', '.join(columns)}")


def summed(tables: Iterable[pyarrow.Table], folder: Path | None) -> Iterator[pyarrow.Table]:
    """For each `key`, in order, the sum of every other column. No table may have a key twice."""
    query = "SELECT key, sum(COLUMNS(* EXCLUDE key))::BIGINT FROM shards GROUP BY key ORDER BY key"
    return _query(tables, ["key"], folder, query)


def _query(
    tables: Iterable[pyarrow.Table], order: Sequence[str], folder: Path | None, query: str
) -> Iterator[pyarrow.Table]:
    rest = iter(tables)
    if len(firsts := list(islice(rest, 2))) < 2:  # A small crawl need not wait for the engine to start.
        yield from (table.sort_by([(column, "ascending") for column in order]) for table in firsts)
        return
    import duckdb

    spill = (folder if folder and folder.is_dir() else Path(gettempdir())) / f"{SPILL}-{uuid4().hex}"
    try:
        # One thread, since this is one worker of many, and each thread needs memory of its own.
        with duckdb.connect(
            config={"threads": 1, "memory_limit": MEMORY, "temp_directory": os.fspath(spill)}
        ) as engine:
            engine.execute("SET enable_progress_bar = false")
            engine.from_arrow(firsts[0].slice(0, 0)).create("shards")
            for table in chain(firsts, rest):
                engine.from_arrow(table).insert_into("shards")
            batches = engine.sql(query).to_arrow_reader(ROWS_AT_ONCE)
            yield batches.schema.empty_table()  # So that a query with no rows still gives its columns.
            yield from (pyarrow.Table.from_batches([batch]) for batch in batches)
    except (duckdb.OperationalError, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise RafError(f"Cannot use {spill.parent} for temporary files: {cause}. Run the same command again") from error
