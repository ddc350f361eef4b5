"""A job's stages as a row of steps."""

from typing import Literal, NamedTuple

from raf.meter import Count
from raf.store.model import IngestCounts, JobStatus

STEPS = ("plan", "ingest", "offers", "seed", "loop", "match", "resolve", "catalog", "export")
LOOP_STAGES = ("search", "extract", "filter", "iterate")


class Step(NamedTuple):
    name: str
    state: Literal["done", "current", "failed", "ahead"]
    detail: str = ""


def job_steps(
    status: JobStatus, reading: IngestCounts, iterations: int, has_loop_ended: bool, count: Count | None = None
) -> list[Step]:
    if status.state == "finished":
        return [Step(name, "done") for name in STEPS]
    name, detail = status.stage, ""
    if name in LOOP_STAGES:
        name, detail = "loop", "" if has_loop_ended else f"iteration {iterations + 1}, {status.stage}"
    elif name == "ingest":
        detail = f"{reading.shards_done:,} of {reading.shards:,} shards"
    if count:
        detail = ", ".join(filter(None, [detail, f"{count.done:,} of {count.total:,} {count.step}"]))
    if name not in STEPS:
        return [Step(name, "ahead") for name in STEPS]
    place = STEPS.index(name)
    current = Step(name, "failed" if status.state == "failed" else "current", detail)
    return [*(Step(n, "done") for n in STEPS[:place]), current, *(Step(n, "ahead") for n in STEPS[place + 1 :])]
