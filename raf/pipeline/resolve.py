"""The resolve stage: group each partition's scored pairs, and save the links of all partitions as the job's result."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np
import pyarrow

from raf.arrow import decoded, encoded, texts
from raf.catalog.master import SuspectedDuplicate
from raf.page.model import MASTER_SITE
from raf.pipeline.batches import site_batches
from raf.pipeline.identify import reports
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState
from raf.pipeline.master import record_master
from raf.pipeline.master_file import load_master
from raf.pipeline.partitions import partition_before, partition_sizes
from raf.pipeline.refit import corrections_of, min_confidence, refits
from raf.pipeline.state import catalog_state, export_state, working_state
from raf.pipeline.steps import ShardWork, Step
from raf.resolve.lookup import OfferGroups
from raf.resolve.partition import Partition
from raf.resolve.regroup import regroup
from raf.resolve.result import BriefLink, Linkage, PageLink
from raf.resolve.source_graph import SourceGraph
from raf.state import State


def _group(job: Job, number: int) -> None:
    state, learnt = working_state(job), LearntState(job).partition(number)
    before = partition_before(job, number)
    if before and not state.has(f"touched/{number}"):
        learnt.take_over(before, "groups", "links", "duplicates")
        return
    partition, touched = learnt.get("partition", Partition), state.get(f"touched/{number}", np.ndarray)
    groups = before.get("groups", OfferGroups) if before else None
    found = regroup(partition, number, touched, groups, corrections_of(job), min_confidence(job))
    links = pyarrow.table(
        {
            "site": texts(link.ref.site for link in found.links.values()),
            "key": texts(link.ref.key for link in found.links.values()),
            "partition": np.full(len(found.links), number, np.int32),
            "page": np.fromiter(found.links, np.int32),
            "link": encoded(found.links.values()),
        }
    )
    if before:
        old, outdated = before.table("links"), np.concatenate([links["page"].to_numpy(), partition.removed_pages])
        links = pyarrow.concat_tables([old.filter(~np.isin(old["page"].to_numpy(), outdated)), links])
    learnt.put("groups", found.groups)
    learnt.put("duplicates", found.duplicates)
    learnt.put("links", links)


def _prepare(job: Job) -> ShardWork:
    return partial(_group, job)


GROUP = Step("pages grouped", partition_sizes, _prepare)


def save_linkage(job: Job) -> None:
    for made_from_result in (catalog_state(job), export_state(job)):  # An earlier try may have got that far.
        made_from_result.clear()
    links, rows = _in_order(job)
    products, models = job.save_linkage(_with_reports(job, links))
    if site_batches(job)[-1].is_master and (master := load_master(job)):
        partitions = map(LearntState(job).partition, partition_sizes(job))
        duplicates = chain.from_iterable(own.get("duplicates", list[SuspectedDuplicate]) for own in partitions)
        record_master(job, master, rows, (products, models), sorted(duplicates, key=lambda own: (own.id, own.other_id)))


class _Links(Iterable[PageLink]):
    """They wait in a job's state, a block at a time, and can be gone through again and again."""

    def __init__(self, state: State) -> None:
        self._state, self._blocks = state, 0

    def add(self, block: pyarrow.Table) -> None:
        self._state.put(f"links/{self._blocks}", block.select(["link"]))
        self._blocks += 1

    def __iter__(self) -> Iterator[PageLink]:
        for block in range(self._blocks):
            yield from decoded(self._state.table(f"links/{block}")["link"], BriefLink)


def _in_order(job: Job) -> tuple[_Links, list[PageLink]]:
    """The links of the shops' pages and of the master's rows, by ref. Each partition is told where its pages stand.

    A row of the master has the complement (`~`) of its place among the rows.
    """
    state, sizes = working_state(job), list(partition_sizes(job).values())
    partitions = [LearntState(job).partition(number) for number in range(len(sizes))]
    links, rows = _Links(state), list[PageLink]()
    starts, has_master = np.cumsum([0, *sizes]), site_batches(job)[-1].is_master
    positions, count = np.zeros(starts[-1], np.int32), 0
    for block in state.ordered((partition.table("links") for partition in partitions), "site", "key"):
        places = starts[block["partition"].to_numpy()] + block["page"].to_numpy()
        is_row = (block["site"].to_numpy() == MASTER_SITE) & has_master
        positions[places[is_row]] = ~np.arange(len(rows), len(rows) + is_row.sum())
        positions[places[~is_row]] = np.arange(count, count := count + int((~is_row).sum()))
        rows += decoded(block.filter(is_row)["link"], PageLink)
        links.add(block.filter(~is_row))
    for partition, own in zip(partitions, np.split(positions, starts[1:-1]), strict=True):
        partition.put("positions", own)
    return links, rows


def _with_reports(job: Job, links: _Links) -> Linkage:
    if not refits(job):
        before = job.collection.result()
        return Linkage(links, before.sources(), before.extractors(), before.similarities())
    state, (sources, extractors), partitions = working_state(job), reports(job), partition_sizes(job)
    graphs = (state.get(f"source graph/{partition}", SourceGraph) for partition in partitions)
    graph = next(graphs) if len(partitions) == 1 else SourceGraph.join([source.key for source in sources], graphs)
    return Linkage(links, graph.with_communities(sources), extractors, graph.similarities)
