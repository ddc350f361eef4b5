"""What the store says about jobs and results."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from raf.catalog.master import MasterCounts
from raf.crawl.feeds.column_rules import ColumnRule

JobState = Literal["queued", "running", "failed", "finished"]
CrawlState = Literal["pending", "linked", "withdrawn"]


class Request(Struct, frozen=True):
    """What a job is asked to do. Paths are absolute."""

    out: str
    crawls: tuple[str, ...] = ()
    withdrawn: tuple[str, ...] = ()
    seeds: tuple[str, ...] | None = None
    """None keeps the seeds of the collection's last finished job."""
    columns: tuple[ColumnRule, ...] | None = None
    """The roles that the user gives to columns of feeds. None keeps the last ones, as for seeds."""
    min_confidence: float | None = None
    """The probability that a link needs. None keeps the last one."""
    master: str | None = None
    """Where the user's own catalogue lies. None keeps the last one, and the empty text ends it."""
    refit: bool = False
    """Learn everything anew, however little has changed."""


class IngestCounts(Struct, frozen=True):
    """How far a job has read its crawls."""

    shards: int = 0
    shards_done: int = 0
    entries: int = 0
    """Captures in those shards, whichever job read them."""
    parsed: int = 0
    """Captures that this job had to parse, as they were new or changed."""
    skipped: dict[str, int] = {}
    """Entries that gave no page, by reason, commonest first."""
    older: int = 0
    """Of the `entries`, those that do not count, as their page has a newer or a better capture."""
    blocked: tuple[str, ...] = ()
    """The sites that answered most requests with a block page or an error."""


class ResultCounts(Struct, frozen=True):
    pages: int
    sites: int
    product_pages: int
    linked_pages: int
    """Pages whose product or model is on another site too."""
    products: int
    linked_products: int
    models: int
    linked_models: int
    largest_product: int
    merges: int
    splits: int
    last_product_number: int
    last_model_number: int


class JobSummary(Struct, frozen=True):
    """What a finished job read, found and wrote."""

    job: int
    collection: str
    reading: IngestCounts
    counts: ResultCounts
    iterations: int
    changes: dict[str, int]
    """The rows of `changes.csv`, by kind."""
    out: str
    files: tuple[str, ...]
    warnings: tuple[str, ...]
    offer_changes: dict[str, int] = {}
    """The rows of `offer_changes.csv`, by kind."""
    columns: tuple[str, ...] = ()
    """Which column became what in the feeds that the job read, a line for each layout."""
    master: MasterCounts | None = None
    """How the user's own catalogue was matched, if there is one."""
    fitted_by: int | None = None
    """The earlier job with whose lexicon, extractors and model this one linked only the changes. None for a refit."""


class JobStatus(Struct, frozen=True):
    id: int
    key: str
    state: JobState
    stage: str
    error: str
    created: datetime
    heartbeat: datetime
    ended: datetime | None
    summary: JobSummary | None


class CrawlStatus(Struct, frozen=True):
    location: str
    state: CrawlState
    """A crawl is pending until a job that reads it has finished."""
    entries: int
    skipped: int
    damaged: int = 0
    """Its files that are damaged, unreadable or unfinished."""
