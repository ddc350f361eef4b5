"""Ingest: the only stage that reads crawls, and the only parse of each page."""

from collections.abc import Iterable, Iterator
from itertools import chain

from raf.crawl.model import Capture, Skip
from raf.crawl.read import read_shard
from raf.crawl.shards import SHARD_BYTES
from raf.errors import RafError
from raf.page.parse import parse_capture
from raf.page.summary import summarise
from raf.pipeline.dates import crawl_date
from raf.pipeline.job import Job
from raf.pipeline.notices import explain_no_pages
from raf.pipeline.workers import parallel_map
from raf.store.captures import Parsed, ShardWriter, Sighting
from raf.store.compact import merge_chunks, plan_merges
from raf.store.newest import save_current_pages
from raf.store.shards import read_skips, unread_shards, unread_sizes
from raf.text import storable

LOOK_UP_CAPTURES = 500
LOOK_UP_CHARACTERS = 2 << 20
"""The store is asked about many captures at once, which wait in memory until it answers."""

PARSER_FAULT = "parser fault"


def ingest(job: Job, batch: Iterable[int]) -> None:
    for shard_id in batch:
        ingest_shard(job, shard_id)


def ingest_all(job: Job) -> Iterator[None]:
    """All unread shards on the job's workers. Yields as each is done, which lets the caller count."""
    sizes = unread_sizes(job.record)
    fair_share = sum(sizes.values()) / job.workers
    # A compressed feed cannot be split. Where it is most of the work, this process reads it and the workers parse.
    oversized = {shard_id for shard_id, size in sizes.items() if size > max(fair_share, SHARD_BYTES)}
    yield from job.map(ingest_shard, [shard_id for shard_id in sizes if shard_id not in oversized])
    for shard_id in sorted(oversized):
        ingest_shard(job, shard_id, parsers=job.workers)
        yield


def ingest_shard(job: Job, shard_id: int, parsers: int = 1) -> None:
    """Parse those of the shard's pages that are new or changed. A shard that is done is left alone."""
    writer = ShardWriter(job.record, shard_id)
    if writer.is_done:
        return
    unread: list[Skip] = []
    unparsed: list[Skip] = []
    tasks = (_task(writer, batch) for batch in _batches(read_shard(writer.shard), unread))
    outcomes = map(_parse_all, tasks) if parsers == 1 else parallel_map(_parse_all, tasks, parsers, ahead=2 * parsers)
    for sighting, outcome in chain.from_iterable(outcomes):
        if isinstance(outcome, Skip):
            unparsed.append(outcome)
        else:
            writer.add(sighting, outcome)
    writer.finish(unread + unparsed)


def choose_pages(job: Job) -> int:
    """After the last shard: settle which capture of each page counts, and give the number of pages."""
    if unread := unread_shards(job.record):
        raise RafError(f"Job {job.id} has {len(unread)} shards still to read: run its ingest again")
    list(job.map(_merge, plan_merges(job.record)))
    pages = save_current_pages(job.record)
    if not pages and not job.request.withdrawn:
        raise RafError(explain_no_pages(job.request, job.reading(), (skip for _, skip in read_skips(job.record))))
    return pages


def _merge(job: Job, chunks: list[int]) -> None:
    merge_chunks(job.record, chunks)


def _task(writer: ShardWriter, batch: list[Capture]) -> list[tuple[Sighting, Capture | None]]:
    sightings = writer.look_up(batch, crawl_date(writer.crawl))
    return [(seen, None if seen.place else capture) for seen, capture in zip(sightings, batch, strict=True)]


def _parse_all(task: list[tuple[Sighting, Capture | None]]) -> list[tuple[Sighting, Parsed | Skip | None]]:
    return [(sighting, _parse(capture) if capture else None) for sighting, capture in task]


def _parse(capture: Capture) -> Parsed | Skip:
    try:
        page = parse_capture(capture)
        return page if isinstance(page, Skip) else Parsed.of(page, summarise(page))
    except (ValueError, LookupError, ArithmeticError, RecursionError) as error:
        # One odd page in a million must not stop the rest. It is counted, and listed with its error.
        return Skip(PARSER_FAULT, storable(capture.where), storable(repr(error)[:200]))


def _batches(entries: Iterable[Capture | Skip], skips: list[Skip]) -> Iterator[list[Capture]]:
    batch: list[Capture] = []
    size = 0
    for entry in entries:
        if isinstance(entry, Skip):
            skips.append(entry)
            continue
        batch.append(entry)
        fields = (entry.content,) if isinstance(entry.content, str) else entry.content.values()
        size += sum(len(field) for field in fields if isinstance(field, str))
        if len(batch) == LOOK_UP_CAPTURES or size > LOOK_UP_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
