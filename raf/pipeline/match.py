"""The match stage: find each offer's candidates, and score them."""

from functools import partial
from itertools import chain

from raf.match.model import MatchModel, default_model
from raf.meter import Meter, unmetered
from raf.pipeline.job import Job
from raf.pipeline.learnt import save_matcher
from raf.pipeline.loop import identify, take_discovery
from raf.pipeline.loop_state import SavedLoopState
from raf.pipeline.master_file import master_offers
from raf.pipeline.offers import offers_of_sites
from raf.pipeline.review import read_corrections
from raf.pipeline.workers import forked_map, no_garbage_collection
from raf.resolve import matched
from raf.resolve.matched import Matched
from raf.resolve.result import Corrections
from raf.work import Work

_MATCHED, _CORRECTIONS = "matched", "corrections"


@no_garbage_collection()
def match(job: Job, model: MatchModel | None = None, meter: Meter = unmetered) -> None:
    meter("identifying the pages", 0, 0)
    discovery, corrections = take_discovery(job), read_corrections(job)
    pages = identify(job, discovery, corrections.not_identifiers)
    offers = chain(offers_of_sites(job, job.pages.sites()), master_offers(job))
    work = Work(meter, partial(forked_map, job.workers_for(len(pages))))
    result, scoring = matched.match(discovery, pages, offers, model or default_model(), corrections, work=work)
    meter("saving the scores", 0, 0)
    save_matcher(job, scoring)
    state = SavedLoopState.of(job)
    state.put(_CORRECTIONS, corrections)
    state.put(_MATCHED, result)


def take_matched(job: Job) -> tuple[Matched, Corrections]:
    """With the decisions that it knew of. One that was made since then waits for the next job."""
    state = SavedLoopState.of(job)
    taken = state.get(_MATCHED, Matched), state.get(_CORRECTIONS, Corrections)
    state.release(_MATCHED)
    return taken
