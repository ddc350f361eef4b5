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
from raf.pipeline.output_table import OutputTable
from raf.pipeline.result_files import master_tables
from raf.pipeline.result_pages import result_pages
from raf.tabular.write import Row, atomic, write_csv
from raf.values.money import DECIMALS, WHOLE_DIGITS
from raf.work import batched

ROWS_PER_GROUP = 100_000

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
    of_job = (*master_tables(job), job_tables.sources, job_tables.extractors)
    files = {table.__name__: folder / f"{table.__name__}.parquet" for table in (*PARQUET_OF_PAGES, *of_job)}
    with ExitStack() as stack:
        writers = {own: stack.enter_context(_parquet(files[own.__name__], own(()))) for own in PARQUET_OF_PAGES}
        for pages in batched(result_pages(job), page_tables.PAGES_A_RUN):
            for make_part, groups in writers.items():
                groups.add(make_part(pages).rows)
    for make_table in of_job:
        with _parquet(files[make_table.__name__], table := make_table(job)) as groups:
            groups.add(table.rows)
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


class _RowGroups:
    """Rows wait as columns until they fill a group of a Parquet file."""

    def __init__(self, writer: pyarrow.parquet.ParquetWriter, schema: pyarrow.Schema) -> None:
        self._writer, self._schema, self._size = writer, schema, 0
        self._waiting: list[pyarrow.RecordBatch] = []

    def add(self, rows: Iterable[Row]) -> None:
        for some in batched(rows, ROWS_PER_GROUP):
            self._waiting.append(pyarrow.record_batch(list(zip(*some, strict=True)), schema=self._schema))
            self._size += len(some)
            if self._size >= ROWS_PER_GROUP:
                self.flush()

    def flush(self) -> None:
        if self._waiting:
            self._writer.write_table(pyarrow.Table.from_batches(self._waiting))
        self._waiting, self._size = [], 0


@contextmanager
def _parquet(file: Path, table: OutputTable) -> Iterator[_RowGroups]:
    """An empty file with the table's columns."""
    schema = pyarrow.schema([(name, _ARROW_TYPES[kind]) for name, kind in table.columns.items()])
    with atomic(file) as draft, pyarrow.parquet.ParquetWriter(draft, schema, compression="zstd") as writer:
        yield (groups := _RowGroups(writer, schema))
        groups.flush()


def _for_xml(value: object) -> object:
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value
