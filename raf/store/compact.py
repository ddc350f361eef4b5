"""Merging small chunks.

A crawler that visits many sites in turn leaves a few pages of each in every shard. Stored like that they would
hardly compress, and every later stage would pay for a query on each handful.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import msgspec
from sqlalchemy import bindparam, delete, insert, select, update

from raf.store.chunks import CHUNK_BYTES, CHUNK_PAGES
from raf.store.columns import pack, unpack
from raf.store.jobs import JobRecord
from raf.store.tables import chunks, contents, current_pages

SMALL = 4
"""A chunk is small below this fraction of the limits, and a merge is worth its cost from this many chunks."""

_LISTS = ("page_keys", "summaries", "pages", "identities")


def plan_merges(job: JobRecord) -> list[list[int]]:
    """Groups of small chunks of one site. Those that a job has read stay, as stages keep values by chunk."""
    is_small = (chunks.c.page_count < CHUNK_PAGES // SMALL, chunks.c.page_bytes < CHUNK_BYTES // SMALL)
    query = select(*chunks.c["id", "site", "page_count", "page_bytes"]).order_by(chunks.c.id)
    by_site = defaultdict(list)
    with job.collection.database.read() as connection:
        in_use = set(connection.scalars(select(current_pages.c.chunk_id).distinct()))
        for chunk in connection.execute(query.where(chunks.c.collection_id == job.collection.id, *is_small)):
            if chunk.id not in in_use:
                by_site[chunk.site].append(chunk)
    return [group for small in by_site.values() for group in _filled(small) if len(group) >= SMALL]


def merge_chunks(job: JobRecord, ids: Sequence[int]) -> None:
    with job.collection.database.read() as connection:
        old = connection.execute(select(chunks).where(chunks.c.id.in_(ids)).order_by(chunks.c.id)).all()
    if len(old) < len(ids):
        return  # An earlier try has merged them.
    merged = {
        name: pack([item for chunk in old for item in unpack(getattr(chunk, name), list[msgspec.Raw])])
        for name in _LISTS
    }
    *offsets, page_count = accumulate((chunk.page_count for chunk in old), initial=0)
    new = insert(chunks).values(collection_id=job.collection.id, site=old[0].site, **merged)
    new = new.values(page_count=page_count, page_bytes=sum(chunk.page_bytes for chunk in old))
    with job.write() as connection:
        new_id = connection.execute(new.returning(chunks.c.id)).scalar_one()
        move = update(contents).where(contents.c.chunk_id == bindparam("old_id"))
        move = move.values(chunk_id=new_id, position=contents.c.position + bindparam("offset"))
        connection.execute(move, [{"old_id": c.id, "offset": at} for c, at in zip(old, offsets, strict=True)])
        connection.execute(delete(chunks).where(chunks.c.id.in_(ids)))


def _filled(small: list[Any]) -> Iterator[list[int]]:
    group: list[int] = []
    pages = size = 0
    for chunk in small:
        if pages + chunk.page_count > CHUNK_PAGES or size > CHUNK_BYTES:
            yield group
            group, pages, size = [], 0, 0
        group.append(chunk.id)
        pages += chunk.page_count
        size += chunk.page_bytes
    yield group
