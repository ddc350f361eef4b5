"""Shards as Airflow's tasks take them."""

import pytest

from raf.meter import Count
from raf.pipeline.folder import create_collection
from raf.pipeline.job import Job
from raf.pipeline.plan import make_request
from raf.pipeline.state import working_state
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
