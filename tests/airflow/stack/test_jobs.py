"""Jobs that a person triggers, under a real scheduler."""

from contextlib import contextmanager
from datetime import datetime

import pytest
from sqlalchemy import text

from benchmarks.dag_runs import eventually
from raf import link
from raf.example import write_large_example
from raf.pipeline.job import Job
from tests.airflow.support import assert_same_groups, iterations_held, links, raf, scores_held, write_chain

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def linked(up, chain):
    out = up.home.path / "my results"
    with scores_held(up.database) as wait_for_scores:
        run = up.runs.trigger(crawls=[chain.crawl], out=str(out))
        wait_for_scores()
        assert f"match: 0 of {len(links(chain.out)):,} pages scored" in up.tab(run)
    return up.succeeded(run), out


def job_of(up, run):
    return Job.open(up.database.url, up.runs.job_id(run))


def test_the_dags_find_the_groups_that_raf_link_does(up, linked, chain):
    run, out = linked
    iterations = [up.succeeded(iteration) for iteration in up.runs.iterations(run)]
    assert len(iterations) >= 3
    for iteration in iterations:
        assert up.states(iteration) == dict.fromkeys(["search", "extract", "filter", "iterate"], "success")
    assert set(up.states(run).values()) == {"success"}
    assert_same_groups(out, chain.out)
    assert (out / "catalog.jsonl").read_text()


def test_each_run_carries_a_note_with_its_counts(up, linked):
    run, out = linked
    assert f"read `crawl`: {len(links(out)):,} pages added" in run["note"]
    assert f"of {len(links(out)):,} pages linked" in run["note"]
    for iteration, report in zip(up.runs.iterations(run), job_of(up, run).iterations(), strict=True):
        note = up.succeeded(iteration)["note"]
        assert note.startswith(f"Iteration {report.number}: {report.sources.total} sources")
        assert note.endswith(f"({report.new_identifiers} new), {report.links.total} links.")


def test_the_command_line_reads_what_the_dags_made(linked, chain):
    _, out = linked
    assert chain.crawl in raf("crawls", "--out", out).stdout
    page = next(row for row in links(out) if row["product"])
    assert page["product"] in raf("explain", page["page"], "--out", out).stdout


def test_clearing_a_finished_iteration_is_harmless(up, linked):
    run, _ = linked
    before, first = job_of(up, run).iterations(), up.runs.iterations(run)[0]
    up.runs.clear(first)
    assert up.succeeded(first)["note"] == first["note"]
    assert set(up.states(first).values()) == {"skipped"}
    assert (job_of(up, run).status().state, job_of(up, run).iterations()) == ("finished", before)


@pytest.mark.parametrize("task", ["plan", "loop", "score", "resolve", "rows"])
def test_clearing_a_task_of_a_finished_run_is_harmless(up, linked, task):
    run, _ = linked
    cleared = {"dag_run_id": run["dag_run_id"], "task_ids": [task], "include_downstream": True}
    options = {"dry_run": False, "only_failed": False, "reset_dag_runs": True}
    up.runs.call("POST", "/dags/raf_link/clearTaskInstances", cleared | options)
    assert up.succeeded(run)["note"] == run["note"]
    assert up.states(run)[task] == "skipped"


def test_a_mistake_is_named_in_the_forms_words_and_leaves_the_note_once_it_is_mended(up, tmp_path):
    (tmp_path / "links.csv").write_text("mine")
    run = up.runs.ended(up.runs.trigger(inbox=True, out=str(tmp_path)))
    assert "choose another “Output folder”" in run["note"]
    up.runs.call("PATCH", up.runs.path(run), {"note": f"{run['note']}\n\nAnn is on it."})
    (tmp_path / "links.csv").unlink()
    up.runs.clear(run)
    assert up.succeeded(run)["note"] == "Ann is on it."


def test_a_bad_path_fails_in_the_first_task_and_is_not_retried(up):
    run = up.runs.ended(up.runs.trigger(crawls=["no/such <b>crawl"]))
    message = f"There is no crawl at {up.home.path}/no/such <b>crawl"
    assert (run["state"], run["note"]) == ("failed", f"Failed: `{message}`")
    assert [(task["task_id"], task["try_number"]) for task in up.runs.tasks(run) if task["try_number"]] == [
        ("submit", 1)
    ]
    tab = up.runs.api.get(f"{up.url}/raf/runs/raf_link/{run['dag_run_id']}").text
    assert message.replace("<b>", "&lt;b&gt;") in tab


@contextmanager
def second_iteration_refused(up):
    """A lasting fault of the real store."""
    database = up.database
    with database.write() as connection:
        connection.execute(text("ALTER TABLE raf_iterations ADD CONSTRAINT out_of_order CHECK (number <> 2) NOT VALID"))
    try:
        yield
    finally:
        with database.write() as connection:
            connection.execute(text("ALTER TABLE raf_iterations DROP CONSTRAINT out_of_order"))


def test_after_a_lasting_failure_one_clear_resumes_the_job(up, chain, tmp_path):
    with second_iteration_refused(up):
        run = up.runs.ended(up.runs.trigger(crawls=[chain.crawl], out=str(tmp_path)))
    job, (first, second) = job_of(up, run), up.runs.iterations(run)
    assert (run["state"], second["state"], job.status().state) == ("failed", "failed", "failed")
    assert "out_of_order" in run["note"]
    assert [task["try_number"] for task in up.runs.tasks(second) if task["task_id"] == "iterate"] == [4]
    assert not (tmp_path / "links.csv").exists()

    up.runs.clear(run)
    assert "pages linked" in up.succeeded(run)["note"]
    assert up.runs.job_id(run) == job.id
    assert up.runs.iterations(run)[0]["end_date"] == first["end_date"]
    assert_same_groups(tmp_path, chain.out)


def test_a_job_that_could_not_write_its_files_writes_them_after_one_clear(up, chain, tmp_path):
    (obstacle := tmp_path / "changes").touch()
    run = up.runs.ended(up.runs.trigger(crawls=[chain.crawl], out=str(tmp_path)))
    job = job_of(up, run)
    assert (up.states(run)["rows"], up.states(run)["export"]) == ("success", "failed")
    assert not (tmp_path / "links.csv").exists()

    obstacle.unlink()
    up.runs.clear(run)
    assert "pages linked" in up.succeeded(run)["note"]
    assert up.runs.job_id(run) == job.id
    assert_same_groups(tmp_path, chain.out)


def test_a_few_new_pages_of_a_large_collection_are_linked_with_no_loop(up, tmp_path):
    crawl = write_large_example(tmp_path, 10_500, as_feeds=True, later_share=0.01)
    first = link(crawl, tmp_path / "out", db=up.database.url.render_as_string(hide_password=False), workers=1)

    run = up.succeeded(up.runs.trigger(crawls=[str(tmp_path / "later")], out=str(tmp_path / "out")))

    assert up.runs.iterations(run) == []
    assert f"only those were linked, with what job {first.job} learnt" in up.tab(run)
    summary = job_of(up, run).status().summary
    assert summary.counts.pages == 10_500
    assert summary.counts.linked_pages - first.counts.linked_pages > summary.changes["added"] / 2


def test_a_withdrawal_queues_up_behind_the_job_that_links_the_crawl(up, tmp_path):
    out = str(tmp_path / "out")
    pair, third = (write_chain(tmp_path / name, shops, 3) for name, shops in [("a", slice(2)), ("b", slice(2, 3))])
    with iterations_held(up.database) as wait_for_iterate:
        first = up.runs.trigger(crawls=[pair, third], out=out)
        wait_for_iterate()
        second = up.runs.trigger(withdraw=[third], out=out)
        eventually(lambda: up.states(second)["queue"] in ("running", "up_for_reschedule"))
        assert (job_of(up, first).status().state, job_of(up, second).status().state) == ("running", "queued")
    up.succeeded(first)
    up.succeeded(second)
    (plan,) = [task for task in up.runs.tasks(second) if task["task_id"] == "plan"]
    assert datetime.fromisoformat(plan["start_date"]) > job_of(up, first).status().ended
    assert [job_of(up, run).status().summary.counts.sites for run in (first, second)] == [3, 2]
    assert len({row["site"] for row in links(out)}) == 2


def test_pausing_the_iterations_fails_the_run_with_the_reason(up, chain, tmp_path):
    def pause(is_paused):
        up.runs.call("PATCH", "/dags/raf_iteration", {"is_paused": is_paused}, update_mask="is_paused")

    try:
        with iterations_held(up.database) as wait_for_iterate:
            run = up.runs.trigger(crawls=[chain.crawl], out=str(tmp_path))
            wait_for_iterate()
            pause(True)
            run = up.runs.ended(run)
    finally:
        pause(False)
    assert run["state"] == "failed"
    assert all("raf_iteration is paused" in words for words in (run["note"], up.tab(run)))
    assert job_of(up, run).status().state == "failed"
    up.runs.ended(eventually(lambda: up.runs.iterations(run)[1:])[0])


def test_marking_a_run_as_failed_stops_its_loop_and_frees_the_collection(up, chain, tmp_path):
    with iterations_held(up.database) as wait_for_iterate:
        run = up.runs.trigger(crawls=[chain.crawl], out=str(tmp_path))
        wait_for_iterate()
        up.runs.call("PATCH", up.runs.path(run), {"state": "failed"})
        job = job_of(up, run)
        eventually(lambda: job.status().state == "failed")
    second = eventually(lambda: up.runs.iterations(run)[1:])[0]
    assert set(up.states(up.succeeded(second)).values()) == {"skipped"}
    assert max(task["try_number"] for task in up.runs.tasks(second)) == 1
    assert Job.submit(job.collection, job.request, "the next").try_start()
