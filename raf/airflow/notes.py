"""The note that a run carries in Airflow's lists. Notes are Markdown, so whatever may quote a crawl is a code span."""

import re
from collections.abc import Iterable, Mapping, Sequence

from raf.airflow.form import in_form_words
from raf.crawl.files import Root
from raf.discover.report import IterationReport
from raf.store.model import JobSummary, Request
from raf.text import printable

NOTHING_NEW = "Nothing new in the inbox."
NOTHING_READY = "Nothing in the inbox is ready to link."
NOTHING_SINCE = "It has run again, and found nothing new."

NOTE_CHARACTERS = 1000
"""The width of Airflow's column. A longer note would fail the scheduler's transaction."""

NAMES_SHOWN = 3
NAME_CHARACTERS = 60
WARNING_CHARACTERS = 250
FAILURE_CHARACTERS = 600

_MORE = "The Progress tab has more."
_FAILURE = re.compile(r"Failed: `[^`]*`\s*")


def iteration_note(report: IterationReport) -> str:
    return (
        f"Iteration {report.number}: {report.sources.total:,} sources, "
        f"{report.extractors_kept.total:,} extractors kept and {report.extractors_dropped.total:,} dropped, "
        f"{report.identifiers.total:,} identifiers ({report.new_identifiers:,} new), {report.links.total:,} links."
    )


def job_note(request: Request, summary: JobSummary, left: Mapping[str, str], *, is_earlier: bool = False) -> str:
    """`is_earlier` if the run made this job before it was cleared or reprocessed."""
    counts, removed = summary.counts, summary.changes.get("removed", 0)
    deeds = [f"read {_crawls(request.crawls)}"] if request.crawls else []
    deeds += [f"withdrew {_crawls(request.withdrawn)}"] if request.withdrawn else []
    outcome = (
        f"Job {summary.job} {' and '.join(deeds) or 'linked the stored pages again'}: "
        f"{summary.changes.get('added', 0):,} pages added{f', {removed:,} removed' if removed else ''}. "
        f"{counts.linked_pages:,} of {counts.pages:,} pages linked, "
        f"{counts.linked_products:,} products on several sites."
    )
    if summary.master:
        outcome += f" {summary.master.sold_elsewhere:,} of your {summary.master.rows:,} products are sold elsewhere."
    details = _left_lines(left)
    details += [f"Warning: {_code(in_form_words(warning), WARNING_CHARACTERS)}" for warning in summary.warnings]
    if details:  # Above a run, Airflow shows only the first line.
        outcome += f" {len(details)} warning{'s' if len(details) > 1 else ''}."
    return _fitted([f"{outcome} {NOTHING_SINCE}" if is_earlier else outcome, *details])


def idle_note(left: Mapping[str, str]) -> str:
    return _fitted([NOTHING_READY if left else NOTHING_NEW, *_left_lines(left)])


def failure_note(message: str, done: str = "") -> str:
    """`done` is the note of a job that has finished all the same."""
    return _fitted([f"Failed: {_code(message, FAILURE_CHARACTERS)}", *filter(None, done.split("\n\n"))])


def without_failure(note: str) -> str:
    return _FAILURE.sub("", note).strip()


def _crawls(locations: Sequence[str]) -> str:
    names = (Root(location).shown.rstrip("/").rpartition("/")[2] for location in locations)
    return _some([_code(name, NAME_CHARACTERS) for name in names])


def _left_lines(left: Mapping[str, str]) -> list[str]:
    entries = [f"{_code(name, NAME_CHARACTERS)} {reason}" for name, reason in left.items()]
    return [f"Left in the inbox: {_some(entries)}."] if entries else []


def _some(items: Sequence[str]) -> str:
    more = len(items) - NAMES_SHOWN
    return ", ".join(items[:NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _code(text: str, width: int) -> str:
    return f"`{printable(' '.join(text.replace('`', chr(39)).split()), width)}`"


def _fitted(paragraphs: Iterable[str]) -> str:
    """Whole paragraphs are left out, as a cut would open a code span."""
    kept = list(paragraphs)
    note = "\n\n".join(kept)
    while len(note) > NOTE_CHARACTERS:
        kept.pop()
        note = "\n\n".join([*kept, _MORE])
    return note
