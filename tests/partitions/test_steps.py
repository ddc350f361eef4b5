"""Shards as Airflow's tasks take them."""

import pytest

import raf
from raf.meter import Count
from raf.pipeline.catalog_build import FUSE, PROFILE, finish_building, learn_catalog
from raf.pipeline.folder import create_collection
from raf.pipeline.job import Job
from raf.pipeline.page_rows import WRITE_ROWS
from raf.pipeline.plan import make_request
from raf.pipeline.resolve import save_linkage
from raf.pipeline.state import export_state, working_state
from raf.pipeline.steps import MOST_TASKS, Step, run_shards, share_out, step_count


@pytest.fixture
def job(tmp_path):
    job = Job.submit(create_collection(tmp_path), make_request((), tmp_path), "key")
    assert job.try_start()
    return job


def step(sizes, done):
    return Step("pages read", lambda _job: sizes, lambda _job: done.append)


def test_tasks_are_few_and_of_about_equal_size(job):
    sizes = {shard: 5000 + shard for shard in range(1000)}
    tasks = share_out(job, step(sizes, []))
    loads = [sum(map(sizes.get, task)) for task in tasks]

    assert sorted(shard for task in tasks for shard in task) == list(sizes)
    assert len(tasks) == MOST_TASKS
    assert max(loads) - min(loads) <= max(sizes.values())


def test_a_step_with_nothing_to_do_still_has_a_task(job):
    assert share_out(job, step({}, [])) == [[]]


def test_a_task_that_is_tried_again_does_only_what_is_left_and_is_counted(job):
    done = []
    reading = step({0: 30, 1: 20, 2: 10}, done)
    (task,) = share_out(job, reading)

    run_shards(job, reading, task[:2])
    assert step_count(working_state(job)) == Count("pages read", 50, 60)
    run_shards(job, reading, task)
    assert (done, step_count(working_state(job))) == ([0, 1, 2], None)


def test_a_job_that_saves_its_result_again_fuses_its_catalogue_again(market, tmp_path, monkeypatch):
    """As when the run of a job that failed in its last task is cleared."""

    def as_in_airflow(job):
        for _ in range(2):
            save_linkage(job)
            run_shards(job, PROFILE, *share_out(job, PROFILE))
            learn_catalog(job)
            run_shards(job, FUSE, *share_out(job, FUSE))
        finish_building(job)

    monkeypatch.setattr("raf.pipeline.run.save_linkage", as_in_airflow)
    summary = raf.link(sorted(market.later.iterdir()), tmp_path, workers=1)
    assert (tmp_path / "catalog.jsonl").read_text().count("\n") == summary.counts.products


def test_a_job_that_saves_its_result_again_writes_its_rows_again(market, tmp_path, monkeypatch):
    left = []

    def as_in_airflow(job):
        save_linkage(job)
        run_shards(job, WRITE_ROWS, *share_out(job, WRITE_ROWS))
        left.append(step_count(export_state(job)))
        save_linkage(job)
        share_out(job, WRITE_ROWS)
        left.append(step_count(export_state(job)))

    monkeypatch.setattr("raf.pipeline.run.save_linkage", as_in_airflow)
    summary = raf.link(sorted(market.later.iterdir()), tmp_path, workers=1)
    assert left == [None, Count("pages written", 0, summary.counts.pages)]
