"""Create the tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "raf_collections",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("holder_id", sa.Integer(), nullable=True),
        sa.Column("result_id", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("raf_collections_pk")),
        sa.UniqueConstraint("name", name=op.f("raf_collections_name_uq")),
    )
    op.create_table(
        "raf_chunks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("page_count", sa.Integer(), nullable=False),
        sa.Column("page_bytes", sa.BigInteger(), nullable=False),
        sa.Column("page_keys", sa.LargeBinary(), nullable=False),
        sa.Column("summaries", sa.LargeBinary(), nullable=False),
        sa.Column("pages", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["raf_collections.id"], name=op.f("raf_chunks_collection_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("raf_chunks_pk")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "raf_collection_blobs",
        sa.Column("owner_id", sa.Integer(), nullable=False),
        sa.Column("name_hash", sa.LargeBinary(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["owner_id"], ["raf_collections.id"], name=op.f("raf_collection_blobs_owner_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("owner_id", "name_hash", name=op.f("raf_collection_blobs_pk")),
    )
    op.create_table(
        "raf_crawls",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.Column("location", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["raf_collections.id"], name=op.f("raf_crawls_collection_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("raf_crawls_pk")),
    )
    op.create_table(
        "raf_decisions",
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("decision", sa.LargeBinary(), nullable=False),
        sa.Column("entered_by", sa.Text(), nullable=False),
        sa.Column("undone_revision", sa.Integer(), nullable=True),
        sa.Column("undone_by", sa.Text(), nullable=True),
        sa.Column("undone", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["raf_collections.id"], name=op.f("raf_decisions_collection_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("collection_id", "revision", name=op.f("raf_decisions_pk")),
    )
    op.create_table(
        "raf_jobs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("request", sa.LargeBinary(), nullable=False),
        sa.Column("attended", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("heartbeat", sa.DateTime(), nullable=False),
        sa.Column("ended", sa.DateTime(), nullable=True),
        sa.Column("summary", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["raf_collections.id"], name=op.f("raf_jobs_collection_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("raf_jobs_pk")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("raf_jobs_key_ix"), "raf_jobs", ["key"], unique=False)
    op.create_table(
        "raf_current_pages",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("site_hash", sa.BigInteger(), nullable=False),
        sa.Column("chunk_id", sa.Integer(), nullable=False),
        sa.Column("positions", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["raf_jobs.id"], name=op.f("raf_current_pages_job_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "site_hash", "chunk_id", name=op.f("raf_current_pages_pk")),
    )
    op.create_table(
        "raf_decision_readings",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["raf_jobs.id"], name=op.f("raf_decision_readings_job_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", name=op.f("raf_decision_readings_pk")),
    )
    op.create_table(
        "raf_id_history",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("old_id", sa.Text(), nullable=False),
        sa.Column("new_id", sa.Text(), nullable=False),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("change", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["raf_jobs.id"], name=op.f("raf_id_history_job_id_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_id", "old_id", "new_id", name=op.f("raf_id_history_pk")),
    )
    op.create_index(op.f("raf_id_history_old_id_ix"), "raf_id_history", ["old_id"], unique=False)
    op.create_table(
        "raf_iterations",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("report", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["raf_jobs.id"], name=op.f("raf_iterations_job_id_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_id", "number", name=op.f("raf_iterations_pk")),
    )
    op.create_table(
        "raf_job_blobs",
        sa.Column("owner_id", sa.Integer(), nullable=False),
        sa.Column("name_hash", sa.LargeBinary(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["owner_id"], ["raf_jobs.id"], name=op.f("raf_job_blobs_owner_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("owner_id", "name_hash", name=op.f("raf_job_blobs_pk")),
    )
    op.create_table(
        "raf_results",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("previous_id", sa.Integer(), nullable=True),
        sa.Column("counts", sa.LargeBinary(), nullable=False),
        sa.Column("sites", sa.LargeBinary(), nullable=False),
        sa.Column("sources", sa.LargeBinary(), nullable=False),
        sa.Column("extractors", sa.LargeBinary(), nullable=False),
        sa.Column("similarities", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["raf_jobs.id"], name=op.f("raf_results_job_id_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_id", name=op.f("raf_results_pk")),
    )
    op.create_table(
        "raf_shards",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("crawl_id", sa.Integer(), nullable=False),
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("version", sa.LargeBinary(), nullable=True),
        sa.Column("shard", sa.LargeBinary(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.Column("read_by", sa.Integer(), nullable=True),
        sa.Column("entries", sa.Integer(), nullable=False),
        sa.Column("parsed", sa.Integer(), nullable=False),
        sa.Column("skip_counts", sa.LargeBinary(), nullable=True),
        sa.Column("skips", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["crawl_id"], ["raf_crawls.id"], name=op.f("raf_shards_crawl_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("raf_shards_pk")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("raf_shards_crawl_id_ix"), "raf_shards", ["crawl_id"], unique=False)
    op.create_index(op.f("raf_shards_job_id_ix"), "raf_shards", ["job_id"], unique=False)
    op.create_table(
        "raf_captures",
        sa.Column("shard_id", sa.Integer(), nullable=False),
        sa.Column("ordinal", sa.Integer(), nullable=False),
        sa.Column("page", sa.LargeBinary(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("captured", sa.Double(), nullable=True),
        sa.Column("arrival", sa.BigInteger(), nullable=False),
        sa.Column("chunk_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["shard_id"], ["raf_shards.id"], name=op.f("raf_captures_shard_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("shard_id", "ordinal", name=op.f("raf_captures_pk")),
    )
    op.create_index(op.f("raf_captures_chunk_id_ix"), "raf_captures", ["chunk_id"], unique=False)
    op.create_index(op.f("raf_captures_content_ix"), "raf_captures", ["content"], unique=False)
    op.create_table(
        "raf_catalog_products",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("product", sa.Text(), nullable=False),
        sa.Column("record", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["raf_results.job_id"], name=op.f("raf_catalog_products_job_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "position", name=op.f("raf_catalog_products_pk")),
    )
    op.create_index(
        op.f("raf_catalog_products_job_id_product_ix"), "raf_catalog_products", ["job_id", "product"], unique=False
    )
    op.create_table(
        "raf_catalogs",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("summary", sa.LargeBinary(), nullable=False),
        sa.Column("attribute_map", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["raf_results.job_id"], name=op.f("raf_catalogs_job_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", name=op.f("raf_catalogs_pk")),
    )
    op.create_table(
        "raf_index_terms",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("initials", sa.Text(), nullable=False),
        sa.Column("segment", sa.Integer(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["raf_results.job_id"], name=op.f("raf_index_terms_job_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "initials", "segment", name=op.f("raf_index_terms_pk")),
    )
    op.create_table(
        "raf_indexes",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("overview", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["raf_results.job_id"], name=op.f("raf_indexes_job_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", name=op.f("raf_indexes_pk")),
    )
    op.create_table(
        "raf_link_blocks",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("links", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["raf_results.job_id"], name=op.f("raf_link_blocks_job_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "number", name=op.f("raf_link_blocks_pk")),
    )
    op.create_table(
        "raf_links",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("page_hash", sa.BigInteger(), nullable=False),
        sa.Column("name_hash", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("product", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["raf_results.job_id"], name=op.f("raf_links_job_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "position", name=op.f("raf_links_pk")),
    )
    op.create_index(op.f("raf_links_job_id_model_ix"), "raf_links", ["job_id", "model"], unique=False)
    op.create_index(op.f("raf_links_job_id_name_hash_ix"), "raf_links", ["job_id", "name_hash"], unique=False)
    op.create_index(op.f("raf_links_job_id_page_hash_ix"), "raf_links", ["job_id", "page_hash"], unique=False)
    op.create_index(op.f("raf_links_job_id_product_ix"), "raf_links", ["job_id", "product"], unique=False)
