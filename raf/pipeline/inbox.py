"""The inbox: a folder in which crawls land, each in a folder named by its date."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from raf.crawl.files import Root
from raf.errors import RafError
from raf.pipeline.dates import date_in_name
from raf.store.collection import Collection
from raf.store.shards import list_crawls

DONE_MARK = "_SUCCESS"
"""The crawler writes this file last, as Hadoop and Spark do. No pause in the writing could prove that it has ended."""


class Inbox(NamedTuple):
    """The dated folders that the collection has neither linked nor withdrawn, oldest first."""

    new: list[str]
    unfinished: list[str]
    """They have no `_SUCCESS` file yet."""


def scan_inbox(
    collection: Collection, inbox: str | Path, since: datetime | None = None, until: datetime | None = None
) -> Inbox:
    """Only folders dated from `since`, and before `until`."""
    try:
        folders = [path for path in Path(inbox).expanduser().iterdir() if path.is_dir() and path.name[0] != "."]
    except OSError as error:
        raise RafError(f"Cannot read the inbox {inbox}: {error.strerror}") from error
    settled = {crawl.location for crawl in list_crawls(collection) if crawl.state != "pending"}
    found = Inbox([], [])
    for date, folder in sorted((date, folder) for folder in folders if (date := date_in_name(folder.name))):
        root = Root.of(folder)
        if root.shown not in settled and (since is None or since <= date) and (until is None or date < until):
            (found.new if (folder / DONE_MARK).exists() else found.unfinished).append(root.location)
    return found
