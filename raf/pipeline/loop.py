"""The stages of the loop. Each loads what it needs from the job, computes, and saves, so any process can run it."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from raf.discover import iteration as iterations
from raf.discover import loop
from raf.discover import search as searching
from raf.discover.agreement import PageAgreement
from raf.discover.extractors import Extractor, SharedCodes, latest
from raf.discover.filtering import FilterResult
from raf.discover.filtering import filter_extractors as judge
from raf.discover.iteration import SourceOutline
from raf.discover.loop import Discovery
from raf.discover.report import IterationReport
from raf.discover.search import Frontier, SearchResult
from raf.discover.sightings import Sightings
from raf.discover.survey import CodeIndex, SurveyedSource, survey
from raf.offers.titles.codes import cell_codes
from raf.page.sources import group_sources
from raf.pipeline.job import Job
from raf.pipeline.memory import Memory
from raf.pipeline.workers import no_garbage_collection

BATCH_PAGES = 20_000
MOST_BATCHES = 32
"""A batch is worth a task of its own from this many pages on. Airflow maps one task over each."""


@no_garbage_collection()
def seed(job: Job) -> None:
    """Group the pages into sources, survey them, and choose the first identifiers."""
    memory = Memory.of(job)
    if memory.has("frontier/1"):
        return
    sources = survey(
        [source for site in sorted(job.pages.sites()) for source in group_sources(job.pages.summaries(site))]
    )
    index, frontier = loop.seed(sources, job.seeds)
    batches = _batches(sources)
    for batch, numbers in enumerate(batches):
        memory.put(f"sources/{batch}", {number: sources[number] for number in numbers})
    memory.put("batches", batches)
    memory.put("outlines", [SourceOutline(source.site, source.is_head) for source in sources])
    memory.put("index", index)
    memory.put("frontier/1", frontier)


def search(job: Job, iteration: int) -> list[int]:
    """The batches that hold a source to extract from."""
    memory = Memory.of(job)
    memory.put(f"started/{iteration}", time.time())
    found = _found(memory, iteration)
    return [
        batch for batch, numbers in enumerate(_stored_batches(memory)) if not found.columns.keys().isdisjoint(numbers)
    ]


def extract(job: Job, iteration: int, batch: int) -> None:
    memory = Memory.of(job)
    if memory.has(f"extractors/{iteration}/{batch}"):
        return
    found, index = memory.get(f"found/{iteration}", SearchResult), memory.get("index", CodeIndex)
    shared = memory.derive("shared", lambda: SharedCodes.of(index))
    memory.put(f"extractors/{iteration}/{batch}", loop.extract_sources(_sheets(memory, batch), found, index, shared))


@no_garbage_collection()
def filter_extractors(job: Job, iteration: int) -> None:
    memory = Memory.of(job)
    if not memory.has(f"verdict/{iteration}"):
        verdict = judge(_extractors(memory, iteration), _sightings(memory, iteration), witness(job))
        memory.put(f"verdict/{iteration}", verdict)


def iterate(job: Job, iteration: int) -> IterationReport:
    """Record the iteration. It is the last if what it found leads the search nowhere new."""
    memory = Memory.of(job)
    before, verdict = memory.get(f"frontier/{iteration}", Frontier), memory.get(f"verdict/{iteration}", FilterResult)
    frontier = iterations.advance(before, memory.get(f"found/{iteration}", SearchResult), verdict, iteration)
    memory.put(f"frontier/{iteration + 1}", frontier)
    extractors, sightings = _extractors(memory, iteration), _sightings(memory, iteration)
    counts = iterations.count(
        memory.get("outlines", list[SourceOutline]), frontier.reached, extractors, sightings, verdict
    )
    report = IterationReport(
        iteration,
        *counts,
        new_identifiers=len(frontier.known) - len(before.known),
        is_last=not _found(memory, iteration + 1).columns,
        seconds=round(time.time() - memory.get(f"started/{iteration}", float), 2),
    )
    job.save_iteration(report)
    memory.release(f"sightings/{iteration}", f"frontier/{iteration}", f"verdict/{iteration - 1}")
    return report


def take_discovery(job: Job) -> Discovery:
    """What the finished loop found, without the sources' columns. All else that the loop held in memory is freed."""
    memory, last = Memory.of(job), job.iterations()[-1].number
    reached = memory.get(f"frontier/{last + 1}", Frontier).reached
    sources = [replace(source, columns=[]) for source in _all_sheets(memory)]
    discovery = Discovery(sources, _extractors(memory, last), memory.get(f"verdict/{last}", FilterResult), reached)
    release(job)
    return discovery


def release(job: Job) -> None:
    """Free what the loop holds in this process. What it saved stays in the store."""
    Memory.of(job).release_all()
    cell_codes.cache_clear()


def witness(job: Job) -> PageAgreement:
    memory = Memory.of(job)
    return memory.derive("witness", lambda: PageAgreement(_all_sheets(memory)))


def _found(memory: Memory, iteration: int) -> SearchResult:
    """The iteration before has searched already, to learn whether it was the last."""
    if not memory.has(name := f"found/{iteration}"):
        frontier = memory.get(f"frontier/{iteration}", Frontier)
        memory.put(name, searching.search(memory.get("index", CodeIndex), frontier, iteration))
    return memory.get(name, SearchResult)


def _sightings(memory: Memory, iteration: int) -> Sightings:
    return memory.derive(f"sightings/{iteration}", lambda: Sightings(_extractors(memory, iteration)))


def _batches(sources: Sequence[SurveyedSource]) -> list[list[int]]:
    pages = sum(len(source.readings) for source in sources)
    size = max(BATCH_PAGES, pages // MOST_BATCHES + 1)
    batches: dict[int, list[int]] = {}
    for number, source in enumerate(sources):
        batches.setdefault(source.first_page // size, []).append(number)
    return list(batches.values())


def _stored_batches(memory: Memory) -> list[list[int]]:
    return memory.get("batches", list[list[int]])


def _sheets(memory: Memory, batch: int) -> dict[int, SurveyedSource]:
    return memory.get(f"sources/{batch}", dict[int, SurveyedSource])


def _all_sheets(memory: Memory) -> list[SurveyedSource]:
    return [source for batch in range(len(_stored_batches(memory))) for source in _sheets(memory, batch).values()]


def _extractors(memory: Memory, iteration: int) -> list[Extractor]:
    """Those of all iterations up to this one."""
    names = (name for number in range(1, iteration + 1) for name in memory.names(f"extractors/{number}/"))
    return latest(memory.get(name, list[Extractor]) for name in names)
