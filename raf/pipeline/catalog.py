"""The catalogue stage: align the sites' fields, estimate trust, fuse each product, and write the files.

Every job passes through here, and most have no catalogue. So the method's modules are imported when they are needed.
"""

from pathlib import Path

from raf.meter import Meter, unmetered
from raf.pipeline.drafts import drafting, holding_folder
from raf.pipeline.job import Job
from raf.pipeline.steps import run_step
from raf.store.catalog import has_catalog

CATALOG_FILES = ("catalog.jsonl", "catalog.parquet", "attribute_map.csv")


def keeps_catalog(job: Job) -> bool:
    """Once a collection or its folder has a catalogue, every job renews it."""
    previous = job.result().previous()
    return bool(previous and has_catalog(previous)) or all((job.out / name).exists() for name in CATALOG_FILES)


def build_catalog(job: Job, meter: Meter = unmetered) -> None:
    """Into the store, on the job's workers. It needs the job's result and offers, during the job or after it."""
    from raf.pipeline.catalog_build import FUSE, PROFILE, finish_building, learn_catalog

    if not has_catalog(job.result()):
        run_step(job, PROFILE, meter)
        meter("aligning the attributes", 0, 0)
        learn_catalog(job)
        run_step(job, FUSE, meter)
        finish_building(job)


def write_catalog(job: Job, folder: Path) -> list[str]:
    """The job's catalogue into a folder, if it has one. Gives the names of the files."""
    if not has_catalog(job.result()):
        return []
    from raf.pipeline.catalog_files import JSON_LD_FILE, write_files

    # An output folder that has the JSON-LD export keeps it up to date.
    return write_files(job.result(), folder, json_ld=(job.out / JSON_LD_FILE).exists())


def publish_catalog(job: Job, folder: Path, meter: Meter, *, json_ld: bool) -> list[str]:
    """Add the catalogue to a finished job's files. The caller sees to it that no other job runs meanwhile."""
    from raf.pipeline.catalog_files import JSON_LD_FILE, write_files

    build_catalog(job, meter)
    meter("writing the files", 0, 0)
    with holding_folder(folder), drafting(folder, job.id) as drafts:
        names = write_files(job.result(), drafts, json_ld=json_ld or (folder / JSON_LD_FILE).exists())
        for name in names:
            (drafts / name).replace(folder / name)
    return names
