"""After the loop: the rules that it has found, and each page's identifiers by those rules."""

from raf.discover.identify import Findings, Identification, IdentifierRules, learn_rules
from raf.discover.loop import Loop
from raf.partitions import cutting
from raf.partitions.clues import decided_ties
from raf.pipeline.batches import batch_sizes, site_batches
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState, learnt_before
from raf.pipeline.master_file import master_offers
from raf.pipeline.offers import offers_of_sites
from raf.pipeline.page_shards import save_clues, save_shard, with_offers
from raf.pipeline.refit import corrections_of, refits
from raf.pipeline.seed import batches_to_refit
from raf.pipeline.state import working_state
from raf.pipeline.steps import ShardWork, Step


def settle_rules(job: Job) -> None:
    if refits(job):
        LearntState(job).put("rules", learn_rules(Loop(working_state(job)), corrections_of(job).not_identifiers))


def is_divided(job: Job) -> bool:
    """Whether the collection has more than one partition."""
    if refits(job):
        return sum(batch_sizes(job).values()) > cutting.PARTITION_PAGES
    return learnt_before(job).has("directory")


def all_findings(job: Job) -> Findings:
    state = working_state(job)
    return Findings.join(state.get(f"findings/{batch}", Findings) for batch in batch_sizes(job))


def _prepare(job: Job) -> ShardWork:
    state, batches, decided, needs_clues = (
        working_state(job),
        site_batches(job),
        decided_ties(corrections_of(job)),
        is_divided(job),
    )
    identification = Identification(Loop(state), LearntState(job).get("rules", IdentifierRules))

    def identify(number: int) -> None:
        batch, (identified, findings) = batches[number], identification.identify(number)
        pages = with_offers(identified, master_offers(job) if batch.is_master else offers_of_sites(job, batch.sites))
        state.put(f"findings/{number}", findings)
        save_shard(state, number, pages)
        if needs_clues:
            save_clues(state, number, pages, decided)

    return identify


IDENTIFY = Step("pages identified", batches_to_refit, _prepare)
