"""Ingest: the only stage that reads crawls, and the only parse of each page."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from raf.crawl.dates import crawl_date
from raf.crawl.model import Capture, Skip
from raf.crawl.read import read_shard
from raf.crawl.shards import SHARD_BYTES, Shard
from raf.crawl.sites import Namesakes, key_on_host
from raf.errors import RafError
from raf.meter import Meter, unmetered
from raf.page.identity import identify
from raf.page.parse import parse_capture
from raf.page.summary import summarise
from raf.page.version import PARSER_VERSION
from raf.pipeline.columns import noting_columns
from raf.pipeline.job import Job
from raf.pipeline.naming import name_pages
from raf.pipeline.notices import explain_no_pages
from raf.pipeline.timelines import save_timelines
from raf.pipeline.workers import parallel_map
from raf.store.capture_log import CaptureLog
from raf.store.captures import Arrival, ShardWriter
from raf.store.chunks import Parsed, read_chunk, save_identities, unidentified_chunks
from raf.store.compact import merge_chunks, plan_merges
from raf.store.pages import StoredPages
from raf.store.shards import read_skips, unread_shards, unread_sizes
from raf.text import storable
from raf.values.goods import goods_of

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
    writer = ShardWriter(job.record, shard_id, crawl_date)
    if writer.is_done:
        return
    unread: list[Skip] = []
    unparsed: list[Skip] = []
    entries = noting_columns(job, shard_id, _read_as_known(job, writer.shard))
    tasks = (_task(writer, batch) for batch in _batches(entries, unread))
    outcomes = map(_parse_all, tasks) if parsers == 1 else parallel_map(_parse_all, tasks, parsers, ahead=2 * parsers)
    for arrival, outcome in chain.from_iterable(outcomes):
        if isinstance(outcome, Skip):
            unparsed.append(outcome)
        else:
            writer.add(arrival, outcome)
    writer.finish(unread + unparsed)


def choose_pages(job: Job, meter: Meter = unmetered) -> int:
    """After the last shard: settle which page each capture shows and which counts. Gives the number of pages."""
    if unread := unread_shards(job.record):
        raise RafError(f"Job {job.id} has {len(unread)} shards still to read: run its ingest again")
    meter("naming the pages", 0, 0)
    identify_old_chunks(job)
    list(job.map(_merge, plan_merges(job.record)))
    log = CaptureLog(job.record)
    name_pages(job, log)
    pages = save_timelines(job, log, meter)
    if not pages and not job.request.withdrawn:
        raise RafError(explain_no_pages(job.request, job.reading(), (skip for _, skip in read_skips(job.record))))
    return pages


def identify_old_chunks(job: Job) -> None:
    """Release 0.1.0 stored no identities."""
    list(job.map(_identify, unidentified_chunks(job.record)))


def known_sites(job: Job) -> Collection[str]:
    """Those of the last result."""
    last = job.collection.last_result()
    return StoredPages(job.database, last.job_id).sites() if last else ()


def _read_as_known(job: Job, shard: Shard) -> Iterator[Capture | Skip]:
    """A site keeps the name that it has in the collection, though today's files alone would not give it."""
    sites = known_sites(job)
    namesakes = Namesakes(sites)
    for found in read_shard(replace(shard, shops=shard.shops.union(sites))):
        host = namesakes.host_of(found.site)
        yield replace(found, site=host, key=key_on_host(found.key, found.site, host)) if host else found


def _identify(job: Job, chunk_id: int) -> None:
    identities = [
        identify(page, summary, goods_of(page.regions.paths, page.regions.texts) if page.is_record else None, "", 1)
        for page, summary in read_chunk(job.database, chunk_id)
    ]
    save_identities(job.record, chunk_id, identities)


def _merge(job: Job, chunks: list[int]) -> None:
    merge_chunks(job.record, chunks)


def _task(writer: ShardWriter, batch: list[Capture]) -> list[tuple[Arrival, Capture | None]]:
    arrivals = writer.look_up(batch)
    return [
        (arrival, None if arrival.content_id else capture) for arrival, capture in zip(arrivals, batch, strict=True)
    ]


def _parse_all(task: list[tuple[Arrival, Capture | None]]) -> list[tuple[Arrival, Parsed | Skip | None]]:
    return [(arrival, _parse(capture) if capture else None) for arrival, capture in task]


def _parse(capture: Capture) -> Parsed | Skip:
    try:
        page = parse_capture(capture)
        if isinstance(page, Skip):
            return _of_page(page, capture)
        summary = summarise(page)
        identity = identify(page, summary, capture.goods, capture.feed, PARSER_VERSION)
        return Parsed.of(page, summary, replace(identity, declared_url=capture.declared_url))
    except (ValueError, LookupError, ArithmeticError, RecursionError) as error:
        # One odd page in a million must not stop the rest. It is counted, and listed with its error.
        return _of_page(Skip(PARSER_FAULT, storable(capture.where), storable(repr(error)[:200])), capture)


def _of_page(skip: Skip, capture: Capture) -> Skip:
    return replace(skip, site=capture.site, key=capture.key, captured=capture.captured)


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
