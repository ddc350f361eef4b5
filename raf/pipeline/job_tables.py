"""The tables about a job as a whole."""

from collections.abc import Callable, Iterator
from decimal import Decimal

from msgspec.structs import astuple

from raf.discover.report import ExtractorReport, IterationReport
from raf.pipeline.job import Job
from raf.pipeline.master import match_rows
from raf.pipeline.offers import wrapper_rows
from raf.pipeline.output_table import OutputTable, columns_of, rounded
from raf.resolve.lasting_ids import pair_links
from raf.resolve.result import PageLink
from raf.store.continuity import previous_links
from raf.store.finish import read_id_history
from raf.store.master import read_report
from raf.store.shards import read_skips
from raf.tabular.write import Row
from raf.wrappers.export import WrapperRow

JobTable = Callable[[Job], OutputTable]

_HEAD_AND_TAIL = ("sources", "extractors_kept", "extractors_dropped", "identifiers", "links")


def matches(job: Job) -> OutputTable:
    columns = columns_of(
        "page site master_id probability product variant price currency availability condition status "
        "master_price master_currency",
        probability=float,
        price=Decimal,
        master_price=Decimal,
    )
    return OutputTable(columns, match_rows(job))


def master_duplicates(job: Job) -> OutputTable:
    columns = columns_of("master_id other_master_id probability reason title other_title", probability=float)
    report = read_report(job.result())
    return OutputTable(columns, map(astuple, report.duplicates if report else ()))


def wrappers(job: Job) -> OutputTable:
    return OutputTable(dict.fromkeys(WrapperRow._fields, str), wrapper_rows(job))


def skipped(job: Job) -> OutputTable:
    rows = ((skip.reason, skip.where, skip.detail, crawl) for crawl, skip in read_skips(job.record))
    return OutputTable(columns_of("reason where detail crawl"), rows)


def iterations(job: Job) -> OutputTable:
    counts = {f"{name}_{part}": int for name in _HEAD_AND_TAIL for part in ("head", "tail")}
    columns = {"iteration": int, **counts, "new_identifiers": int, "seconds": float}
    return OutputTable(columns, map(_iteration_row, job.iterations()))


def id_history(job: Job) -> OutputTable:
    rows = ((job_id, c.level, c.change, c.old_id, c.new_id) for job_id, c in read_id_history(job.record))
    return OutputTable(columns_of("job level change old_id new_id", job=int), rows)


def changes(job: Job) -> OutputTable:
    return OutputTable(columns_of("page site change product model previous_product previous_model"), _change_rows(job))


def extractors(job: Job) -> OutputTable:
    columns = columns_of(
        "extractor site source xpath label kept reason belief coverage samples", kept=bool, belief=float, coverage=float
    )
    return OutputTable(columns, map(_extractor_row, job.result().extractors()))


def sources(job: Job) -> OutputTable:
    columns = columns_of(
        "source site category pages is_head iteration community reason",
        pages=int,
        is_head=bool,
        iteration=int,
        community=int,
    )
    found = job.result().sources()
    return OutputTable(
        columns, ((s.key, s.site, s.category, s.pages, s.is_head, s.iteration, s.community, s.reason) for s in found)
    )


def _iteration_row(report: IterationReport) -> Row:
    counts = (getattr(getattr(report, name), part) for name in _HEAD_AND_TAIL for part in ("head", "tail"))
    return report.number, *counts, report.new_identifiers, rounded(report.seconds)


def _extractor_row(e: ExtractorReport) -> Row:
    scores = rounded(e.belief), rounded(e.coverage)
    return e.key, e.site, e.source, e.xpath, e.label, e.kept, e.reason, *scores, " | ".join(e.samples)


def _change_rows(job: Job) -> Iterator[Row]:
    previous = job.result().previous()
    regrouped = {(c.old_id, c.new_id): c.change for job_id, c in read_id_history(job.record) if job_id == job.id}
    for before, after in pair_links(previous_links(job.record, previous), job.result().brief_links()):
        old, new = _ids(before), _ids(after)
        if after and not before:
            yield after.name, after.ref.site, "added", *new, *old
        elif before and not after:
            yield before.name, before.ref.site, "removed", *new, *old
        elif after and old != new:
            change = regrouped.get((old[0], new[0])) or regrouped.get((old[1], new[1])) or "changed"
            yield after.name, after.ref.site, change, *new, *old


def _ids(link: PageLink | None) -> tuple[str, str]:
    return (link.product, link.model) if link else ("", "")
