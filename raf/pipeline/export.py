"""A finished job's result in the formats that are written on request."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import networkx
import pyarrow
import pyarrow.parquet
from msgspec.structs import asdict

from raf.pipeline import job_tables, page_tables
from raf.pipeline.job import Job
from raf.pipeline.result_files import MASTER_TABLES
from raf.pipeline.result_pages import result_pages
from raf.store.master import has_master
from raf.tabular.write import Row, Table, atomic, write_csv
from raf.values.money import DECIMALS, WHOLE_DIGITS
from raf.work import batched

ROWS_PER_GROUP, PAGES_PER_GROUP = 100_000, 30_000

PARQUET_OF_PAGES = (
    page_tables.links,
    page_tables.offers,
    page_tables.offer_history,
    page_tables.identifiers,
    page_tables.attributes,
    page_tables.candidates,
)

_ARROW_TYPES = {
    str: pyarrow.string(),
    int: pyarrow.int64(),
    float: pyarrow.float64(),
    bool: pyarrow.bool_(),
    Decimal: pyarrow.decimal128(WHOLE_DIGITS + DECIMALS, DECIMALS),
    datetime: pyarrow.timestamp("ms", "UTC"),
}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def export_parquet(job: Job, folder: Path) -> Iterator[Path]:
    of_job = (*(MASTER_TABLES if has_master(job.result()) else ()), job_tables.sources, job_tables.extractors)
    files = {table.__name__: folder / f"{table.__name__}.parquet" for table in (*PARQUET_OF_PAGES, *of_job)}
    with ExitStack() as stack:
        writers = {own: stack.enter_context(_parquet(files[own.__name__], own(()))) for own in PARQUET_OF_PAGES}
        for pages in batched(result_pages(job), PAGES_PER_GROUP):
            for make_part, write in writers.items():
                write(make_part(pages).rows)
    for make_table in of_job:
        with _parquet(files[make_table.__name__], table := make_table(job)) as write:
            write(table.rows)
    yield from files.values()


def export_extractors(job: Job, folder: Path) -> Iterator[Path]:
    columns, rows = job_tables.extractors(job)
    write_csv(file := folder / "extractors.csv", list(columns), rows)
    yield file


def export_graphml(job: Job, folder: Path) -> Iterator[Path]:
    """A node for each source, and an edge with their G-beta between two that share identifiers."""
    result, graph = job.result(), networkx.Graph()
    for source in result.sources():
        facts = {name: _for_xml(value) for name, value in asdict(source).items() if value is not None}
        graph.add_node(facts.pop("key"), **facts)
    graph.add_weighted_edges_from(tuple(map(_for_xml, edge)) for edge in result.similarities())
    with atomic(file := folder / "sources.graphml") as draft:
        networkx.write_graphml(graph, draft, named_key_ids=True)
    yield file


EXPORTS: dict[str, Callable[[Job, Path], Iterator[Path]]] = {
    "parquet": export_parquet,
    "extractors": export_extractors,
    "graphml": export_graphml,
}


@contextmanager
def _parquet(file: Path, table: Table) -> Iterator[Callable[[Iterable[Row]], None]]:
    """Gives a function that adds rows to a file with the table's columns."""

    def write(rows: Iterable[Row]) -> None:
        for group in batched(rows, ROWS_PER_GROUP):
            writer.write_batch(pyarrow.record_batch(list(zip(*group, strict=True)), schema=schema))

    schema = pyarrow.schema([(name, _ARROW_TYPES[kind]) for name, kind in table.columns.items()])
    with atomic(file) as draft, pyarrow.parquet.ParquetWriter(draft, schema, compression="zstd") as writer:
        yield write


def _for_xml(value: object) -> object:
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value
