"""The catalogue stage: align the sites' fields, estimate trust, fuse each product, and write the files.

Every job passes through here, and most have no catalogue. So the method's modules are imported when they are needed.
"""

from pathlib import Path

from raf.pipeline.job import Job
from raf.pipeline.offers import read_offers
from raf.store.catalog import has_catalog


def build_catalog(job: Job) -> None:
    """Into the store. It needs the job's result and offers, and works during the job or after it."""
    if not has_catalog(job.result()):
        from raf.pipeline.catalog_build import build

        build(job.result(), read_offers(job), job.out)


def write_catalog(job: Job, folder: Path) -> list[str]:
    """The job's catalogue into a folder, if it has one. Gives the names of the files."""
    if not has_catalog(job.result()):
        return []
    from raf.pipeline.catalog_files import JSON_LD_FILE, write_files

    # An output folder that has the JSON-LD export keeps it up to date.
    return write_files(job.result(), folder, json_ld=(job.out / JSON_LD_FILE).exists())
