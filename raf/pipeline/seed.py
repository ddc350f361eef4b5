"""The seed stage: decide whether to refit, learn the lexicon, survey the pages, and choose the first identifiers."""

from collections.abc import Iterator
from math import ceil

from raf.discover.loop import Loop
from raf.discover.survey import lexicon_of
from raf.keys import key_of
from raf.offers.titles.lexicon import Lexicon
from raf.page.sources import Source, group_sources
from raf.page.summary import Summary
from raf.pipeline.batches import batch_sizes, site_batches
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState, forget_older, learnt_before
from raf.pipeline.master_file import master_summaries
from raf.pipeline.refit import decide, refits
from raf.pipeline.state import working_state
from raf.pipeline.steps import ShardWork, Step

LEXICON_PAGES = 100_000
"""A larger collection teaches the lexicon with a sample of about this size."""

PAGES_A_SITE = 50
"""A site in that sample has at least so many there, which tell its own words from those of its products."""


def learn_lexicon(job: Job) -> None:
    """A job that does not refit takes over the last one's, with the rules for identifiers."""
    if (learnt := LearntState(job)).has("lexicon"):
        return
    forget_older(job)
    decide(job)
    if refits(job):
        learnt.put("lexicon", lexicon_of([source for site in _sample(job) for source in group_sources(site)]))
    else:
        learnt.take_over(learnt_before(job), "rules", "sites", "lexicon")


def batches_to_refit(job: Job) -> dict[int, int]:
    return batch_sizes(job) if refits(job) else {}


def seed(job: Job) -> None:
    if refits(job):
        Loop(working_state(job)).seed(len(site_batches(job)), job.seeds)


def _sample(job: Job) -> Iterator[list[Summary]]:
    """Some pages of some sites. Every page has the same chance."""
    sizes, master = job.pages.sites(), master_summaries(job)
    if (share := LEXICON_PAGES / max(1, sum(sizes.values()) + len(master))) >= 1:
        yield from job.pages.summaries_by_site(sizes)
    else:
        for site, size in sizes.items():
            wanted = max(share * size, min(size, PAGES_A_SITE))
            if key_of(site) % 2**32 < 2**32 * share * size / wanted:
                chunks = job.pages.chunks(site)
                keys = sorted((key for chunk in chunks for key in chunk.keys), key=key_of)[: ceil(wanted)]
                yield job.pages.find_summaries(chunks, set(keys))
    if master:
        yield master[:: ceil(1 / share)]


def _prepare_survey(job: Job) -> ShardWork:
    loop, batches, lexicon = Loop(working_state(job)), site_batches(job), LearntState(job).get("lexicon", Lexicon)

    def survey(number: int) -> None:
        batch = batches[number]
        sites = [master_summaries(job)] if batch.is_master else job.pages.summaries_by_site(batch.sites)
        sources: list[Source] = [source for summaries in sites for source in group_sources(summaries)]
        loop.survey(number, sources, lexicon)

    return survey


SURVEY = Step("pages surveyed", batches_to_refit, _prepare_survey)
