"""The catalogue that was made from a result."""

from collections.abc import Iterable, Iterator

import msgspec
from sqlalchemy import select

from raf.catalog.record import CatalogSummary, MapRow, ProductRecord
from raf.errors import RafError
from raf.store.bulk import upsert
from raf.store.catalog_tables import catalog_products, catalogs
from raf.store.columns import decode, pack, unpack
from raf.store.result import Result
from raf.work import batched

RECORDS_PER_QUERY = 500


def has_catalog(result: Result) -> bool:
    with result.database.read() as connection:
        return connection.scalar(select(catalogs.c.job_id).where(catalogs.c.job_id == result.job_id)) is not None


def save_records(result: Result, records: Iterable[ProductRecord], first_position: int) -> None:
    """One result always gives the same records, so those of an interrupted or a concurrent build can stay."""
    statement = upsert(result.database, catalog_products).on_conflict_do_nothing()
    rows = (
        {"job_id": result.job_id, "position": position, "product": record.id, "record": pack(record)}
        for position, record in enumerate(records, first_position)
    )
    for batch in batched(rows, RECORDS_PER_QUERY):
        with result.database.write() as connection:
            connection.execute(statement, batch)


def finish_catalog(result: Result, summary: CatalogSummary, attribute_map: list[MapRow]) -> None:
    row = {"job_id": result.job_id, "summary": pack(summary), "attribute_map": pack(attribute_map)}
    with result.database.write() as connection:
        connection.execute(upsert(result.database, catalogs).values(row).on_conflict_do_nothing())


def read_summary(result: Result) -> CatalogSummary | None:
    with result.database.read() as connection:
        data = connection.scalar(select(catalogs.c.summary).where(catalogs.c.job_id == result.job_id))
    return None if data is None else unpack(data, CatalogSummary)


def read_attribute_map(result: Result) -> list[MapRow]:
    with result.database.read() as connection:
        data = connection.scalar(select(catalogs.c.attribute_map).where(catalogs.c.job_id == result.job_id))
    return [] if data is None else unpack(data, list[MapRow])


def read_record(result: Result, product: str, offers: Iterable[int]) -> ProductRecord | None:
    """With only the offers at these positions. A marketplace can give one product thousands, which stay encoded."""
    own = catalog_products.c
    with result.database.read() as connection:
        data = connection.scalar(select(own.record).where(own.job_id == result.job_id, own.product == product))
    if data is None:
        return None
    parts, place = unpack(data, list[msgspec.Raw]), ProductRecord.__struct_fields__.index("offers")
    encoded = decode(parts[place], list[msgspec.Raw])
    parts[place] = msgspec.Raw(msgspec.msgpack.encode([encoded[offer] for offer in offers]))
    return decode(msgspec.msgpack.encode(parts), ProductRecord)


def read_records(result: Result) -> Iterator[ProductRecord]:
    own, summary = catalog_products.c, read_summary(result)
    if summary is None:
        raise _gone()
    query = select(own.record).where(own.job_id == result.job_id).order_by(own.position)
    for span in batched(range(summary.products), RECORDS_PER_QUERY):
        with result.database.read() as connection:
            rows = connection.scalars(query.where(own.position.between(span[0], span[-1]))).all()
        if len(rows) < len(span):
            raise _gone()
        yield from (unpack(row, ProductRecord) for row in rows)


def _gone() -> RafError:
    return RafError("Newer results have replaced this catalogue: run `raf catalog` again")
