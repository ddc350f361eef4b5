"""The catalogue stage: align the sites' fields, estimate trust, fuse each product, and write the files.

Every job passes through here, and most have no catalogue. So the method's modules are imported when they are needed.
"""

from pathlib import Path

from raf.pipeline.drafts import drafting
from raf.pipeline.job import Job
from raf.pipeline.offers import read_offers
from raf.store.catalog import has_catalog

CATALOG_FILES = ("catalog.jsonl", "catalog.parquet", "attribute_map.csv")


def keeps_catalog(job: Job) -> bool:
    """Once a collection or its folder has a catalogue, every job renews it."""
    previous = job.result().previous()
    return bool(previous and has_catalog(previous)) or all((job.out / name).exists() for name in CATALOG_FILES)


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


def publish_catalog(job: Job, folder: Path, *, json_ld: bool) -> list[str]:
    """Add the catalogue to a finished job's files. The caller sees to it that no other job runs meanwhile."""
    from raf.pipeline.catalog_files import JSON_LD_FILE, write_files

    build_catalog(job)
    with drafting(folder, job.id) as drafts:
        names = write_files(job.result(), drafts, json_ld=json_ld or (folder / JSON_LD_FILE).exists())
        for name in names:
            (drafts / name).replace(folder / name)
    return names
