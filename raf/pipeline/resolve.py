"""The stage that turns what the loop found into the job's result."""

from raf.pipeline.job import Job
from raf.pipeline.loop import discovery, witness
from raf.pipeline.memory import Memory
from raf.pipeline.review import read_corrections
from raf.pipeline.workers import no_garbage_collection
from raf.resolve import linkage


@no_garbage_collection()
def resolve(job: Job) -> None:
    found, titles = discovery(job), witness(job).titles
    Memory.of(job).release_all()
    result = linkage.resolve(found, titles, read_corrections(job))
    del found, titles  # They take more memory than the result, and saving needs room.
    job.save_linkage(result)
