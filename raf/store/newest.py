"""The captures that count for a job: one for each page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct
from sqlalchemy import delete

from raf.store.blobs import Blobs
from raf.store.bulk import insert_rows
from raf.store.chunks import ChunkPosition
from raf.store.columns import decode, text_hash
from raf.store.jobs import JobRecord
from raf.store.tables import chunks, contents, crawls, current_pages, job_blobs, shards, site_captures

_CHOICE = "pages/choice"

CurrentChunk = tuple[str, int, bytes]
"""A site, a chunk, and the positions of its current pages."""


class Choice(Struct, frozen=True):
    """What choosing found out about the job's own crawls. The fields are those of `Reading`."""

    older: int = 0
    blocked: tuple[str, ...] = ()


def current_chunks(site: str, places: Iterable[ChunkPosition]) -> Iterator[CurrentChunk]:
    positions = defaultdict(list)
    for chunk_id, position in places:
        positions[chunk_id].append(position)
    return ((site, chunk_id, bytes(sorted(found))) for chunk_id, found in positions.items())


def save_current_pages(job: JobRecord, current: Iterable[CurrentChunk], choice: Choice) -> None:
    """Fix the pages that the job works on."""
    _scratch(job).put(_CHOICE, msgspec.msgpack.encode(choice))
    with job.write() as connection:
        connection.execute(delete(current_pages).where(current_pages.c.job_id == job.id))
        insert_rows(connection, current_pages, ((job.id, text_hash(site), *chunk) for site, *chunk in current))
    job.collection.database.analyse(crawls, shards, site_captures, contents, chunks, current_pages)


def read_choice(job: JobRecord) -> Choice:
    return decode(data, Choice) if (data := _scratch(job).get(_CHOICE)) else Choice()


def _scratch(job: JobRecord) -> Blobs:
    return Blobs(job.collection.database, job_blobs, job.id, job.write)
