"""The tables of review decisions.

Making and undoing a decision each take the collection's next revision, and a job notes the revision that it read.
"""

from sqlalchemy import Column, Integer, LargeBinary, Table

from raf.store.columns import AnyText, Moment
from raf.store.tables import metadata, owner

decisions = Table(
    "raf_decisions",
    metadata,
    owner("collection_id", "raf_collections.id", primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("decision", LargeBinary, nullable=False),
    Column("entered_by", AnyText, nullable=False),
    Column("undone_revision", Integer),
    Column("undone_by", AnyText),
    Column("undone", Moment),
)

decision_readings = Table(
    "raf_decision_readings",
    metadata,
    owner("job_id", "raf_jobs.id", primary_key=True),
    Column("revision", Integer, nullable=False),
)
