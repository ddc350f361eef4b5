"""The resolve stage: group the scored pairs into the job's result."""

from raf.pipeline.job import Job
from raf.pipeline.learnt import save_groups
from raf.pipeline.master import named_duplicates, record_master
from raf.pipeline.master_file import load_master
from raf.pipeline.match import take_matched
from raf.pipeline.workers import no_garbage_collection
from raf.resolve import linkage
from raf.resolve.lookup import OfferGroups
from raf.resolve.master import find_duplicates, split_off_master, without_pairs_of
from raf.store.jobs import finished_requests


@no_garbage_collection()
def resolve(job: Job) -> None:
    (matched, corrections), cut_off = take_matched(job), min_confidence(job)
    master = load_master(job)
    duplicates = find_duplicates(matched, cut_off) if master else []
    repeats = [duplicate.second for duplicate in duplicates if duplicate.is_repeat]
    matched = without_pairs_of(matched, repeats)
    resolved = linkage.resolve(matched, corrections, cut_off)
    save_groups(job, OfferGroups.of(matched, resolved.pages, repeats, cut_off))
    of_shops, rows = split_off_master(resolved, matched) if master else (resolved, [])
    job.save_linkage(of_shops)
    if master:
        record_master(job, master, of_shops, rows, named_duplicates(matched, duplicates))


def min_confidence(job: Job) -> float:
    """The cut-off that this job was given, or else that the collection was last given."""
    given = (request.min_confidence for request in (job.request, *finished_requests(job.collection)))
    return next((cut_off for cut_off in given if cut_off is not None), linkage.MIN_CONFIDENCE)
