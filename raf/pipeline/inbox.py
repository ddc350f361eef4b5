"""The inbox: a folder in which crawls land, each in a folder named by its date."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from raf.crawl.dates import date_in_name
from raf.crawl.files import Root
from raf.errors import RafError
from raf.pipeline.plan import is_worth_reading_again
from raf.store.collection import Collection
from raf.store.job_history import past_jobs
from raf.store.shards import list_crawls

DONE_MARK = "_SUCCESS"
"""The crawler writes this file last, as Hadoop and Spark do. No pause in the writing could prove that it has ended."""

UNFINISHED = f"has no {DONE_MARK} file yet"
EMPTY = f"holds nothing but {DONE_MARK}"
UNDATED = "has no date such as 2024-05-01 in its name"
NO_FOLDER = "is not in a dated folder"
DAMAGED = "has damaged files, and is read again once they are repaired"

_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


class Inbox(NamedTuple):
    new: list[str]
    """The finished crawls that the collection has not read as they are now, oldest first."""
    left: dict[str, str]
    """The names of what cannot be taken, each with the reason."""


def scan_inbox(
    collection: Collection, inbox: str | Path, since: datetime | None = None, until: datetime | None = None
) -> Inbox:
    """Of what has a date, only that from `since` and before `until`."""
    try:
        return _scan(collection, Path(inbox).expanduser(), since or _EARLIEST, until or _LATEST)
    except OSError as error:
        raise RafError(f"Cannot read the inbox {inbox}: {error.strerror} ({error.filename})") from error


def _scan(collection: Collection, inbox: Path, since: datetime, until: datetime) -> Inbox:
    crawls = {crawl.location: crawl for crawl in list_crawls(collection)}
    last_read = {crawl: job.created for job in past_jobs(collection) if job.summary for crawl in job.request.crawls}
    dates = {path: date_in_name(path.name) for path in _visible(inbox)}
    found = Inbox([], {})
    for path, date in sorted(dates.items(), key=lambda entry: (entry[1] or _LATEST, entry[0])):
        if date and not since <= date < until:
            continue
        root, obstacle = Root.of(path), _obstacle(path, date)
        crawl = crawls.get(root.shown)
        if crawl is None or crawl.state == "pending":
            is_new, reason = not obstacle, obstacle
        elif crawl.state == "withdrawn" or obstacle:  # A crawl that has been linked may be tidied away.
            is_new, reason = False, None
        else:
            is_repaired = bool(crawl.damaged) and is_worth_reading_again(collection, root.location)
            is_new = is_repaired or _finished_at(path) > last_read.get(root.location, _LATEST)
            reason = DAMAGED if crawl.damaged else None
        if is_new:
            found.new.append(root.location)
        elif reason:
            found.left[path.name] = reason
    return found


def _visible(folder: Path) -> Iterator[Path]:
    return (path for path in folder.iterdir() if not path.name.startswith("."))


def _obstacle(path: Path, date: datetime | None) -> str | None:
    if not path.is_dir():
        return NO_FOLDER
    if date is None:
        return UNDATED
    if not (path / DONE_MARK).exists():
        return UNFINISHED
    return None if any(entry.name != DONE_MARK for entry in _visible(path)) else EMPTY


def _finished_at(folder: Path) -> datetime:
    """A crawler that does a day again writes its mark again."""
    return datetime.fromtimestamp((folder / DONE_MARK).stat().st_mtime, UTC)
