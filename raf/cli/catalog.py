"""`raf catalog`: one fused record for each product of the last result."""

import argparse
from typing import TYPE_CHECKING

from raf.cli.options import Commands, add_store_options, add_workers_option
from raf.cli.progress import showing_progress
from raf.meter import unmetered
from raf.text import printable

if TYPE_CHECKING:
    from raf.catalog.record import CatalogSummary


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "catalog",
        help="align the shops' attributes, and fuse one record for each product",
        description="After `raf link`: align the shops' attribute names, fuse their values, and write catalog.jsonl, "
        "catalog.parquet and attribute_map.csv. Later runs of `raf link` keep them up to date.",
    )
    parser.add_argument("--json-ld", action="store_true", help="also write catalog.jsonld, as schema.org Products")
    add_store_options(parser)
    add_workers_option(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.pipeline.catalog import publish_catalog
    from raf.pipeline.folder import find_to_write, leave_note
    from raf.pipeline.job import Job
    from raf.pipeline.turns import between_jobs
    from raf.pipeline.workers import available_cores
    from raf.store.catalog import read_summary

    collection, folder = find_to_write(options.out, options.db, options.collection)
    with showing_progress(quiet=False) as shown, between_jobs(collection, shown.progress):
        job = Job.last_finished(collection, options.workers or available_cores())
        leave_note(folder, collection)
        if shown.progress:
            shown.progress("catalog", "")
        names = publish_catalog(job, folder, shown.meter or unmetered, json_ld=options.json_ld)
    if summary := read_summary(job.result()):
        print(_describe(summary))
    print(f"Wrote    {', '.join(names)} in {printable(str(folder))}")


def _describe(summary: "CatalogSummary") -> str:
    return (
        f"Aligned  {summary.fields:,} fields into {summary.attributes:,} attributes with {summary.facets:,} facets\n"
        f"Fused    {summary.offers:,} pages into {summary.products:,} products, "
        f"with {summary.facts:,} values, of which {summary.conflicts:,} are disputed\n"
        f"Weighed  {len(summary.reliability):,} sites, of which {len(summary.copying):,} share errors with another"
    )
