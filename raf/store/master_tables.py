"""The rows of the master catalogue, as a job matched them. They are kept as long as the job's result is."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, LargeBinary, Table, Text

from raf.store.columns import AnyText
from raf.store.tables import metadata, owner

masters = Table(
    "raf_masters",
    metadata,
    owner("job_id", "raf_results.job_id", primary_key=True),
    Column("report", LargeBinary, nullable=False),
)

master_rows = Table(
    "raf_master_rows",
    metadata,
    owner("job_id", "raf_results.job_id", primary_key=True),
    Column("position", Integer, primary_key=True),  # From 0, in order of id.
    Column("id_hash", BigInteger, nullable=False),  # text_hash(id)
    Column("id", AnyText, nullable=False),
    Column("product", Text, nullable=False),
    Column("standing", Text, nullable=False),
    Column("gap", Double),  # To the cheapest rival.
    Column("words", AnyText, nullable=False),  # Its id, title and GTINs in lower case, to search in.
    Column("link", LargeBinary, nullable=False),  # These two are too short to gain from compression.
    Column("record", LargeBinary, nullable=False),
    Index(None, "job_id", "id_hash"),
    Index(None, "job_id", "product"),
)
