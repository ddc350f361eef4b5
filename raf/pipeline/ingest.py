"""Ingest: the only stage that reads crawls, and the only parse of each page."""

from collections.abc import Iterable, Iterator

from raf.crawl.model import Capture, Skip
from raf.crawl.read import read_shard
from raf.errors import RafError
from raf.page.parse import parse_capture
from raf.page.summary import summarise
from raf.pipeline.dates import crawl_date
from raf.pipeline.job import Job
from raf.pipeline.notices import explain_no_pages
from raf.store.captures import ShardWriter
from raf.store.newest import save_current_pages
from raf.store.shards import read_skips, unread_shards
from raf.text import storable

LOOK_UP_CAPTURES = 500
LOOK_UP_CHARACTERS = 2 << 20
"""The store is asked about many captures at once, which wait in memory until it answers."""

PARSER_FAULT = "parser fault"


def ingest(job: Job, batch: Iterable[int]) -> None:
    for shard_id in batch:
        ingest_shard(job, shard_id)


def ingest_shard(job: Job, shard_id: int) -> None:
    """Parse those of the shard's pages that are new or changed. A shard that is done is left alone."""
    writer = ShardWriter(job.record, shard_id)
    if writer.is_done:
        return
    date = crawl_date(writer.crawl)
    skips: list[Skip] = []
    for batch in _batches(read_shard(writer.shard), skips):
        for capture, content in zip(batch, writer.look_up(batch), strict=True):
            if not writer.has(content) and (skip := _parse(writer, capture, content)):
                skips.append(skip)
            else:
                writer.add_capture(content, capture, capture.captured or date)
    writer.finish(skips)


def choose_pages(job: Job) -> int:
    """After the last shard: settle which capture of each page counts, and give the number of pages."""
    if unread := unread_shards(job.record):
        raise RafError(f"Job {job.id} has {len(unread)} shards still to read: run its ingest again")
    pages = save_current_pages(job.record)
    if not pages and not job.request.withdrawn:
        raise RafError(explain_no_pages(job.request, job.reading(), (skip for _, skip in read_skips(job.record))))
    return pages


def _parse(writer: ShardWriter, capture: Capture, content: bytes) -> Skip | None:
    try:
        page = parse_capture(capture)
        if isinstance(page, Skip):
            return page
        writer.add_page(content, page, summarise(page))
    except (ValueError, LookupError, ArithmeticError, RecursionError) as error:
        # One odd page in a million must not stop the rest. It is counted, and listed with its error.
        return Skip(PARSER_FAULT, storable(capture.name), storable(repr(error)[:200]))
    return None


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
