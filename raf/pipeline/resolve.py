"""The stage that turns what the loop found into the job's result."""

from raf.pipeline.job import Job
from raf.pipeline.loop import take_discovery, witness
from raf.pipeline.review import read_corrections
from raf.pipeline.workers import no_garbage_collection
from raf.resolve import linkage


@no_garbage_collection()
def resolve(job: Job) -> None:
    titles = witness(job).titles
    result = linkage.resolve(take_discovery(job), titles, read_corrections(job))
    del titles  # Saving needs the room.
    job.save_linkage(result)
