"""A job's progress and its summary, for a terminal or a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from raf.meter import Count, Meter
from raf.text import printable

if TYPE_CHECKING:
    from raf.pipeline.turns import Progress
    from raf.store.model import JobSummary

LOG_SECONDS = 30
"""Where a line cannot be redrawn, a long stage adds one this often."""

REDRAW_SECONDS = 0.1
"""A count may change thousands of times a second, and nobody reads that fast."""


class Listeners(NamedTuple):
    progress: "Progress | None" = None
    meter: Meter | None = None


class _StageLines:
    """A line for each stage, on standard error. A terminal shows it change, with a bar while a step is counted."""

    def __init__(self) -> None:
        self._stage = self._detail = self._step = ""
        self._started = self._step_started = self._logged = time.monotonic()

    def __call__(self, stage: str, detail: str) -> None:
        if stage != self._stage:
            self.end_stage()
            self._started = self._logged = time.monotonic()
            self._step = ""
        is_new_wait = stage == "queued" != self._stage
        self._stage, self._detail = stage, detail
        if sys.stderr.isatty():
            if not self._step:
                self._draw(end="")
        elif is_new_wait or time.monotonic() - self._logged > LOG_SECONDS:
            self._draw(end="\n")

    def meter(self, step: str, done: int, total: int) -> None:
        """For a terminal only."""
        from raf.cli.bar import bar_line

        now = time.monotonic()
        if step != self._step:
            self._step, self._step_started = step, now
        elif done < total and now - self._logged < REDRAW_SECONDS:
            return
        self._logged = now
        line = bar_line(self._head(), Count(step, done, total), now - self._step_started)
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)

    def end_stage(self) -> None:
        if self._stage:
            self._draw(end="\n")

    def _draw(self, end: str) -> None:
        self._logged = time.monotonic()
        line = f"{self._head()}  {self._detail}".rstrip()
        print(f"\r\x1b[K{line}" if sys.stderr.isatty() else line, end=end, file=sys.stderr, flush=True)

    def _head(self) -> str:
        return f"{self._stage:<13}{self._logged - self._started:7.1f} s"


@contextmanager
def showing_progress(quiet: bool) -> Iterator[Listeners]:
    lines = _StageLines()
    try:
        yield Listeners() if quiet else Listeners(lines, lines.meter if sys.stderr.isatty() else None)
    except BaseException:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr)
        raise
    lines.end_stage()


def print_summary(summary: "JobSummary") -> None:
    for label, text in _summary_lines(summary):
        print(f"{label:<9}{printable(text)}", flush=True)
    for warning in summary.warnings:
        print(f"WARNING  {printable(warning)}", file=sys.stderr)


def _summary_lines(summary: "JobSummary") -> Iterator[tuple[str, str]]:
    from raf.pipeline.notices import by_reason

    counts, reading = summary.counts, summary.reading
    pages = f"{_counted(counts.pages, 'page')} of {_counted(counts.sites, 'site')}"
    yield "Read", pages if reading.parsed == counts.pages else f"{pages} ({reading.parsed:,} parsed in this run)"
    yield from (("Columns", line) for line in summary.columns)
    if reading.older:
        yield "Older", f"{_counted(reading.older, 'capture')} of pages that have a newer or a better one"
    yield "Skipped", by_reason(reading.skipped) or "nothing"
    groups = f"{_counted(counts.linked_products, 'product')} and {_counted(counts.linked_models, 'model')}"
    yield "Linked", f"{_counted(counts.linked_pages, 'page')}, in {groups} that are on more than one site"
    unlinked, others = counts.product_pages - counts.linked_pages, counts.pages - counts.product_pages
    yield "Unlinked", f"{_counted(unlinked, 'product page')}, and {others:,} with no single product"
    if summary.fitted_by:
        yield "Matcher", f"that of job {summary.fitted_by}, so only the changes were linked (--refit learns anew)"
    if own := summary.master:
        sold = f"{own.sold_elsewhere:,} of {_counted(own.rows, 'product')} are sold elsewhere"
        yield "Master", f"{sold}, and {own.matched_offers:,} of {_counted(own.offers, 'offer')} match one"
    if summary.changes != {"added": counts.pages}:
        yield "Changes", by_reason(summary.changes) or "none"
    if summary.changes != {"added": counts.pages} or set(summary.offer_changes) - {"new"}:
        yield "Offers", by_reason(summary.offer_changes) or "no change"
    yield "Files", f"{summary.out}: {', '.join(summary.files)}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
