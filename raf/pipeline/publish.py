"""The last stage: write the result files, and make the result the one that readers see."""

import shutil
from collections import Counter
from pathlib import Path

from raf.pipeline.catalog import write_catalog
from raf.pipeline.columns import describe_layouts, noted_layouts, unused_rules
from raf.pipeline.drafts import check_no_users_file, drafting, holding_folder
from raf.pipeline.folder import check_not_taken_since
from raf.pipeline.folder_note import NOTE_FILE, note_for
from raf.pipeline.job import Job
from raf.pipeline.master_file import load_master
from raf.pipeline.notices import lost_entries, master_warnings, warnings
from raf.pipeline.refit import fitted_by
from raf.pipeline.result_files import (
    CHANGE_TABLES,
    MASTER_TABLES,
    file_name,
    file_names,
    write_job_files,
    write_page_files,
)
from raf.store.finish import finish_job
from raf.store.master import has_master, read_report
from raf.store.model import JobSummary
from raf.store.shards import read_skips


def publish(job: Job) -> JobSummary:
    """After `WRITE_ROWS`."""
    if summary := job.status().summary:
        return summary
    with holding_folder(job.out):
        check_not_taken_since(job.status().created, job.out, job.collection)
        return _replace_result(job)


def _replace_result(job: Job) -> JobSummary:
    with drafting(job.out, job.id) as drafts:
        offer_changes, changes = write_page_files(job, drafts), write_job_files(job, drafts)
        check_no_users_file(job.out, job.collection, tables := file_names(job))
        summary = _summarise(job, changes, offer_changes, (*tables, *write_catalog(job, drafts)))
        (drafts / NOTE_FILE).write_bytes(note_for(job.out, job.collection))
        archived = [_archive(job, drafts, table.__name__) for table in CHANGE_TABLES]
        outdated = _outdated_files(job)
        with job.record.write() as connection:
            finish_job(connection, job.record, summary)
            for name in (NOTE_FILE, *archived, *summary.files):
                (drafts / name).replace(job.out / name)
            for name in outdated:
                (job.out / name).unlink(missing_ok=True)
    return summary


def _outdated_files(job: Job) -> list[str]:
    """Those of a master that this job has ended."""
    previous = job.result().previous()
    is_ended = previous and has_master(previous) and not has_master(job.result())
    return [file_name(table) for table in MASTER_TABLES if is_ended]


def _archive(job: Job, drafts: Path, table: str) -> str:
    """The next job replaces a file of changes, so each job keeps a copy in a folder of the same name."""
    (drafts / table).mkdir()
    (job.out / table).mkdir(exist_ok=True)
    shutil.copyfile(drafts / f"{table}.csv", drafts / (name := f"{table}/job-{job.id:06}.csv"))
    return name


def _summarise(job: Job, changes: Counter[str], offer_changes: Counter[str], files: tuple[str, ...]) -> JobSummary:
    result, reading = job.result(), job.reading()
    has_identifiers = any(extractor.kept for extractor in result.extractors())
    losses = lost_entries(skip for _, skip in read_skips(job.record, own=True))
    layouts, report = noted_layouts(job), read_report(result)
    given = load_master(job) if job.request.master else None
    layouts |= given.layouts if given else {}
    return JobSummary(
        job=job.id,
        collection=job.collection.name,
        reading=reading,
        counts=result.counts,
        iterations=len(job.iterations()),
        changes=dict(changes.most_common()),
        offer_changes=dict(offer_changes.most_common()),
        columns=describe_layouts(layouts),
        master=report.counts if report else None,
        fitted_by=fitted_by(job),
        out=str(job.out),
        files=files,
        warnings=(
            *losses,
            *unused_rules(job, layouts),
            *warnings(job.request, reading, result.counts, has_identifiers, has_master=report is not None),
            *(given.warnings if given else ()),
            *(master_warnings(report.counts, is_new=given is not None) if report else ()),
        ),
    )
