"""Keep every edition of a crawl, with a list of captures for each site of a shard in place of a row for each."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa
import zstandard
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("raf_shards", sa.Column("arrival", sa.Integer()))
    op.add_column("raf_shards", sa.Column("parser", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("raf_shards", sa.Column("damaged", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("raf_shards", sa.Column("lost", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("raf_chunks", sa.Column("identities", sa.LargeBinary()))
    editions = op.create_table(
        "raf_editions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("crawl_id", sa.Integer(), nullable=False),
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("arrivals", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["crawl_id"], ["raf_crawls.id"], op.f("raf_editions_crawl_id_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("raf_editions_pk")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "raf_contents",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("digest", sa.LargeBinary()),
        sa.Column("parsed_digest", sa.LargeBinary()),
        sa.Column("chunk_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("raf_contents_pk")),
    )
    op.create_index(op.f("raf_contents_digest_ix"), "raf_contents", ["digest"])
    op.create_index(op.f("raf_contents_parsed_digest_ix"), "raf_contents", ["parsed_digest"])
    op.create_index(op.f("raf_contents_chunk_id_ix"), "raf_contents", ["chunk_id"])
    site_captures = op.create_table(
        "raf_site_captures",
        sa.Column("shard_id", sa.Integer(), nullable=False),
        sa.Column("site_hash", sa.BigInteger(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("captures", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["shard_id"], ["raf_shards.id"], op.f("raf_site_captures_shard_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("shard_id", "site_hash", name=op.f("raf_site_captures_pk")),
    )
    op.create_index(op.f("raf_site_captures_site_hash_ix"), "raf_site_captures", ["site_hash"])
    op.create_table(
        "raf_offer_histories",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("site_hash", sa.BigInteger(), nullable=False),
        sa.Column("first_key", sa.LargeBinary(), nullable=False),
        sa.Column("histories", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["raf_jobs.id"], op.f("raf_offer_histories_job_id_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_id", "site_hash", "first_key", name=op.f("raf_offer_histories_pk")),
    )
    _convert_shards(op.get_bind(), editions, site_captures)
    op.drop_table("raf_captures")


def _convert_shards(connection: sa.Connection, editions: sa.Table, site_captures: sa.Table) -> None:
    # What an unfinished job read would be read anew anyway, as the parser has changed.
    op.execute("DELETE FROM raf_captures WHERE shard_id IN (SELECT id FROM raf_shards WHERE NOT accepted)")
    op.execute("UPDATE raf_shards SET read_by = NULL, entries = 0, parsed = 0, parser = 2 WHERE NOT accepted")
    op.execute(
        "INSERT INTO raf_contents (id, chunk_id, position) "
        "SELECT DISTINCT CAST(chunk_id AS BIGINT) * 256 + position, chunk_id, position FROM raf_captures"
    )
    query = "SELECT id, crawl_id, read_by, version, skip_counts FROM raf_shards WHERE accepted ORDER BY id"
    shards = connection.execute(sa.text(query)).all()
    for shard in shards:
        if lists := list(_capture_lists(connection, shard.id)):
            connection.execute(site_captures.insert(), lists)
        counts = msgspec.msgpack.decode(zstandard.decompress(shard.skip_counts)) if shard.skip_counts else {}
        damaged = sum(counts.get(reason, 0) for reason in ("damaged", "unreadable file", "unfinished file"))
        update = sa.text("UPDATE raf_shards SET damaged = :damaged, lost = :lost WHERE id = :id")
        connection.execute(update, {"damaged": damaged, "lost": counts.get("bad record", 0), "id": shard.id})
    for _, row in sorted(_editions(connection, shards), key=lambda edition: edition[0]):
        connection.execute(editions.insert(), row)


def _capture_lists(connection: sa.Connection, shard_id: int) -> Iterator[dict[str, object]]:
    query = sa.text(
        "SELECT site, chunk_id, position, captured, arrival FROM raf_captures "
        "JOIN raf_chunks ON raf_chunks.id = chunk_id WHERE shard_id = :id ORDER BY ordinal"
    )
    by_site = defaultdict(list)
    for site, chunk_id, position, captured, arrival in connection.execute(query, {"id": shard_id}):
        time = max(0, round((captured or 0) * 1000))
        by_site[site].append((chunk_id * 256 + position, time, arrival - (shard_id << 32), 0))
    for site, rows in by_site.items():
        differences = np.diff(np.array(rows, np.int64), axis=0, prepend=0).T.astype("<i8").tobytes()
        yield {"shard_id": shard_id, "site_hash": _hash(site), "site": site, "captures": _pack((differences, [], []))}


def _editions(connection: sa.Connection, shards: Any) -> Iterator[tuple[int, dict[str, object]]]:
    """Of an earlier edition, only the pages that have left the crawl were kept. It had those and today's."""
    finished = sa.text(
        "SELECT MIN(raf_jobs.id) FROM raf_jobs JOIN raf_crawls ON raf_crawls.collection_id = raf_jobs.collection_id "
        "WHERE raf_crawls.id = :crawl AND raf_jobs.state = 'finished' AND raf_jobs.id >= :job"
    )
    by_crawl = defaultdict(list)
    for shard in shards:
        by_crawl[shard.crawl_id].append(shard)
    for crawl_id, held in by_crawl.items():
        current = [shard for shard in held if shard.version is not None]
        for members, shard in [(held, held[0])] * (current != held) + [(current, held[-1])] * bool(current):
            job_id = connection.scalar(finished, {"crawl": crawl_id, "job": shard.read_by})
            job_id = job_id or connection.scalar(finished, {"crawl": crawl_id, "job": 0})
            yield shard.id, {"crawl_id": crawl_id, "job_id": job_id, "arrivals": _pack([s.id for s in members])}


def _hash(stored_text: str) -> int:
    """A text column holds a NUL or a lone surrogate as U+FFFF and four digits."""
    first, *escaped = stored_text.split("\uffff")
    text = first + "".join(chr(int(part[:4], 16)) + part[4:] for part in escaped)
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def _pack(value: object) -> bytes:
    return zstandard.compress(msgspec.msgpack.encode(value))
