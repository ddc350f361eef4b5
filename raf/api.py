"""The Python API. Whatever is the caller's to fix raises `RafError`."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from raf.meter import Meter, unmetered
from raf.page.model import PageRef
from raf.pipeline.folder import create_collection, find_collection, find_to_write
from raf.pipeline.plan import make_request
from raf.pipeline.run import run_job
from raf.pipeline.turns import Progress
from raf.resolve.answers import Match
from raf.resolve.result import PageLink
from raf.store.model import JobSummary
from raf.store.result import Result

__all__ = ["JobSummary", "Match", "PageLink", "PageRef", "Result", "link", "open_result", "withdraw"]


def link(
    crawls: str | Path | Iterable[str | Path],
    out: str | Path | None = None,
    *,
    db: str | None = None,
    collection: str | None = None,
    seeds: str | Path | None = None,
    columns: str | Path | None = None,
    master: str | Path | None = None,
    min_confidence: float | None = None,
    refit: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    meter: Meter | None = None,
) -> JobSummary:
    """Add the crawls to the collection, link its pages, and write the result to `out`, as `raf link` does."""
    ask = partial(make_request, seeds_file=seeds, columns_file=columns, min_confidence=min_confidence, master=master)
    if listed := _listed(crawls):
        request = ask(listed, out, refit=refit)
        found = create_collection(out, db, collection)
    else:
        found, folder = find_to_write(out, db, collection)
        request = ask((), folder, refit=refit)
    return run_job(found, request, workers, progress or _ignore, meter or unmetered)


def withdraw(
    crawls: str | Path | Iterable[str | Path],
    out: str | Path | None = None,
    *,
    db: str | None = None,
    collection: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    meter: Meter | None = None,
) -> JobSummary:
    """Take the crawls out of the collection, which brings back the captures that they replaced, and link again."""
    found, folder = find_to_write(out, db, collection)
    request = make_request((), folder, withdraw=_listed(crawls))
    return run_job(found, request, workers, progress or _ignore, meter or unmetered)


def open_result(out: str | Path | None = None, *, db: str | None = None, collection: str | None = None) -> Result:
    """The result of the collection's last finished job."""
    return find_collection(out, db, collection).result()


def _listed(crawls: str | Path | Iterable[str | Path]) -> list[str | Path]:
    return [crawls] if isinstance(crawls, str | Path) else list(crawls)


def _ignore(_stage: str, _detail: str) -> None:
    pass
