"""Whatever stops a job, the same command again gives the result of an undisturbed one."""

import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest

import raf
from raf.pipeline import ingest
from raf.pipeline.folder import create_collection, find_collection
from raf.pipeline.workers import WorkerDied
from raf.store.database import StoreError
from raf.store.jobs import JobRecord
from raf.store.presence import presence
from raf.store.shards import read_progress
from tests.pipeline.jobs import output, raf_command, run_raf

KILLED_JOB = """
import os, pathlib, signal, sys, raf
from raf.partitions import cutting
from raf.pipeline import batches, publish
from raf.store import save_result

moment, out, url, *crawls = sys.argv[1:]

def kill_at(now):
    if now.startswith(moment):
        os.kill(os.getpid(), signal.SIGKILL)

def kill_after(module, name):
    function = getattr(module, name)
    setattr(module, name, lambda *arguments: (function(*arguments), kill_at(name)))

kill_after(save_result, "_insert_links")
kill_after(publish, "finish_job")
move = pathlib.Path.replace
pathlib.Path.replace = lambda old, new: (move(old, new), kill_at(f"published {new}"))
if moment.startswith("pages"):
    cutting.PARTITION_PAGES, batches.BATCH_PAGES = 60, 40
listeners = {
    "progress": lambda stage, detail: kill_at(f"{stage} {detail}"),
    "meter": lambda step, done, total: done and kill_at(step),
}
raf.link(crawls, out, db=url, workers=2, **listeners)
"""
STEPS = ("surveyed", "extracted", "identified", "searched for", "scored", "grouped", "written")
MOMENTS = (
    "plan",
    "ingest 2 of",
    "offers",
    "seed",
    *(f"pages {step}" for step in STEPS),
    "_insert_links",
    "export",
    "finish_job",
)

KILLED_CATALOG = """
import os, runpy, signal
from raf.pipeline import catalog_build
from raf.store import catalog

def fuse_some(*arguments):
    if len(fused) == 12:
        os.kill(os.getpid(), signal.SIGKILL)
    fused.append(fuse(*arguments))
    return fused[-1]

fused, fuse, catalog_build.fuse = [], catalog_build.fuse, fuse_some
catalog.RECORDS_PER_QUERY = 5
runpy.run_module("raf", run_name="__main__")
"""


def last_reading(out):
    return read_progress(JobRecord.last_started(find_collection(out)))


def assert_resumes(crawls, out, undisturbed, url=None):
    """Only the shards that were not finished are read."""
    before, stages = last_reading(out), []
    raf.link(crawls, out, db=url, workers=1, progress=lambda *report: stages.append(report))
    assert sum(stage == "ingest" and bool(detail) for stage, detail in stages) == before.shards - before.shards_done
    assert output(out) == output(undisturbed)
    assert not list(out.glob(".raf-drafts*"))


@pytest.fixture
def password(postgres, monkeypatch):
    """An output folder remembers its store but for the password."""
    monkeypatch.setenv("PGPASSWORD", postgres.url().split(":")[2].partition("@")[0])


@pytest.mark.slow
def test_a_job_that_is_killed_at_each_stage_resumes(crawls, undisturbed, database_url, password, tmp_path):
    for moment in MOMENTS:
        command = [sys.executable, "-c", KILLED_JOB, moment, tmp_path, database_url, *crawls]
        # The pipe stays open until the workers have died too.
        assert subprocess.run(command, stdout=subprocess.PIPE, timeout=60).returncode == -signal.SIGKILL, moment
        assert not (tmp_path / "links.csv").exists()
        if moment.startswith("ingest"):
            assert last_reading(tmp_path).shards_done >= 2
        if moment == "seed":
            assert last_reading(tmp_path).parsed < last_reading(tmp_path).entries
    assert_resumes(crawls, tmp_path, undisturbed, database_url)


def test_a_job_that_is_killed_between_two_output_files_resumes(crawls, undisturbed, tmp_path):
    url = f"sqlite:///{tmp_path / 'raf.sqlite'}"
    command = [sys.executable, "-c", KILLED_JOB, f"published {tmp_path / 'links.csv'}", tmp_path, url, *crawls]
    assert subprocess.run(command, stdout=subprocess.PIPE, timeout=60).returncode == -signal.SIGKILL
    assert (tmp_path / "links.csv").read_text() == output(undisturbed)["links.csv"]
    assert not (tmp_path / "identifiers.csv").exists()
    assert_resumes(crawls, tmp_path, undisturbed, url)


@pytest.mark.slow
def test_a_catalogue_that_is_killed_half_stored_resumes(crawls, undisturbed, database_url, password, tmp_path):
    whole, out = shutil.copytree(undisturbed, tmp_path / "whole"), tmp_path / "out"
    raf.link(crawls, out, db=database_url, workers=1)
    command = [sys.executable, "-c", KILLED_CATALOG, "catalog", "--out", out]
    assert subprocess.run(command, timeout=60).returncode == -signal.SIGKILL
    assert not (out / "catalog.jsonl").exists()
    assert [run_raf("catalog", "--out", folder).returncode for folder in (whole, out)] == [0, 0]
    assert (out / "catalog.jsonl").read_text() == (whole / "catalog.jsonl").read_text()


def test_a_disk_too_full_for_the_output_keeps_the_old_files(crawls, undisturbed, postgres_url, password, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    raf.link(crawls[:2], tmp_path, db=postgres_url, workers=1)
    before, limit = output(tmp_path), (undisturbed / "attributes.csv").stat().st_size - 1
    done = run_raf("link", *crawls, "--out", tmp_path, "--quiet", preexec_fn=limit_files)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert "Cannot write the result" in done.stderr
    assert output(tmp_path) == before
    raf.link(crawls, tmp_path, workers=1)
    assert output(tmp_path)["attributes.csv"] == output(undisturbed)["attributes.csv"]


def test_a_full_disk_is_one_line_and_the_job_resumes(crawls, undisturbed, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    create_collection(tmp_path).database.close()
    limit = (tmp_path / "raf.sqlite").stat().st_size + 100_000
    done = run_raf("link", *crawls, "--out", tmp_path, "--quiet", preexec_fn=limit_files)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert "Cannot use the store" in done.stderr
    assert last_reading(tmp_path).shards_done
    assert_resumes(crawls, tmp_path, undisturbed)


@pytest.mark.parametrize("moment", [("ingest", "2 of 6 shards"), ("resolve", "")])
def test_a_job_resumes_after_a_postgres_restart(
    crawls, undisturbed, postgres, postgres_url, password, tmp_path, moment
):
    try:
        with pytest.raises(StoreError):
            raf.link(
                crawls, tmp_path, db=postgres_url, workers=1, progress=lambda *now: now == moment and postgres.stop()
            )
    finally:
        postgres.stop()
        postgres.start()
    assert last_reading(tmp_path).shards_done >= 2
    assert_resumes(crawls, tmp_path, undisturbed, postgres_url)


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the fault")
def test_a_worker_that_dies_fails_its_shard_and_nothing_hangs(crawls, undisturbed, tmp_path, monkeypatch):
    def die_on_the_last(shard, read_shard=ingest.read_shard):
        if shard.root.location == str(crawls[-1]):
            os.kill(os.getpid(), signal.SIGKILL)
        return read_shard(shard)

    with monkeypatch.context() as patch, pytest.raises(WorkerDied, match="run the same command again"):
        patch.setattr(ingest, "read_shard", die_on_the_last)
        raf.link(crawls, tmp_path, workers=2)
    assert 0 < last_reading(tmp_path).shards_done < len(crawls)
    assert_resumes(crawls, tmp_path, undisturbed)


def test_two_commands_on_one_store_queue_up(crawls, undisturbed, database_url, tmp_path):
    def start(part):
        command = raf_command("link", *part, "--out", tmp_path, "--db", database_url, "--workers", 1)
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)

    with presence(create_collection(tmp_path, database_url)):
        commands = [start(crawls[:3]), start(crawls[3:])]
        assert all(command.stderr.readline().startswith("queued") for command in commands)
    for command in commands:
        errors = command.communicate(timeout=60)[1]
        assert command.returncode == 0, errors
    assert raf.open_result(tmp_path, db=database_url).counts.pages == raf.open_result(undisturbed).counts.pages
    assert len(list((tmp_path / "changes").iterdir())) == 2
