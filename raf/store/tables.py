"""The tables of crawls, pages, jobs and results. Names start with `raf_`, so the database can be shared.

Blobs are msgpack, compressed with zstd. A change here needs a new migration: see docs/store.md.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

from raf.store.columns import AnyText, Moment

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "ix": "%(table_name)s_%(column_0_N_name)s_ix",
        "uq": "%(table_name)s_%(column_0_N_name)s_uq",
    }
)


def owner(name: str, target: str, *, primary_key: bool = False) -> Column[int]:
    """A reference to the row that this one belongs to, and is deleted with."""
    return Column(name, Integer, ForeignKey(target, ondelete="CASCADE"), nullable=False, primary_key=primary_key)


collections = Table(
    "raf_collections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", AnyText, nullable=False, unique=True),
    Column("holder_id", Integer),  # The job that last took its turn: the only one that may write.
    Column("result_id", Integer),  # The job that last finished: the one that readers see.
)

jobs = Table(
    "raf_jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("collection_id", "raf_collections.id"),
    Column("key", AnyText, nullable=False, index=True),
    Column("request", LargeBinary, nullable=False),
    Column("attended", Boolean, nullable=False),
    Column("state", Text, nullable=False),
    Column("stage", Text, nullable=False),
    Column("error", AnyText, nullable=False),
    Column("created", Moment, nullable=False),
    Column("heartbeat", Moment, nullable=False),
    Column("ended", Moment),
    Column("summary", LargeBinary),
    sqlite_autoincrement=True,
)

iterations = Table(
    "raf_iterations",
    metadata,
    owner("job_id", "raf_jobs.id", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("report", LargeBinary, nullable=False),
)

job_blobs = Table(
    "raf_job_blobs",
    metadata,
    owner("owner_id", "raf_jobs.id", primary_key=True),
    Column("name_hash", LargeBinary, primary_key=True),
    Column("name", AnyText, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

collection_blobs = Table(
    "raf_collection_blobs",
    metadata,
    owner("owner_id", "raf_collections.id", primary_key=True),
    Column("name_hash", LargeBinary, primary_key=True),
    Column("name", AnyText, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

crawls = Table(
    "raf_crawls",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("collection_id", "raf_collections.id"),
    Column("location", AnyText, nullable=False),
    Column("state", Text, nullable=False),
)

shards = Table(
    "raf_shards",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("crawl_id", "raf_crawls.id"),
    Column("job_id", Integer, nullable=False, index=True),  # The job that last found it in its crawl.
    Column("version", LargeBinary),  # Of the shard's key and bytes. Null once the crawl holds other bytes.
    Column("shard", LargeBinary, nullable=False),
    Column("accepted", Boolean, nullable=False),  # A job that read it has finished, so later jobs count it in.
    Column("read_by", Integer),
    Column("entries", Integer, nullable=False, default=0),
    Column("parsed", Integer, nullable=False, default=0),
    Column("skip_counts", LargeBinary),
    Column("skips", LargeBinary),
    Column("arrival", Integer),  # Of a shard that is read anew, the id of the first shard that had its bytes.
    Column("parser", Integer, nullable=False, server_default="1"),
    Column("damaged", Integer, nullable=False, server_default="0"),  # Files of which some part could not be read.
    Column("lost", Integer, nullable=False, server_default="0"),  # Other entries that may have been any page.
    Index(None, "crawl_id"),
    sqlite_autoincrement=True,
)

editions = Table(
    "raf_editions",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("crawl_id", "raf_crawls.id"),
    Column("job_id", Integer, nullable=False),  # It counts for other jobs once this one has finished.
    Column("arrivals", LargeBinary, nullable=False),  # Of the shards that the crawl then held.
    sqlite_autoincrement=True,
)

chunks = Table(
    "raf_chunks",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("collection_id", "raf_collections.id"),
    Column("site", AnyText, nullable=False),
    Column("page_count", Integer, nullable=False),
    Column("page_bytes", BigInteger, nullable=False),  # Before compression.
    Column("page_keys", LargeBinary, nullable=False),
    Column("summaries", LargeBinary, nullable=False),
    Column("pages", LargeBinary, nullable=False),
    Column("identities", LargeBinary),  # Null in an upgraded store, until its first job.
    sqlite_autoincrement=True,
)

contents = Table(
    "raf_contents",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("digest", LargeBinary, index=True),  # Of the capture and the parser. Null once it cannot recur.
    Column("parsed_digest", LargeBinary, index=True),  # Of an HTML page as parsed, which changes far less often.
    Column("chunk_id", Integer, nullable=False, index=True),
    Column("position", Integer, nullable=False),
)

site_captures = Table(
    "raf_site_captures",
    metadata,
    owner("shard_id", "raf_shards.id", primary_key=True),
    Column("site_hash", BigInteger, primary_key=True, index=True),
    Column("site", AnyText, nullable=False),
    Column("captures", LargeBinary, nullable=False),
)

current_pages = Table(
    "raf_current_pages",
    metadata,
    owner("job_id", "raf_jobs.id", primary_key=True),
    Column("site_hash", BigInteger, primary_key=True),
    Column("chunk_id", Integer, primary_key=True),
    Column("positions", LargeBinary, nullable=False),  # A byte for each page of the chunk that is current.
)

offer_histories = Table(
    "raf_offer_histories",
    metadata,
    owner("job_id", "raf_jobs.id", primary_key=True),
    Column("site_hash", BigInteger, primary_key=True),
    Column("first_key", LargeBinary, primary_key=True),  # As UTF-8, which sorts alike in every database.
    Column("histories", LargeBinary, nullable=False),
)

results = Table(
    "raf_results",
    metadata,
    owner("job_id", "raf_jobs.id", primary_key=True),
    Column("previous_id", Integer),
    Column("counts", LargeBinary, nullable=False),
    Column("sites", LargeBinary, nullable=False),
    Column("sources", LargeBinary, nullable=False),
    Column("extractors", LargeBinary, nullable=False),
    Column("similarities", LargeBinary, nullable=False),
)

links = Table(
    "raf_links",
    metadata,
    owner("job_id", "raf_results.job_id", primary_key=True),
    Column("position", Integer, primary_key=True),  # From 0, in order of site and key.
    Column("page_hash", BigInteger, nullable=False),  # text_hash(site, key)
    Column("name_hash", BigInteger, nullable=False),  # text_hash(name)
    Column("name", AnyText, nullable=False),
    Column("site", AnyText, nullable=False),
    Column("url", AnyText, nullable=False),
    Column("title", AnyText, nullable=False),
    Column("product", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("basis", Text, nullable=False),
    Column("confidence", Double),
    Index(None, "job_id", "page_hash"),
    Index(None, "job_id", "name_hash"),
    Index(None, "job_id", "product"),
    Index(None, "job_id", "model"),
)

link_blocks = Table(
    "raf_link_blocks",
    metadata,
    owner("job_id", "raf_results.job_id", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("links", LargeBinary, nullable=False),
)

id_history = Table(
    "raf_id_history",
    metadata,
    owner("job_id", "raf_jobs.id", primary_key=True),
    Column("old_id", Text, primary_key=True, index=True),
    Column("new_id", Text, primary_key=True),
    Column("level", Text, nullable=False),
    Column("change", Text, nullable=False),
)
