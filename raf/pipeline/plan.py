"""The first stage: check what is asked, and cut the crawls into shards."""

import os
from collections.abc import Iterable
from pathlib import Path

from raf.crawl.feeds.column_rules import read_column_rules
from raf.crawl.files import Root
from raf.crawl.listing import list_files
from raf.crawl.read import name_shops
from raf.crawl.shards import plan_shards
from raf.errors import RafError
from raf.pipeline.columns import rules_in_force
from raf.pipeline.folder import RESULT_FILES, is_output_folder, out_folder
from raf.pipeline.folder_note import NOTE_FILE
from raf.pipeline.job import Job
from raf.pipeline.master_file import locate_master, settle_master
from raf.pipeline.shop_folders import name_shop_folders
from raf.store.collection import Collection
from raf.store.model import Request
from raf.store.shards import list_crawls, save_plan, unread_shards, would_read
from raf.tabular.read import read_seeds

MAX_BATCHES = 64
"""Each is a task in Airflow, which costs seconds to start."""

SHARDS_PER_BATCH = 4


def make_request(
    crawls: Iterable[str | Path],
    out: str | Path | None,
    seeds_file: str | Path | None = None,
    withdraw: Iterable[str | Path] = (),
    columns_file: str | Path | None = None,
    min_confidence: float | None = None,
    master: str | Path | None = None,
    refit: bool = False,
) -> Request:
    """Whatever can be found wrong without a store is found here, before anything is written."""
    if min_confidence is not None and not 0 < min_confidence < 1:
        raise RafError(f"Give --min-confidence as a probability between 0 and 1, such as 0.9, not {min_confidence:g}")
    folder = out_folder(out)
    roots = list(dict.fromkeys(map(Root.of, crawls)))
    withdrawn = tuple(dict.fromkeys(Root.of(crawl).shown for crawl in withdraw))
    for root in roots:
        if root.shown in withdrawn:
            raise RafError(f"{root.shown} cannot be linked and withdrawn at once")
        if not root.is_remote:
            _check_local_crawl(root, folder)
    seeds = None if seeds_file is None else tuple(read_seeds(seeds_file))
    columns = None if columns_file is None else read_column_rules(columns_file)
    own = None if master is None else locate_master(master, roots)
    locations = tuple(root.location for root in roots)
    return Request(str(folder), locations, withdrawn, seeds, columns, min_confidence, own, refit)


def _check_local_crawl(root: Root, out: Path) -> None:
    """Output folders are not read as pages, so none may hide a part of the crawl."""
    if not os.path.exists(root.location):  # noqa: PTH110 (Path.exists can raise)
        raise RafError(f"There is no crawl at {root.shown}")
    crawl = Path(root.location).resolve()
    if crawl == out:
        raise RafError(f"{root.shown} is the output folder, so it cannot be a crawl: choose another with --out")
    if (crawl / NOTE_FILE).is_file():
        raise RafError(f"{root.shown} is an output folder of `raf link`, so it cannot be a crawl")
    is_new_inside = out.is_relative_to(crawl) and not is_output_folder(out)
    if is_new_inside and any(file.name not in RESULT_FILES for file in out.glob("[!.]*")):
        raise RafError(f"{out} is a part of the crawl {root.shown}, and would not be read: choose another --out")


def check_withdrawals(collection: Collection, request: Request) -> None:
    known = {crawl.location for crawl in list_crawls(collection)} if request.withdrawn else set()
    if unknown := [location for location in request.withdrawn if location not in known]:
        raise RafError(f"The collection has no crawl {unknown[0]}: `raf crawls` lists those that it has")


def is_worth_reading_again(collection: Collection, location: str) -> bool:
    """Whether the crawl was damaged, and its files have changed since or could not be opened."""
    is_damaged = any(crawl.location == location and crawl.damaged for crawl in list_crawls(collection))
    columns = rules_in_force(collection)
    return is_damaged and would_read(collection, location, name_shops(plan_shards(location, columns=columns)))


def plan(job: Job) -> list[list[int]]:
    """The shards that remain to be read, in batches."""
    check_withdrawals(job.collection, job.request)
    columns = rules_in_force(job.collection, job.request.columns)
    settle_master(job, columns)
    found, files = {}, []
    for crawl in job.request.crawls:
        planned = plan_shards(crawl, exclude=job.out, columns=columns)
        files += (listed := list_files(planned))
        found[Root(crawl).shown] = name_shops(planned, listed)
    save_plan(job.record, name_shop_folders(job, found, files))
    shards = unread_shards(job.record)
    count = min(MAX_BATCHES, -(-len(shards) // SHARDS_PER_BATCH))
    return [shards[first::count] for first in range(count)]
