"""The line that a run carries in Airflow's lists."""

from raf.discover.report import IterationReport
from raf.store.model import JobSummary

NOTHING_NEW = "Nothing new in the inbox."


def iteration_note(report: IterationReport) -> str:
    return (
        f"Iteration {report.number}: {report.sources.total:,} sources, "
        f"{report.extractors_kept.total:,} extractors kept and {report.extractors_dropped.total:,} dropped, "
        f"{report.identifiers.total:,} identifiers ({report.new_identifiers:,} new), {report.links.total:,} links."
    )


def job_note(summary: JobSummary) -> str:
    counts = summary.counts
    return (
        f"Job {summary.job}: {counts.linked_pages:,} of {counts.pages:,} pages linked, "
        f"{counts.linked_products:,} products on several sites."
    )


def failure_note(message: str) -> str:
    """Notes are Markdown, and a message can quote a crawl. In a code span that stays text."""
    return f"Failed: `{' '.join(message.replace('`', chr(39)).split())}`"
