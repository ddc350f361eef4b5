"""Keep the rows of a master catalogue with each result."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "raf_masters",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("report", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["raf_results.job_id"], op.f("raf_masters_job_id_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_id", name=op.f("raf_masters_pk")),
    )
    op.create_table(
        "raf_master_rows",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("id_hash", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("product", sa.Text(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("gap", sa.Double()),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("link", sa.LargeBinary(), nullable=False),
        sa.Column("record", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["raf_results.job_id"], op.f("raf_master_rows_job_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "position", name=op.f("raf_master_rows_pk")),
    )
    op.create_index(op.f("raf_master_rows_job_id_id_hash_ix"), "raf_master_rows", ["job_id", "id_hash"])
    op.create_index(op.f("raf_master_rows_job_id_product_ix"), "raf_master_rows", ["job_id", "product"])
