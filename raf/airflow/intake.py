"""From a run's parameters to a job: the user's crawls, the inbox, or the example."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from raf.airflow.home import Home
from raf.crawl.files import Root
from raf.errors import RafError
from raf.example import write_example
from raf.example.market import CRAWL_DATES
from raf.pipeline.folder import FolderRefused, create_collection, leave_note
from raf.pipeline.inbox import Inbox, scan_inbox
from raf.pipeline.job import Job
from raf.pipeline.master_file import NO_MASTER
from raf.pipeline.plan import check_withdrawals, make_request
from raf.pipeline.review import has_waiting_decisions
from raf.store.collection import Collection
from raf.store.shards import list_crawls

MAIN = "main"
EXAMPLE = "example"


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
    columns: str = ""
    min_confidence: float | None = None
    master: str = ""
    refit: bool = False

    @property
    def is_only_inbox(self) -> bool:
        """Then there is no job unless something is new. A backfill's settings are for the crawls that it finds."""
        return self.since is not None or self == Order(inbox=True, out=self.out)


class Intake(NamedTuple):
    job: Job | None
    """None if there is nothing to do."""
    left: dict[str, str]
    """What lies in the inbox and cannot be taken, with the reasons."""


def submit_order(order: Order, home: Home, database_url: str, key: str) -> Intake:
    """Queue the job, unless there is nothing to do. The same order and key give the same job until that is over."""
    if order.since and (order.crawls or order.withdraw):
        raise RafError("A backfill reads only the inbox: leave --crawls and --withdraw empty, or trigger a single run")
    if is_example := order == Order():
        order = _example_order(home)
    elif _out(order, home) == home.results(EXAMPLE) and (order.crawls or order.inbox):
        raise RafError(f"{home.results(EXAMPLE)} is kept for the example: choose another --out, or leave it empty")
    out, crawls = _out(order, home), [home.locate(crawl) for crawl in order.crawls]
    seeds = home.locate(order.seeds) if order.seeds else None
    withdrawn = [home.locate(crawl) for crawl in order.withdraw]
    columns = home.locate(order.columns) if order.columns else None
    master = order.master if order.master.casefold() == NO_MASTER else order.master and home.locate(order.master)
    # Before the collection is made, which a bad path would leave behind.
    make_request(crawls, out, seeds, withdrawn, columns, order.min_confidence, master or None)

    new_name = out.name if out == home.results(out.name) else None
    # Only crawls that a person names can be other goods than those that the folder held before.
    may_restore = not order.crawls or out == home.results(EXAMPLE)
    try:
        collection = create_collection(out, database_url, new_name=new_name, may_restore=may_restore)
    except FolderRefused as refusal:
        raise RafError(refusal.without_options) from None
    leave_note(out, collection)
    inbox, earlier = _read_inbox(order, home, collection), Job.find(database_url, key)
    if order.is_only_inbox and not inbox.new and not has_waiting_decisions(collection):
        if earlier:
            earlier.fail("Its run was cleared, and found nothing left to link")
        return Intake(None, inbox.left)
    crawls += inbox.new
    if is_example:  # That of an earlier release had other shops.
        withdrawn = [c.location for c in list_crawls(collection) if c.state == "linked" and c.location not in crawls]
    request = make_request(crawls, out, seeds, withdrawn, columns, order.min_confidence, master or None, order.refit)
    check_withdrawals(collection, request)
    if not crawls and not withdrawn and collection.last_result() is None:
        raise RafError(
            f"Nothing has been linked into {out} yet: fill in --crawls, or empty every field for the example"
        )
    job = Job.submit(collection, request, key)
    if earlier and earlier.id != job.id:
        earlier.fail(f"Job {job.id} has replaced it")
    return Intake(job, inbox.left)


def has_news(order: Order, home: Home, collection: Collection) -> bool:
    """Whether reading the inbox now would change the result."""
    return bool(_read_inbox(order, home, collection).new) or has_waiting_decisions(collection)


def check_undamaged(job: Job) -> None:
    """After the job has finished. Nobody reads the warnings of a green run, so one that has lost files must fail."""
    named = {Root(crawl).shown for crawl in job.request.crawls}
    damaged = [crawl.location for crawl in list_crawls(job.collection) if crawl.damaged and crawl.location in named]
    if damaged:
        others = f" and {len(damaged) - 1:,} more" if len(damaged) > 1 else ""
        raise RafError(
            f"Files are damaged in {damaged[0]}{others}. All that could be read is linked, and skipped.csv names "
            "the rest. Repair them, then clear the whole run"
        )


def _read_inbox(order: Order, home: Home, collection: Collection) -> Inbox:
    if not order.inbox:
        return Inbox([], {})
    if not home.inbox.exists():
        return Inbox([], {str(home.inbox): "does not exist"})
    return scan_inbox(collection, home.inbox, order.since, order.until)


def _out(order: Order, home: Home) -> Path:
    if "://" in order.out:
        raise RafError("The --out must be a folder that every worker can write to, not a URL")
    return Path(home.locate(order.out)).resolve() if order.out else home.results(MAIN)


def _example_order(home: Home) -> Order:
    """Two days' crawls, each under its date, and a master catalogue."""
    folder = home.path / EXAMPLE
    days = [folder / date for date in CRAWL_DATES.values()]
    if not all(day.exists() for day in days):
        _renew_example(folder, days)
    return Order(crawls=tuple(map(str, days)), out=str(home.results(EXAMPLE)), master=str(folder / "master.csv"))


def _renew_example(folder: Path, days: list[Path]) -> None:
    """Generated elsewhere first, as two runs may want it at once. What else the folder holds is left alone."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
        write_example(draft)
        Path(draft, "master.csv").replace(folder / "master.csv")
        for name, day in zip(CRAWL_DATES, days, strict=True):
            try:
                Path(draft, name).rename(day)
            except OSError:
                if not day.exists():
                    raise
