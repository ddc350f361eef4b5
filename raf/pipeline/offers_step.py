"""The offers stage as a step: for each batch its offers, their histories, and what has changed since the last job."""

from raf.pipeline.batches import batch_sizes, site_batches
from raf.pipeline.changes import ChangeFinder
from raf.pipeline.job import Job
from raf.pipeline.offers import follow_sites
from raf.pipeline.refit import begin, usable_fit
from raf.pipeline.steps import ShardWork, Step


def _batches(job: Job) -> dict[int, int]:
    begin(job)
    return batch_sizes(job)


def _prepare(job: Job) -> ShardWork:
    batches, changes = site_batches(job), ChangeFinder(job) if usable_fit(job) else None

    def read(batch: int) -> None:
        if not batches[batch].is_master:
            follow_sites(job, batches[batch].sites)
        if changes:
            changes.find(batch, batches[batch])

    return read


OFFERS = Step("pages read", _batches, _prepare)
