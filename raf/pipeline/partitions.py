"""The search of the whole collection, which deals the identified pages into partitions: see `raf.partitions`."""

from collections.abc import Iterator
from itertools import accumulate, chain, pairwise

import numpy as np
import pyarrow

from raf.arrays import Indexes
from raf.arrow import split_by
from raf.partitions.clusters import Edges
from raf.partitions.cutting import cut, extend
from raf.partitions.index import NO_DIRECTORY, Directory, TermIndex, count_terms
from raf.pipeline.batches import batch_sizes
from raf.pipeline.changes import removed_keys
from raf.pipeline.identify import is_divided, known_sites
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState, learnt_before
from raf.pipeline.refit import refits
from raf.pipeline.state import working_state
from raf.pipeline.steps import ShardWork, Step
from raf.terms import Terms


def build_index(job: Job) -> None:
    state, earlier = working_state(job), _earlier_directory(job).terms
    sizes = [len(state.table(f"digests/{batch}")) for batch in batch_sizes(job)]
    state.put("first pages", list(accumulate(sizes, initial=earlier.size)))

    def batches() -> Iterator[Terms]:
        return (state.get(f"terms/{batch}", Terms) for batch in range(len(sizes)))

    if is_divided(job):
        state.put("term index", earlier.plus(batches(), state.summed(map(count_terms, batches())), sum(sizes)))


def deal_partitions(job: Job) -> None:
    """Saves the pages that each partition must score, and the keys of those that the partitions must drop."""
    state, learnt, firsts = working_state(job), LearntState(job), _first_pages(job)
    partitions = _partition(job) if is_divided(job) else np.zeros(firsts[-1], np.int32)

    def shards() -> Iterator[pyarrow.Table]:
        for batch, (start, end) in enumerate(pairwise(firsts)):
            pages = state.table(f"pages/{batch}")["page"]
            yield pyarrow.table({"partition": partitions[start:end], "number": np.arange(start, end), "page": pages})

    if not len(partitions):
        state.put("partition/0", next(shards()))
    for partition, table in split_by(state.ordered(shards(), "partition", "number"), "partition"):
        state.put(f"partition/{partition}", table)
    if refits(job):
        learnt.put("sites", known_sites(job))
    state.put("removed", removed := np.zeros(0, np.int64) if refits(job) else removed_keys(job))
    learnt.put("digests", _digests(job, removed))
    sizes = np.bincount(partitions, minlength=1)
    if not (refits(job) or is_divided(job)):
        sizes += learnt_before(job).get("partitions", list[int])
    learnt.put("partitions", sizes.tolist())


def partition_sizes(job: Job) -> dict[int, int]:
    return dict(enumerate(LearntState(job).get("partitions", list[int])))


def partition_before(job: Job, number: int) -> LearntState | None:
    """What the last job has kept of it. None in a refit, and for a partition that an update has opened."""
    before = None if refits(job) else learnt_before(job).partition(number)
    return before if before and before.has("partition") else None


def _earlier_directory(job: Job) -> Directory:
    return learnt_before(job).get("directory", Directory) if is_divided(job) and not refits(job) else NO_DIRECTORY


def _first_pages(job: Job) -> list[int]:
    """The number in the index of the first page of each batch's shard, and at last the number of all pages."""
    return working_state(job).get("first pages", list[int])


def _shards_to_search(job: Job) -> dict[int, int]:
    sizes = np.diff(_first_pages(job)).tolist() if is_divided(job) else []
    return {batch: size for batch, size in enumerate(sizes) if size}


def _prepare_search(job: Job) -> ShardWork:
    state, firsts = working_state(job), _first_pages(job)
    index = state.get("term index", TermIndex)
    return lambda batch: state.put(f"edges/{batch}", index.nearest(state.get(f"terms/{batch}", Terms), firsts[batch]))


SEARCH = Step("pages searched for", _shards_to_search, _prepare_search)


def _partition(job: Job) -> Indexes:
    state, firsts = working_state(job), _first_pages(job)
    earlier, searched = _earlier_directory(job), _shards_to_search(job)

    def numbered_ties(batch: int) -> pyarrow.Table:
        ties = state.table(f"ties/{batch}")
        return ties.set_column(1, "page", [ties["page"].to_numpy() + firsts[batch]])

    ties, tied = earlier.ties.joined_by(state.ordered(map(numbered_ties, batch_sizes(job)), "key", "page"))

    def edges() -> Iterator[Edges]:
        return chain(tied.in_blocks(), (state.get(f"edges/{batch}", Edges) for batch in searched))

    if refits(job):
        partitions = cut(edges, np.concatenate([state.get(f"page sources/{batch}", np.ndarray) for batch in searched]))
    else:
        partitions = extend(edges, earlier.partitions, new=firsts[-1] - firsts[0])
    LearntState(job).put("directory", Directory(state.get("term index", TermIndex), ties, partitions))
    return partitions


def _digests(job: Job, removed: Indexes) -> pyarrow.Table:
    """Of all pages, in order of key, by which the next job knows those that have changed."""
    state = working_state(job)
    tables = [state.table(f"digests/{batch}") for batch in batch_sizes(job)]
    if not refits(job):
        earlier = learnt_before(job).table("digests")
        tables.append(earlier.filter(~np.isin(earlier["key"].to_numpy(), removed)))
    return pyarrow.concat_tables(tables).sort_by("key")
