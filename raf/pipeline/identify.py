"""After the loop: the rules that it has found, and each page's identifiers by those rules."""

from collections.abc import Iterator
from typing import NamedTuple

from raf.discover.identify import Identification, IdentifierRules, KnownSite, learn_rules
from raf.discover.loop import Loop
from raf.discover.report import ExtractorReport, SourceReport
from raf.partitions import cutting
from raf.partitions.clues import decided_ties
from raf.pipeline.batches import batch_sizes, page_count, site_batches
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState, learnt_before
from raf.pipeline.master_file import master_offers
from raf.pipeline.offers import offers_of_sites
from raf.pipeline.page_shards import OfferedPage, save_shard, with_offers
from raf.pipeline.refit import corrections_of, refits
from raf.pipeline.seed import batches_to_refit
from raf.pipeline.state import working_state
from raf.pipeline.steps import ShardWork, Step


class _Reports(NamedTuple):
    sources: list[SourceReport]
    extractors: list[ExtractorReport]


def settle_rules(job: Job) -> None:
    if refits(job):
        LearntState(job).put("rules", learn_rules(Loop(working_state(job)), corrections_of(job).not_identifiers))


def is_divided(job: Job) -> bool:
    """Whether the collection has more than one partition."""
    if refits(job):
        return page_count(job) > cutting.PARTITION_PAGES
    return learnt_before(job).has("directory")


def known_sites(job: Job) -> dict[str, KnownSite]:
    batches = (working_state(job).get(f"sites/{batch}", dict[str, KnownSite]) for batch in batch_sizes(job))
    return {site: known for batch in batches for site, known in batch.items()}


def reports(job: Job) -> tuple[list[SourceReport], list[ExtractorReport]]:
    batches = [working_state(job).get(f"reports/{batch}", _Reports) for batch in batch_sizes(job)]
    return [own for batch in batches for own in batch.sources], [own for batch in batches for own in batch.extractors]


def _prepare(job: Job) -> ShardWork:
    state, batches = working_state(job), site_batches(job)
    decided = decided_ties(corrections_of(job)) if is_divided(job) else None
    identification = Identification(Loop(state), LearntState(job).get("rules", IdentifierRules))

    def offered_pages(number: int) -> Iterator[OfferedPage]:
        batch, (identified, findings) = batches[number], identification.identify(number)
        state.put(f"sites/{number}", findings.sites)
        state.put(f"reports/{number}", _Reports(findings.sources, findings.extractors))
        return with_offers(identified, master_offers(job) if batch.is_master else offers_of_sites(job, batch.sites))

    return lambda number: save_shard(state, number, offered_pages(number), decided)


IDENTIFY = Step("pages identified", batches_to_refit, _prepare)
