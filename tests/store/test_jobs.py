"""The queue of jobs, and what a job keeps."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from raf.discover.report import HeadTail, IterationReport
from raf.pipeline.job import Job
from raf.pipeline.publish import publish
from raf.pipeline.run import write_result
from raf.store import jobs, tables
from raf.store.jobs import JobOver, JobRecord
from raf.store.model import Request
from raf.store.presence import presence
from tests.store.helpers import Workbench


def report(number, new_identifiers):
    return IterationReport(number, *[HeadTail(1, 2)] * 5, new_identifiers, 0.5, False)


def test_a_second_job_waits_until_the_first_has_finished(bench):
    first, second = bench.resolve(bench.feed("feed.jsonl", {"a/1": "x"})), bench.submit()
    assert not second.try_start()
    assert (first.status().state, second.status().state) == ("running", "queued")
    with pytest.raises(JobOver):
        second.scratch.put("name", b"not its turn")
    write_result(first)
    assert second.try_start()


def test_jobs_that_wait_take_their_turns_in_order(bench):
    first = bench.resolve(bench.feed("feed.jsonl", {"a/1": "x"}))
    second, third = bench.submit(), bench.submit()
    assert not any(job.try_start() for job in (third, second))
    write_result(first)
    assert not third.try_start()
    assert second.try_start()


def test_a_command_that_was_killed_while_it_waited_loses_its_place(bench, monkeypatch):
    JobRecord.create(bench.collection, Request(str(bench.out)), "", attended=True).beat()
    second = bench.submit()
    assert not second.try_start()
    monkeypatch.setattr(jobs, "PLACE_IN_LINE", timedelta(0))
    assert second.try_start()


def silent_command(bench):
    """One that began to wait an hour ago, and has not been heard of for ten minutes."""
    record, now = JobRecord.create(bench.collection, Request(str(bench.out)), "", attended=True), datetime.now(UTC)
    times = {"created": now - timedelta(hours=1), "heartbeat": now - timedelta(minutes=10)}
    with bench.collection.database.write() as connection:
        connection.execute(update(tables.jobs).where(tables.jobs.c.id == record.id).values(times))
    return record


def test_a_command_that_a_long_write_has_silenced_keeps_its_place(bench):
    first = bench.resolve(bench.feed("feed.jsonl", {"a/1": "x"}))
    second = silent_command(bench)
    write_result(first)
    assert not bench.submit().try_start()
    assert second.take_turn()


def test_a_command_that_stays_silent_holds_up_one_job_only(bench, monkeypatch):
    first = bench.resolve(bench.feed("feed.jsonl", {"a/1": "x"}))
    silent_command(bench)
    write_result(first)
    third = bench.submit()
    with monkeypatch.context() as later:
        later.setattr(jobs, "PLACE_IN_LINE", timedelta(0))
        assert third.try_start()
    third.fail("stopped")
    assert bench.submit().try_start()


def test_a_job_of_another_collection_does_not_wait(bench):
    assert bench.submit().try_start()
    assert Workbench(bench.folder, bench.url, "other").submit().try_start()


def test_a_silent_job_loses_its_turn_and_can_write_no_more(bench, monkeypatch):
    silent, second = bench.submit(), bench.submit()
    assert silent.try_start()
    monkeypatch.setattr(jobs, "LEASE", timedelta(0))
    assert second.try_start()
    assert silent.status().state == "failed"
    for late in (lambda: silent.save_iteration(report(1, 1)), lambda: silent.kept.put("a", b""), silent.try_start):
        with pytest.raises(JobOver, match=f"job {second.id} has run since"):
            late()


def test_an_attended_job_is_dead_as_soon_as_its_process_lets_go(bench):
    attended, second = JobRecord.create(bench.collection, Request(str(bench.out)), "", attended=True), bench.submit()
    with presence(bench.collection) as is_free:
        assert is_free
        assert attended.take_turn()
        assert not second.try_start()
    assert second.try_start()


def test_a_failed_job_resumes_with_its_scratch(bench):
    job = bench.submit()
    assert job.try_start()
    job.scratch.put("state", b"1")
    job.fail("the disk is full\0")
    assert (job.status().state, job.status().error) == ("failed", "the disk is full\0")
    again = Job.open(bench.url, job.id)
    with again.stage("filter"):
        assert again.scratch.get("state") == b"1"
    assert (job.status().state, job.status().stage, job.status().error) == ("running", "filter", "")


def test_a_key_gives_the_same_job_until_that_is_over(bench):
    job = bench.resolve(bench.feed("feed.jsonl", {"a/1": "x"}))
    key = job.status().key
    assert Job.submit(bench.collection, job.request, key).id == job.id
    write_result(job)
    new = Job.submit(bench.collection, job.request, key)
    assert Job.find(bench.url, key).id == new.id > job.id
    assert Job.find(bench.url, "unknown") is None


def test_a_finished_job_stays_finished(bench):
    job = bench.resolve(bench.feed("feed.jsonl", {"a/1": "x"}))
    job.scratch.put("state", b"1")
    job.kept.put("wrappers", b"2")
    assert write_result(job) == publish(job)
    job.fail("too late")
    with pytest.raises(JobOver, match="has finished"), job.stage("search"):
        pass
    assert job.status().state == "finished"
    assert (job.scratch.get("state"), bench.submit().kept.get("wrappers")) == (None, b"2")


def test_blobs_and_iterations_are_replaced_by_a_retry(bench):
    job, long_name = bench.submit(), "b/\0" + "".join(map(str, range(3000)))
    assert job.try_start()
    job.scratch.put_many({"a": b"old", long_name: b"", "b/2": b"x"})
    job.scratch.put("a", b"new")
    job.scratch.delete(["b/2"])
    assert job.scratch.names("b/") == [long_name]
    assert job.scratch.get_many(["a", long_name, "b/2"]) == {"a": b"new", long_name: b""}
    for saved in (report(2, 5), report(1, 9), report(2, 6)):
        job.save_iteration(saved)
    assert job.iterations() == [report(1, 9), report(2, 6)]


def test_seeds_hold_until_others_are_given(bench):
    feed, seeds = bench.feed("feed.jsonl", {"a/1": "x"}), bench.folder / "seeds.txt"
    for given in ("AB-100", "CD-200"):
        seeds.write_text(given)
        bench.run(feed, seeds_file=seeds)
        bench.run()
        assert bench.submit().seeds == (given,)
