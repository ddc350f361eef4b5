"""The stage that turns what the loop found into the job's result."""

from raf.pipeline.job import Job
from raf.pipeline.loop import identify, take_discovery
from raf.pipeline.review import read_corrections
from raf.pipeline.workers import no_garbage_collection
from raf.resolve import linkage


@no_garbage_collection()
def resolve(job: Job) -> None:
    discovery, corrections = take_discovery(job), read_corrections(job)
    result = linkage.resolve(discovery, identify(job, discovery, corrections.not_identifiers), corrections)
    del discovery  # Saving needs the room.
    job.save_linkage(result)
