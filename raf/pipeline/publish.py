"""The last stage: write the result files, and make the result the one that readers see."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from raf.pipeline import outputs
from raf.pipeline.catalog import write_catalog
from raf.pipeline.drafts import check_no_users_file, drafting, drafts_folder
from raf.pipeline.folder_note import NOTE_FILE, note_for
from raf.pipeline.job import Job
from raf.pipeline.notices import lost_entries, warnings
from raf.store.finish import finish_job
from raf.store.model import JobSummary
from raf.store.shards import read_skips
from raf.tabular.write import Row, write_csv

CHANGES_BY_JOB = "changes"


def publish(job: Job) -> JobSummary:
    if summary := job.status().summary:
        return summary
    with drafting(job.out, job.id) as drafts:
        changes = sum(job.map(_write_draft, outputs.RESULT_TABLES, job.result().counts.pages), Counter[str]())
        tables = [f"{table.__name__}.csv" for table in outputs.RESULT_TABLES]
        check_no_users_file(job.out, job.collection, tables)
        summary = _summarise(job, changes, (*tables, *write_catalog(job, drafts)))
        (drafts / NOTE_FILE).write_bytes(note_for(job.out, job.collection))
        archived = f"{CHANGES_BY_JOB}/job-{job.id:06}.csv"
        (drafts / CHANGES_BY_JOB).mkdir()
        (job.out / CHANGES_BY_JOB).mkdir(exist_ok=True)
        shutil.copyfile(drafts / "changes.csv", drafts / archived)
        with job.record.write() as connection:
            finish_job(connection, job.record, summary)
            for name in (NOTE_FILE, archived, *summary.files):
                (drafts / name).replace(job.out / name)
    return summary


def _write_draft(job: Job, make_table: Callable[[Job], outputs.Table]) -> Counter[str]:
    """Of the table of changes, also counts the rows of each kind."""
    columns, rows = make_table(job)
    kinds: Counter[str] = Counter()
    if make_table is outputs.changes:
        rows = _counting(rows, list(columns).index("change"), kinds)
    write_csv(drafts_folder(job.out, job.id) / f"{make_table.__name__}.csv", list(columns), rows)
    return kinds


def _counting(rows: Iterable[Row], column: int, counts: Counter[str]) -> Iterator[Row]:
    for row in rows:
        counts[str(row[column])] += 1
        yield row


def _summarise(job: Job, changes: Counter[str], files: tuple[str, ...]) -> JobSummary:
    result, reading = job.result(), job.reading()
    has_identifiers = any(extractor.kept for extractor in result.extractors())
    losses = lost_entries(skip for _, skip in read_skips(job.record, own=True))
    return JobSummary(
        job=job.id,
        collection=job.collection.name,
        reading=reading,
        counts=result.counts,
        iterations=len(job.iterations()),
        changes=dict(changes.most_common()),
        out=str(job.out),
        files=files,
        warnings=(*losses, *warnings(job.request, reading, result.counts, has_identifiers)),
    )
