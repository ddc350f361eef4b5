"""A finished job's result in the formats that are written on request."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import networkx
import pyarrow
import pyarrow.parquet
from msgspec.structs import asdict

from raf.pipeline import outputs
from raf.pipeline.job import Job
from raf.store.master import has_master
from raf.tabular.write import atomic, write_csv
from raf.values.money import DECIMALS, WHOLE_DIGITS
from raf.work import batched

ROWS_PER_GROUP = 100_000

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
    of_pages = (outputs.links, outputs.offers, outputs.offer_history, outputs.identifiers, outputs.attributes)
    of_master = outputs.MASTER_TABLES if has_master(job.result()) else ()
    for make_table in (*of_pages, *of_master, outputs.candidates, outputs.sources, outputs.extractors):
        file = folder / f"{make_table.__name__}.parquet"
        _write_parquet(file, make_table(job))
        yield file


def export_extractors(job: Job, folder: Path) -> Iterator[Path]:
    columns, rows = outputs.extractors(job)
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


def _write_parquet(file: Path, table: outputs.Table) -> None:
    schema = pyarrow.schema([(name, _ARROW_TYPES[kind]) for name, kind in table.columns.items()])
    with atomic(file) as draft, pyarrow.parquet.ParquetWriter(draft, schema, compression="zstd") as writer:
        for rows in batched(table.rows, ROWS_PER_GROUP):
            writer.write_batch(pyarrow.record_batch(list(zip(*rows, strict=True)), schema=schema))


def _for_xml(value: object) -> object:
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value
