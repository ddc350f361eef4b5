"""A job's sites in batches: the shards of the steps that read pages."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from raf.page.model import MASTER_SITE
from raf.pipeline.job import Job
from raf.pipeline.master_file import master_size
from raf.pipeline.state import working_state
from raf.store.result import Result
from raf.work import batched_by_size

BATCH_PAGES = 5000
"""A larger site is a batch by itself."""


class Batch(NamedTuple):
    sites: dict[str, int]
    """The pages of each, in order of site."""
    is_master: bool = False

    @property
    def pages(self) -> int:
        return sum(self.sites.values())


def in_batches(sizes: Mapping[str, int]) -> list[Batch]:
    """There is always one."""
    groups = batched_by_size(sizes, BATCH_PAGES)
    return [Batch({site: sizes[site] for site in group}) for group in groups] or [Batch({})]


def site_batches(job: Job) -> list[Batch]:
    """Once the job has chosen its pages. The rows of a master catalogue come last."""
    if not (state := working_state(job)).has("batches"):
        rows = master_size(job)
        state.put("batches", in_batches(job.pages.sites()) + [Batch({MASTER_SITE: rows}, is_master=True)] * (rows > 0))
    return state.get("batches", list[Batch])


def result_batches(result: Result) -> list[Batch]:
    """The sites of a result, also after its job has ended. A master's rows are not among them."""
    return in_batches({site: len(positions) for site, positions in result.site_positions.items()})


def sizes_of(batches: Iterable[Batch]) -> dict[int, int]:
    return {number: batch.pages for number, batch in enumerate(batches)}


def batch_sizes(job: Job) -> dict[int, int]:
    return sizes_of(site_batches(job))


def page_count(job: Job) -> int:
    """With the rows of a master."""
    return sum(batch.pages for batch in site_batches(job))
