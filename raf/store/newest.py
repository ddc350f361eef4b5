"""Choosing the capture that counts for each page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from raf.store.bulk import ROWS_PER_STATEMENT, insert_rows
from raf.store.columns import text_hash
from raf.store.jobs import JobRecord
from raf.store.shards import seen_shards
from raf.store.tables import captures, chunks, crawls, current_pages, shards


class Candidate(NamedTuple):
    crawl_id: int
    is_outdated: bool
    """Its file has changed or gone since."""
    captured: float | None
    arrival: int
    chunk_id: int
    position: int


def newest(candidates: Sequence[Candidate]) -> Candidate:
    """Between captures with dates the date decides. Where one has none, or the dates are equal, the later arrival."""
    if len(candidates) == 1:
        return candidates[0]
    still_in = {candidate.crawl_id for candidate in candidates if not candidate.is_outdated}
    valid = [c for c in candidates if not (c.is_outdated and c.crawl_id in still_in)]
    finalists = [c for c in valid if c.captured is None]
    if dated := [c for c in valid if c.captured is not None]:
        finalists.append(max(dated, key=lambda c: (c.captured, c.arrival)))
    return max(finalists, key=lambda c: c.arrival)


def save_current_pages(job: JobRecord) -> int:
    """Fix the pages that the job works on, and count them."""
    positions: defaultdict[int, bytearray] = defaultdict(bytearray)
    with job.collection.database.read() as connection:
        for candidates in _candidates_by_page(connection, job):
            chosen = newest(candidates)
            positions[chosen.chunk_id].append(chosen.position)
        sites = connection.execute(
            select(chunks.c.id, chunks.c.site).where(chunks.c.collection_id == job.collection.id)
        )
        rows = [
            (job.id, text_hash(site), id_, bytes(sorted(positions[id_]))) for id_, site in sites if id_ in positions
        ]
    with job.write() as connection:
        connection.execute(delete(current_pages).where(current_pages.c.job_id == job.id))
        insert_rows(connection, current_pages, rows)
    job.collection.database.analyse(crawls, shards, captures, chunks, current_pages)
    return sum(map(len, positions.values()))


def _candidates_by_page(connection: Connection, job: JobRecord) -> Iterator[list[Candidate]]:
    seen = {shard.id: (shard.crawl_id, bool(shard.is_outdated)) for shard in seen_shards(connection, job)}
    columns = captures.c["page", "shard_id", "captured", "arrival", "chunk_id", "position"]
    query = select(*columns).select_from(captures.join(shards).join(crawls))
    query = query.where(crawls.c.collection_id == job.collection.id).order_by(captures.c.page)
    for _, rows in groupby(connection.execute(query.execution_options(yield_per=ROWS_PER_STATEMENT)), itemgetter(0)):
        if candidates := [Candidate(*seen[row[1]], *row[2:]) for row in rows if row[1] in seen]:
            yield candidates
