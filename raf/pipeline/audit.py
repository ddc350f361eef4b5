"""A collection's audit. Only its sample is kept: the answers are decisions like any other."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from raf.errors import RafError
from raf.pipeline.job import Job
from raf.pipeline.refit import min_confidence
from raf.review.audit import LARGEST_SIZE, Audit, draw_audit
from raf.review.decisions import Decision, answers
from raf.review.estimates import Findings, estimate
from raf.store.blobs import Blobs
from raf.store.collection import Collection
from raf.store.columns import decode
from raf.store.tables import collection_blobs
from raf.tabular.write import write_csv

SAMPLE_COLUMNS = (
    *("verdict", "title", "other_title", "url", "other_url"),
    *("page", "other_page", "site", "other_site"),
)

_BLOB = "review/audit"


class SavedAudit(Struct, frozen=True):
    audit: Audit
    cut_off: float
    """That of the job whose result it was drawn from."""

    def findings(self, decisions: Iterable[Decision]) -> Findings:
        return estimate(self.audit, answers(decisions), self.cut_off)


def last_audit(collection: Collection) -> SavedAudit | None:
    data = _blobs(collection).get(_BLOB)
    return None if data is None else decode(data, SavedAudit)


def start_audit(collection: Collection, size: int) -> SavedAudit:
    """Of the last result. It replaces the audit before it, whose answers stay decisions."""
    if not 1 <= size <= LARGEST_SIZE:
        raise RafError(f"An audit has from 1 to {LARGEST_SIZE:,} pairs, not {size:,}.")
    job, last = Job.last_finished(collection), last_audit(collection)
    audit = draw_audit(job.result().links(), size, last.audit.number + 1 if last else 1, job.id)
    if not audit.pairs:
        raise RafError("The result has no links between sites and no near misses, so there is nothing to audit.")
    _blobs(collection).put(_BLOB, msgspec.msgpack.encode(saved := SavedAudit(audit, min_confidence(job))))
    return saved


def write_sample(collection: Collection, audit: Audit, path: Path) -> None:
    """With an empty column for the verdict, and no hint of what the result says."""
    result = collection.result()
    pairs = ((result.page(pair.page), result.page(pair.other)) for pair in audit.pairs)
    rows = (
        ("", one.title, two.title, one.url, two.url, one.name, two.name, one.ref.site, two.ref.site)
        for one, two in pairs
        if one and two
    )
    write_csv(path, SAMPLE_COLUMNS, rows)


def _blobs(collection: Collection) -> Blobs:
    return Blobs(collection.database, collection_blobs, collection.id, collection.database.write)
