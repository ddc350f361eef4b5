"""The loop as stages of a job. Its state is in the store, so any process can run any of them."""

from collections.abc import Callable

from raf.discover.identified import IdentifiedPage
from raf.discover.identify import identify_and_learn
from raf.discover.loop import Discovery, Loop
from raf.discover.report import IterationReport
from raf.page.sources import group_sources
from raf.pipeline.job import Job
from raf.pipeline.learnt import save_lexicon, save_rules
from raf.pipeline.loop_state import SavedLoopState
from raf.pipeline.master_file import master_sources
from raf.pipeline.workers import no_garbage_collection


@no_garbage_collection()
def seed(job: Job) -> None:
    """Group the pages into sources, learn the lexicon, and choose the first identifiers."""
    loop = _loop(job)
    if not loop.is_seeded:
        sources = [source for summaries in job.pages.summaries_by_site() for source in group_sources(summaries)]
        loop.seed(sources + master_sources(job), job.seeds)
    save_lexicon(job, loop.lexicon())


@no_garbage_collection()
def run(job: Job, progress: Callable[[int, str], None]) -> None:
    """All iterations in this process. A DAG runs the next four functions instead."""
    _loop(job).run(progress)


def search(job: Job, iteration: int) -> list[int]:
    return _loop(job).search(iteration)


def extract(job: Job, iteration: int, batch: int) -> None:
    _loop(job).extract(iteration, batch)


@no_garbage_collection()
def filter_extractors(job: Job, iteration: int) -> None:
    _loop(job).filter(iteration)


def iterate(job: Job, iteration: int) -> IterationReport:
    return _loop(job).iterate(iteration)


def take_discovery(job: Job) -> Discovery:
    """What the finished loop found. All else that it held in memory is freed."""
    return _loop(job).finish()


def identify(job: Job, discovery: Discovery, not_identifiers: frozenset[str]) -> list[IdentifiedPage]:
    """The pages of `identify_pages`. The rules that identified them are saved with the job's result."""
    pages, rules = identify_and_learn(discovery, not_identifiers)
    save_rules(job, rules)
    return pages


def release(job: Job) -> None:
    """Free what the loop holds in this process. What it saved stays in the store."""
    _loop(job).release()


def _loop(job: Job) -> Loop:
    return Loop(SavedLoopState.of(job), on_iteration=job.save_iteration)
