"""Reading the user's own catalogue, and keeping it from job to job."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from raf.crawl import reasons
from raf.crawl.captures import short
from raf.crawl.feeds.column_rules import ColumnRule
from raf.crawl.feeds.fields import role_values
from raf.crawl.files import Root
from raf.crawl.model import Capture, Skip
from raf.crawl.read import read_crawl
from raf.errors import RafError
from raf.offers.model import Offer
from raf.offers.reading import page_offers
from raf.offers.wrappers import Sampled, learn_wrappers
from raf.page.model import MASTER_SITE, Page
from raf.page.parse import parse_capture
from raf.page.sources import memberships
from raf.page.summary import Summary, summarise
from raf.pipeline.columns import Layout
from raf.pipeline.job import Job
from raf.pipeline.notices import lost_entries
from raf.text import printable, storable
from raf.values.goods import Goods, same_goods
from raf.values.roles import Role

NO_MASTER = "none"
"""Given as the master, it ends the one in force."""

PRICES_SAMPLED = 200
"""Rows whose prices tell the decimal mark."""

_BLOBS = "master/"
_FILE_FAULTS = (reasons.DAMAGED, reasons.UNREADABLE, reasons.UNFINISHED, reasons.UNREAD_FEED, reasons.TRUNCATED)
_NAME_THE_ID = "Call the column of your ids `id`, or give it that role with --columns"


class Master(Struct, frozen=True):
    file: str
    rows: list[Page]
    """In order of id, which is each page's name. Their site is `MASTER_SITE`."""
    layouts: dict[str, Layout]
    """By file, which column became what."""
    warnings: tuple[str, ...]


def locate_master(master: str | Path, crawls: Sequence[Root]) -> str:
    """As a `Request` has it."""
    if str(master).casefold() == NO_MASTER:
        return ""
    if not str(master):
        raise RafError(f"The path of the --master is empty. To go on without one, give `{NO_MASTER}`")
    root = Root.of(master)
    if root.is_remote:
        return root.location
    if not (path := Path(root.location).resolve()).exists():
        raise RafError(f"There is no master at {root.shown}")
    for crawl in crawls:
        if not crawl.is_remote and path.is_relative_to(Path(crawl.location).resolve()):
            raise RafError(
                f"The master {root.shown} lies in the crawl {crawl.shown}, and would count as a shop: move it"
            )
    return root.location


def read_master(location: str, rules: Sequence[ColumnRule] = ()) -> Master:
    """All of it or nothing: a part of a master would leave offers unmatched that have a row."""
    shown, skips = Root.of(location).shown, []
    rows: dict[str, tuple[Capture, Page]] = {}
    layouts, repeated = {}, 0
    for entry in _with_own_ids(read_crawl(location, rules, default_site=MASTER_SITE)):
        if isinstance(entry, Skip):
            skips.append(entry)
        elif entry.key in rows:
            _check_same_goods(rows[entry.key][0], entry)
            repeated += 1
        elif isinstance(page := parse_capture(entry), Skip):
            skips.append(page)
        else:
            rows[entry.key], layouts[entry.feed] = (replace(entry, content=""), page), entry.columns
    faults = [skip for skip in skips if skip.reason in _FILE_FAULTS]
    if faults or not rows:
        cause = next((f"{skip.where}: {skip.detail or skip.reason}" for skip in faults or skips), "it has no rows")
        raise RafError(printable(f"Cannot take {shown} as the master: {cause}", 600))
    warnings = list(lost_entries(skips))
    if lost := sum(skip.reason not in (*reasons.HARMLESS, reasons.ROUNDED) for skip in skips):
        warnings.append(f"Rows of the master that were skipped: {lost:,}.")
    if repeated:
        warnings.append(f"Rows of the master that repeat an earlier one with its id: {repeated:,}. The first counts.")
    pages = sorted((page for _, page in rows.values()), key=attrgetter("key"))
    return Master(shown, pages, layouts, tuple(warnings))


def settle_master(job: Job, rules: Sequence[ColumnRule]) -> None:
    """Keep the master that the job was given, or else that of the last result, as the job's own."""
    last = job.collection.last_result()
    name, last_name = f"{_BLOBS}{job.id}", f"{_BLOBS}{last.job_id if last else 0}"
    if job.request.master:
        job.kept.put(name, msgspec.msgpack.encode(read_master(job.request.master, rules)))
    elif job.request.master is None and (data := job.kept.get(last_name)):
        job.kept.put(name, data)
    job.kept.delete(set(job.kept.names(_BLOBS)) - {name, last_name})


def load_master(job: Job, job_id: int | None = None) -> Master | None:
    """The job's own, or that of the last finished one."""
    data = job.kept.get(f"{_BLOBS}{job_id or job.id}")
    return None if data is None else msgspec.msgpack.decode(data, type=Master)


def master_size(job: Job) -> int:
    if (master := load_master(job)) and MASTER_SITE in job.pages.sites():
        raise RafError(f"A crawl has a site called {MASTER_SITE}, which is the name of the --master: rename that site")
    return len(master.rows) if master else 0


def master_summaries(job: Job) -> list[Summary]:
    return list(map(summarise, master.rows)) if (master := load_master(job)) else []


def master_offers(job: Job) -> list[Offer]:
    """One for each row, in order of id."""
    if (master := load_master(job)) is None:
        return []
    members, today = memberships(list(map(summarise, master.rows))), job.status().created.date()
    sample = master.rows[:: max(1, len(master.rows) // PRICES_SAMPLED)]
    wrappers = learn_wrappers([Sampled(page, members[page.key].title) for page in sample])
    return [page_offers(page, members[page.key].title, wrappers, today)[0] for page in master.rows]


def _with_own_ids(entries: Iterator[Capture | Skip]) -> Iterator[Capture | Skip]:
    for entry in entries:
        if isinstance(entry, Skip):
            yield entry
        elif isinstance(entry.content, str):
            yield Skip(reasons.BAD_RECORD, entry.where, "it is an HTML page, and a master is a feed")
        elif own_id := _own_id(entry, role_values(entry.content, entry.roles)):
            yield replace(entry, site=MASTER_SITE, key=short(own_id), name=storable(own_id))
        else:
            yield Skip(reasons.BAD_RECORD, entry.where, f"it has no id. {_NAME_THE_ID}")


def _own_id(row: Capture, values: dict[Role, str]) -> str:
    """A crawl knows a record by its URL before its SKU, or by a digest. The user knows it by neither."""
    if row.name not in (row.url, (row.goods or Goods()).digest, values.get(Role.GTIN)):
        return row.name
    if any(role == Role.ID for _, role in row.columns):
        return values.get(Role.ID) or (row.name if row.name == values.get(Role.GTIN) else "")
    return values.get(Role.SKU) or values.get(Role.GTIN) or row.url


def _check_same_goods(first: Capture, second: Capture) -> None:
    if not same_goods(first.goods or Goods(), second.goods or Goods()):
        places = f"{first.where} and {second.where}"
        raise RafError(printable(f"Two products of the master have the id {first.name}: {places}. {_NAME_THE_ID}", 800))
