"""The iterations of a job's loop. Its state is in the store, so any process can run any step."""

from functools import partial

from raf.discover.loop import Loop
from raf.discover.report import IterationReport
from raf.pipeline.batches import batch_sizes
from raf.pipeline.job import Job
from raf.pipeline.state import working_state
from raf.pipeline.steps import ShardWork, Step


def extraction(iteration: int) -> Step:
    """Its shards are the batches in which the iteration's search finds something."""
    return Step("pages extracted", _search, _prepare_extraction, (iteration,))


def filter_extractors(job: Job, iteration: int) -> None:
    Loop(working_state(job)).filter(iteration)


def iterate(job: Job, iteration: int) -> IterationReport:
    job.save_iteration(report := Loop(working_state(job)).iterate(iteration))
    return report


def _search(job: Job, iteration: int) -> dict[int, int]:
    sizes = batch_sizes(job)
    return {batch: sizes[batch] for batch in Loop(working_state(job)).search(iteration)}


def _prepare_extraction(job: Job, iteration: int) -> ShardWork:
    return partial(Loop(working_state(job)).extract, iteration)
