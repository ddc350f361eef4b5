"""A stored catalogue as files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from pyarrow import Table, parquet

from raf.catalog.formats import PARQUET_SCHEMA, catalog_row, schema_org_product
from raf.catalog.record import MapRow, ProductRecord
from raf.store.catalog import read_attribute_map, read_records
from raf.store.result import Result
from raf.tabular.write import atomic, write_csv
from raf.work import batched

MAP_FILE, JSON_LINES_FILE, PARQUET_FILE = "attribute_map.csv", "catalog.jsonl", "catalog.parquet"
JSON_LD_FILE = "catalog.jsonld"
RECORDS_PER_ROW_GROUP = 2000


def write_files(result: Result, out: Path, *, json_ld: bool) -> list[str]:
    with (
        atomic(out / JSON_LINES_FILE) as lines_draft,
        atomic(out / PARQUET_FILE) as parquet_draft,
        lines_draft.open("wb") as lines,
        parquet.ParquetWriter(parquet_draft, PARQUET_SCHEMA, compression="zstd") as table,
    ):
        for rows in batched(map(catalog_row, read_records(result)), RECORDS_PER_ROW_GROUP):
            lines.write(msgspec.json.Encoder().encode_lines(rows))
            table.write_table(Table.from_pylist(rows, PARQUET_SCHEMA))
    write_csv(out / MAP_FILE, MapRow._fields, read_attribute_map(result))
    names = [JSON_LINES_FILE, PARQUET_FILE, MAP_FILE]
    if json_ld:
        with atomic(out / JSON_LD_FILE) as draft, draft.open("wb") as file:
            file.writelines(_json_ld(read_records(result)))
        names.append(JSON_LD_FILE)
    return names


def _json_ld(records: Iterable[ProductRecord]) -> Iterator[bytes]:
    """One array with a product on each line. `<` is escaped, so that a product can go inside a script element."""
    yield b"["
    for number, record in enumerate(records):
        yield (b",\n" if number else b"\n") + msgspec.json.encode(schema_org_product(record)).replace(b"<", rb"\u003c")
    yield b"\n]\n"
