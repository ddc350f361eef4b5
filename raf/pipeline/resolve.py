"""The resolve stage: group the scored pairs into the job's result."""

from raf.pipeline.job import Job
from raf.pipeline.match import take_matched
from raf.pipeline.workers import no_garbage_collection
from raf.resolve import linkage
from raf.store.jobs import finished_requests


@no_garbage_collection()
def resolve(job: Job) -> None:
    job.save_linkage(linkage.resolve(*take_matched(job), min_confidence(job)))


def min_confidence(job: Job) -> float:
    """The cut-off that this job was given, or else that the collection was last given."""
    given = (request.min_confidence for request in (job.request, *finished_requests(job.collection)))
    return next((cut_off for cut_off in given if cut_off is not None), linkage.MIN_CONFIDENCE)
