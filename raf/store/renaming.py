"""Giving stored contents to another page. The old copies stay for as long as a kept result shows them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, delete, update

from raf.catalog.history.sightings import UNDATED
from raf.page.identity import Identity
from raf.page.model import PageRef
from raf.store.bulk import ROWS_PER_STATEMENT, insert_rows
from raf.store.capture_list import CONTENT, TIME, CaptureList
from raf.store.capture_log import Content, capture_lists
from raf.store.chunks import ChunkPosition, NewChunks, Parsed, read_chunk
from raf.store.columns import text_hash
from raf.store.continuity import Move, note_moves
from raf.store.jobs import JobRecord
from raf.store.tables import contents, site_captures
from raf.work import batched

CONTENTS_PER_TRANSACTION = 5000
"""Their parsed pages are in memory together."""


class Renaming(NamedTuple):
    content: Content
    ref: PageRef
    name: str
    identity: Identity


def rename(
    job: JobRecord, site: str, renamings: Sequence[Renaming], shown: Collection[ChunkPosition], date: int
) -> None:
    """Of contents of one site. Those that the last result has `shown` take their ids and decisions with them.

    Captures that leave the site take the `date` in its name, if it has one.
    """
    for batch in batched(sorted(renamings, key=lambda renaming: renaming.content.place), CONTENTS_PER_TRANSACTION):
        new_chunks = NewChunks(job.collection.id, _copies(job, batch))
        moves = [Move(PageRef(site, r.content.key), r.ref, r.name) for r in batch if r.content.place in shown]
        leaving = defaultdict(list)
        for renaming in batch:
            if renaming.ref.site != site:
                leaving[renaming.ref.site].append(renaming.content.id)
        with job.write() as connection:
            places = new_chunks.insert(connection)
            rows = [{"old": id_, "chunk_id": chunk_id, "position": at} for id_, (chunk_id, at) in places.items()]
            connection.execute(update(contents).where(contents.c.id == bindparam("old")), rows)
            for new_site, ids in leaving.items():
                _move_captures(connection, job.collection.id, site, new_site, ids, date)
            note_moves(connection, job, moves)


def _copies(job: JobRecord, renamings: Sequence[Renaming]) -> dict[int, Parsed]:
    copies = {}
    for chunk_id, of_chunk in groupby(renamings, key=lambda renaming: renaming.content.place[0]):
        stored = read_chunk(job.collection.database, chunk_id)
        for content, (site, key), name, identity in of_chunk:
            page, summary = stored[content.place[1]]
            names = {"site": site, "key": key, "name": name}
            copies[content.id] = Parsed.of(replace(page, **names), replace(summary, **names), identity)
    return copies


def _move_captures(
    connection: Connection, collection: int, site: str, new_site: str, ids: list[int], date: int
) -> None:
    targets = capture_lists(connection, collection, new_site)
    for shard_id, listed in capture_lists(connection, collection, site).items():
        if (is_leaving := np.isin(listed.rows[:, CONTENT], ids)).any():
            rows, target = listed.rows[is_leaving], targets.get(shard_id, CaptureList(listed.rows[:0]))
            if date != UNDATED:
                rows[:, TIME] = date
            _replace_list(connection, shard_id, site, listed._replace(rows=listed.rows[~is_leaving]))
            _replace_list(connection, shard_id, new_site, target._replace(rows=np.concatenate([target.rows, rows])))
    # A capture with such a digest would still be one of the old site.
    for some in batched(ids, ROWS_PER_STATEMENT):
        connection.execute(update(contents).where(contents.c.id.in_(some)).values(digest=None, parsed_digest=None))


def _replace_list(connection: Connection, shard_id: int, site: str, listed: CaptureList) -> None:
    own = (site_captures.c.shard_id == shard_id, site_captures.c.site_hash == text_hash(site))
    connection.execute(delete(site_captures).where(*own))
    if len(listed.rows) or listed.misses:
        insert_rows(connection, site_captures, [(shard_id, text_hash(site), site, listed.packed())])
