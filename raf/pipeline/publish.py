"""The last stage: write the result files, and make the result the one that readers see."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from raf.pipeline import outputs
from raf.pipeline.catalog import write_catalog
from raf.pipeline.columns import describe_layouts, noted_layouts, unused_rules
from raf.pipeline.drafts import check_no_users_file, drafting, drafts_folder
from raf.pipeline.folder import check_not_taken_since
from raf.pipeline.folder_note import NOTE_FILE, note_for
from raf.pipeline.job import Job
from raf.pipeline.notices import lost_entries, warnings
from raf.store.finish import finish_job
from raf.store.model import JobSummary
from raf.store.shards import read_skips
from raf.tabular.write import Row, write_csv

CHANGE_TABLES = (outputs.changes, outputs.offer_changes)
"""The next job replaces these files, so each job also keeps a copy in a folder of the same name."""


def publish(job: Job) -> JobSummary:
    if summary := job.status().summary:
        return summary
    check_not_taken_since(job.status().created, job.out, job.collection)
    with drafting(job.out, job.id) as drafts:
        written = job.map(_write_draft, outputs.RESULT_TABLES, job.result().counts.pages)
        changes = {table.__name__: kinds for table, kinds in zip(outputs.RESULT_TABLES, written, strict=True)}
        tables = [f"{table.__name__}.csv" for table in outputs.RESULT_TABLES]
        check_no_users_file(job.out, job.collection, tables)
        summary = _summarise(job, changes, (*tables, *write_catalog(job, drafts)))
        (drafts / NOTE_FILE).write_bytes(note_for(job.out, job.collection))
        archived = [_archive(job, drafts, table.__name__) for table in CHANGE_TABLES]
        with job.record.write() as connection:
            finish_job(connection, job.record, summary)
            for name in (NOTE_FILE, *archived, *summary.files):
                (drafts / name).replace(job.out / name)
    return summary


def _archive(job: Job, drafts: Path, table: str) -> str:
    (drafts / table).mkdir()
    (job.out / table).mkdir(exist_ok=True)
    shutil.copyfile(drafts / f"{table}.csv", drafts / (name := f"{table}/job-{job.id:06}.csv"))
    return name


def _write_draft(job: Job, make_table: Callable[[Job], outputs.Table]) -> Counter[str]:
    """Of a table of changes, also counts the rows of each kind."""
    columns, rows = make_table(job)
    kinds: Counter[str] = Counter()
    if make_table in CHANGE_TABLES:
        rows = _counting(rows, list(columns).index("change"), kinds)
    write_csv(drafts_folder(job.out, job.id) / f"{make_table.__name__}.csv", list(columns), rows)
    return kinds


def _counting(rows: Iterable[Row], column: int, counts: Counter[str]) -> Iterator[Row]:
    for row in rows:
        counts[str(row[column])] += 1
        yield row


def _summarise(job: Job, changes: Mapping[str, Counter[str]], files: tuple[str, ...]) -> JobSummary:
    result, reading = job.result(), job.reading()
    has_identifiers = any(extractor.kept for extractor in result.extractors())
    losses = lost_entries(skip for _, skip in read_skips(job.record, own=True))
    layouts = noted_layouts(job)
    return JobSummary(
        job=job.id,
        collection=job.collection.name,
        reading=reading,
        counts=result.counts,
        iterations=len(job.iterations()),
        changes=dict(changes["changes"].most_common()),
        offer_changes=dict(changes["offer_changes"].most_common()),
        columns=describe_layouts(layouts),
        out=str(job.out),
        files=files,
        warnings=(
            *losses,
            *unused_rules(job, layouts),
            *warnings(job.request, reading, result.counts, has_identifiers),
        ),
    )
