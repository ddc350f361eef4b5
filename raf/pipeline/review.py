"""Review decisions on their way into a job, and into and out of a store."""

from datetime import UTC, datetime
from pathlib import Path

from raf.page.model import PageRef
from raf.pipeline.job import Job
from raf.resolve.result import Corrections
from raf.review.decisions import corrections
from raf.review.table import COLUMNS, decision_rows, read_decisions
from raf.store.collection import Collection
from raf.store.continuity import moved_decision, read_moves
from raf.store.review import DecisionLog
from raf.tabular.write import write_csv


def read_corrections(job: Job) -> Corrections:
    moves = read_moves(job.record)
    return corrections([moved_decision(made, moves) for made in DecisionLog(job.collection).read_for_job(job.id)])


def has_waiting_decisions(collection: Collection) -> bool:
    """Whether a job would change the result even with no new crawl."""
    return any(entry.is_waiting for entry in DecisionLog(collection).entries())


def export_decisions(collection: Collection, path: Path) -> int:
    """Write the decisions that hold, and say how many rows they took."""
    rows = list(decision_rows(DecisionLog(collection).holding()))
    write_csv(path, COLUMNS, rows)
    return len(rows)


def import_decisions(collection: Collection, path: Path, who: str) -> int:
    """Enter all of a file's decisions or none, and say how many were new."""
    result = collection.last_result()

    def find_pages(name: str) -> list[PageRef]:
        return [link.ref for link in result.named(name)] if result else []

    return DecisionLog(collection).add(read_decisions(path, find_pages, who, datetime.now(UTC)), who)
