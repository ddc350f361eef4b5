"""The tables of the catalogue and of the explorer's index. Both are made from one result, and go with it.

A row of `catalogs` or `indexes` is written last, and says that the rows which belong to it are complete.
"""

from sqlalchemy import Column, Index, Integer, LargeBinary, Table, Text

from raf.store.columns import AnyText
from raf.store.tables import metadata, owner

catalogs = Table(
    "raf_catalogs",
    metadata,
    owner("job_id", "raf_results.job_id", primary_key=True),
    Column("summary", LargeBinary, nullable=False),
    Column("attribute_map", LargeBinary, nullable=False),
)

catalog_products = Table(
    "raf_catalog_products",
    metadata,
    owner("job_id", "raf_results.job_id", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("product", Text, nullable=False),
    Column("record", LargeBinary, nullable=False),
    Index(None, "job_id", "product"),
)

indexes = Table(
    "raf_indexes",
    metadata,
    owner("job_id", "raf_results.job_id", primary_key=True),
    Column("overview", LargeBinary, nullable=False),
)

index_terms = Table(
    "raf_index_terms",
    metadata,
    owner("job_id", "raf_results.job_id", primary_key=True),
    Column("initials", AnyText, primary_key=True),
    Column("segment", Integer, primary_key=True),
    Column("terms", LargeBinary, nullable=False),
)
