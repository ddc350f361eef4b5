"""Steps that work through the shards of a job: on the cores of `raf link`, or as a mapped task in Airflow.

A shard's work reads from the store and writes to it, and may be done again. So any process can take any shard.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from raf.arrays import dealt
from raf.meter import Count, Meter, unmetered
from raf.pipeline.job import Job
from raf.pipeline.state import MissingState, SavedState, working_state

MOST_TASKS = 64
"""Of one step. Each costs Airflow seconds to start."""

ShardWork = Callable[[int], None]


class Step(NamedTuple):
    """Its functions must be a module's, so that it can be sent to a worker."""

    counted: str
    """What a progress bar counts, such as `pages read`."""
    shards: Callable[..., Mapping[int, int]]
    """For a job, the pages of each shard that there is work on."""
    prepare: Callable[..., ShardWork]
    """For a job, the function that does a shard. It holds what all shards need."""
    arguments: tuple[int, ...] = ()
    """Follow the job in both."""
    state: Callable[[Job], SavedState] = working_state

    @property
    def name(self) -> str:
        return " ".join([self.counted, *map(str, self.arguments)])


class _Plan(Struct, frozen=True):
    name: str
    counted: str
    sizes: dict[int, int]


def run_step(job: Job, step: Step, meter: Meter = unmetered) -> None:
    """All shards on the job's workers, the largest first."""
    sizes = announce(job, step)
    done, total = 0, sum(sizes.values())
    meter(step.counted, done, total)
    is_spread = min(job.workers, job.tasks_for(total), len(sizes)) > 1
    for shard in job.map(partial(_on_worker, step), sizes) if is_spread else _run(job, step, sizes):
        meter(step.counted, done := done + sizes[shard], total)


def share_out(job: Job, step: Step) -> list[list[int]]:
    """The shards in tasks of about equal size, each for `run_shards`. There is always one task."""
    sizes = announce(job, step)
    count = max(1, min(MOST_TASKS, len(sizes), job.tasks_for(sum(sizes.values()))))
    shards, tasks = np.fromiter(sizes, np.int64), dealt(np.fromiter(sizes.values(), np.int64), count)
    return [shards[tasks == task].tolist() for task in range(count)]


def run_shards(job: Job, step: Step, shards: Iterable[int]) -> None:
    """In this process. Those that an earlier try has finished are left alone."""
    state = step.state(job)
    list(_run(job, step, [shard for shard in shards if not state.has(_mark(step.name, shard))]))


def step_count(state: SavedState) -> Count | None:
    """How far the step that began last has come, in whatever processes. None once it is over."""
    try:
        plan = state.get("step", _Plan)
    except MissingState:
        return None
    sizes = {_mark(plan.name, shard): size for shard, size in plan.sizes.items()}
    done, total = sum(sizes[mark] for mark in state.present(sizes)), sum(sizes.values())
    return Count(plan.counted, done, total) if done < total else None


def announce(job: Job, step: Step) -> dict[int, int]:
    """Let `step_count` know that the step has begun. Gives the pages of its shards, the largest first."""
    sizes = dict(sorted(step.shards(job, *step.arguments).items(), key=lambda item: -item[1]))
    step.state(job).put("step", _Plan(step.name, step.counted, sizes))
    return sizes


def _run(job: Job, step: Step, shards: Iterable[int]) -> Iterator[int]:
    work = None
    for shard in shards:
        work = work or step.prepare(job, *step.arguments)
        yield _finish(job, step, work, shard)


def _on_worker(step: Step, job: Job, shard: int) -> int:
    return _finish(job, step, _prepared(step, job), shard)


@lru_cache(maxsize=1)
def _prepared(step: Step, job: Job) -> ShardWork:
    return step.prepare(job, *step.arguments)


def _finish(job: Job, step: Step, work: ShardWork, shard: int) -> int:
    work(shard)
    step.state(job).put(_mark(step.name, shard), True)
    return shard


def _mark(step: str, shard: int) -> str:
    return f"done/{step}/{shard}"
