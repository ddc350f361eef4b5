"""Review decisions on their way into a job, and into and out of a store."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from raf.page.model import PageRef
from raf.pipeline.browse import pages_and_rows_named
from raf.pipeline.job import Job
from raf.resolve.result import Corrections, PageLink
from raf.review.decisions import Decision, Entry, admit, corrections
from raf.review.kept import keeping_products
from raf.review.table import COLUMNS, decision_rows, read_decisions
from raf.store.collection import Collection
from raf.store.continuity import moved_decision, past_moves, read_moves
from raf.store.review import DecisionLog
from raf.store.review_results import products_of
from raf.tabular.write import write_csv

PRODUCTS_AT_HAND = 256
"""A file of labels names one product many times."""


def read_corrections(job: Job) -> Corrections:
    moves = read_moves(job.record)
    return corrections([moved_decision(made, moves) for made in DecisionLog(job.collection).read_for_job(job.id)])


def has_waiting_decisions(collection: Collection) -> bool:
    """Whether a job would change the result even with no new crawl."""
    return any(entry.is_waiting for entry in DecisionLog(collection).entries())


def decision_states(collection: Collection, entries: Sequence[Entry]) -> dict[int, str]:
    """In words, by their numbers."""
    result, refs = collection.last_result(), {page.ref for entry in entries for page in entry.decision.pages()}
    listed = products_of(result, refs) if result else {}
    # A row of a master catalogue is not among the links.
    present = {ref for ref in refs if ref in listed or (result and result.page(ref))}
    return {entry.number: entry.state(present) for entry in entries}


def export_decisions(collection: Collection, path: Path) -> int:
    """Write the decisions that hold, and say how many rows they took."""
    rows = list(decision_rows(DecisionLog(collection).holding()))
    write_csv(path, COLUMNS, rows)
    return len(rows)


def import_decisions(collection: Collection, path: Path, who: str, *, skip_unanswered: bool = False) -> int:
    """Enter all of a file's decisions or none, and say how many were new."""
    result = collection.last_result()

    def find_pages(name: str) -> list[PageRef]:
        return [link.ref for link in pages_and_rows_named(result, name)] if result else []

    decisions = read_decisions(path, find_pages, who, now(), skip_unanswered=skip_unanswered)
    return enter_decisions(collection, _under_todays_names(collection, decisions), who)


def _under_todays_names(collection: Collection, decisions: list[Decision]) -> list[Decision]:
    """An export may name pages as they were called before an upgrade, or before their site joined another."""
    if (result := collection.last_result()) is None:
        return decisions
    for moves in past_moves(Job.last_finished(collection).kept):
        named = {page.ref for made in decisions for page in made.pages()}
        named |= {page.ref for made in decisions for link in made.kept for page in (link.page, link.other)}
        renamed = {move.old: move for move in moves if move.old in named and not result.page(move.old)}
        decisions = [moved_decision(made, renamed) for made in decisions]
    return [made for made in decisions if made.pairs or made.identifier]


def enter_decisions(collection: Collection, decisions: Sequence[Decision], entered_by: str) -> int:
    """Enter all or none, with the products that they join as the last result has them, and say how many were new."""
    log = DecisionLog(collection)
    if result := collection.last_result():

        def product_of(ref: PageRef) -> list[PageLink]:
            return pages_of(link.product) if (link := result.page(ref)) else []

        pages_of = lru_cache(PRODUCTS_AT_HAND)(result.product)
        decisions = keeping_products(admit(decisions, log.holding()), product_of)
    return log.add(decisions, entered_by)


def now() -> datetime:
    """To the second, as an export writes it."""
    return datetime.now(UTC).replace(microsecond=0)
