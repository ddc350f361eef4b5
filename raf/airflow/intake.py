"""From a run's parameters to a job: the user's crawls, the inbox, or the example."""

import logging
import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from raf.airflow.home import Home
from raf.errors import RafError
from raf.example import write_example
from raf.pipeline.folder import FolderRefused, create_collection, leave_note
from raf.pipeline.inbox import DONE_MARK, scan_inbox
from raf.pipeline.job import Job
from raf.pipeline.plan import check_withdrawals, make_request
from raf.pipeline.review import has_waiting_decisions
from raf.store.collection import Collection

MAIN = "main"
EXAMPLE = "example"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """What a run asks for, with paths as they were typed."""

    crawls: tuple[str, ...] = ()
    withdraw: tuple[str, ...] = ()
    inbox: bool = False
    seeds: str = ""
    out: str = ""
    since: datetime | None = None
    until: datetime | None = None
    """With `since`, the dates in the inbox that a backfill run is for."""

    @property
    def is_only_inbox(self) -> bool:
        return self.inbox and not (self.crawls or self.withdraw or self.seeds)


def submit_order(order: Order, home: Home, database_url: str, key: str) -> Job | None:
    """Queue the job, unless there is nothing to do. The same order and key give the same job until that is over."""
    if order == Order():
        order = Order(crawls=(str(_example_crawl(home)),), out=str(home.results(EXAMPLE)))
    elif _out(order, home) == home.results(EXAMPLE) and (order.crawls or order.inbox):
        raise RafError(f"{home.results(EXAMPLE)} is kept for the example: choose another `out`, or leave it empty")
    out, crawls = _out(order, home), [home.locate(crawl) for crawl in order.crawls]
    seeds = home.locate(order.seeds) if order.seeds else None
    withdrawn = [home.locate(crawl) for crawl in order.withdraw]
    make_request(crawls, out, seeds, withdrawn)  # Before the collection is made, which a bad path would leave behind.

    new_name = out.name if out == home.results(out.name) else None
    # Only crawls that a person names can be other goods than those that the folder held before.
    may_restore = not order.crawls or out == home.results(EXAMPLE)
    try:
        collection = create_collection(out, database_url, new_name=new_name, may_restore=may_restore)
    except FolderRefused as refusal:
        raise RafError(refusal.without_options) from None
    leave_note(out, collection)
    if order.is_only_inbox and not has_news(order, home, collection):
        return None
    crawls += _new_crawls(order, home, collection) if order.inbox else []
    request = make_request(crawls, out, seeds, withdrawn)
    check_withdrawals(collection, request)
    if not crawls and not withdrawn and collection.last_result() is None:
        raise RafError(f"Nothing has been linked into {out} yet: name `crawls`, or empty every field for the example")
    earlier, job = Job.find(database_url, key), Job.submit(collection, request, key)
    if earlier and earlier.id != job.id:
        earlier.fail(f"Job {job.id} has replaced it")
    return job


def has_news(order: Order, home: Home, collection: Collection) -> bool:
    """Whether reading the inbox now would change the result."""
    return bool(_new_crawls(order, home, collection)) or has_waiting_decisions(collection)


def _new_crawls(order: Order, home: Home, collection: Collection) -> list[str]:
    if not home.inbox.exists():
        log.warning("There is no inbox at %s", home.inbox)
        return []
    found = scan_inbox(collection, home.inbox, order.since, order.until)
    for crawl in found.unfinished:
        log.warning("%s is left for a later run, as it has no %s file yet", crawl, DONE_MARK)
    return found.new


def _out(order: Order, home: Home) -> Path:
    if "://" in order.out:
        raise RafError("`out` must be a folder that every worker can write to, not a URL")
    return Path(home.locate(order.out)).resolve() if order.out else home.results(MAIN)


def _example_crawl(home: Home) -> Path:
    """Generated once, under another name first, as two runs may want it at the same time."""
    folder = home.path / EXAMPLE
    if not folder.exists():
        home.path.mkdir(parents=True, exist_ok=True)
        draft = Path(mkdtemp(prefix=".example-", dir=home.path))
        try:
            write_example(draft / EXAMPLE)
            (draft / EXAMPLE).rename(folder)
        except OSError:
            if not folder.exists():
                raise
        finally:
            shutil.rmtree(draft)
    return folder / "crawl"
