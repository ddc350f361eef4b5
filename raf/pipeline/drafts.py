"""Result files are all written aside before the first takes its place, so a full disk leaves the old set whole."""

import fcntl
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from raf.engine import SPILL
from raf.errors import RafError
from raf.pipeline.folder import RESULT_FILES
from raf.store.collection import Collection
from raf.store.job_history import past_jobs

DRAFTS = ".raf-drafts"


@contextmanager
def holding_folder(out: Path) -> Iterator[None]:
    """Waits for whoever writes a result there. The queue does not see to that, as each collection has its own."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        folder = os.open(out, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)
    except OSError as error:
        raise RafError(f"Cannot write the result to {out}: {error.strerror}. Run the same command again") from error


@contextmanager
def drafting(out: Path, job_id: int) -> Iterator[Path]:
    """A folder for the length of the block. The caller holds `out`, so any other draft is a dead process's."""
    drafts = out / f"{DRAFTS}-{job_id}"
    try:
        for stale in (*out.glob(f"{DRAFTS}-*"), *out.glob(f"{SPILL}-*")):
            shutil.rmtree(stale)
        for stale in [file for name in RESULT_FILES for file in out.glob(f".{name}.????????.tmp")]:
            stale.unlink()
        drafts.mkdir()
        yield drafts
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def check_no_users_file(out: Path, collection: Collection, names: Iterable[str]) -> None:
    """After an upgrade or with another option, a job writes files that none did before. Their names may be taken."""
    written = {name for job in past_jobs(collection) if job.summary for name in job.summary.files}
    if written and (taken := [name for name in names if name not in written and (out / name).exists()]):
        raise RafError(f"The result would replace {', '.join(taken)} in {out}, which no job wrote: move that away")
