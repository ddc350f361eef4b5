"""Crawls that land in the inbox: the schedule, asset events and backfills."""

import json
import shutil
import subprocess
from datetime import UTC, date, datetime, timedelta

import pytest
from playwright.sync_api import expect

from benchmarks.dag_runs import eventually
from raf import link
from raf.evaluation.scoring import Judged, score
from raf.example import example_shops, shop_pages, write_crawl
from raf.pipeline.folder import find_collection
from raf.store.shards import list_crawls
from tests.airflow.support import PATIENCE_MS, links, write_chain

pytestmark = pytest.mark.slow


@pytest.fixture
def inbox(up):
    yield up.home.inbox
    for folder in up.home.inbox.iterdir():
        shutil.rmtree(folder)


def test_a_scheduled_run_with_an_empty_inbox_skips_and_never_links_the_example(up):
    first = up.runs.all()[0]
    assert (first["run_type"], first["state"], first["note"]) == ("scheduled", "success", "Nothing new in the inbox.")
    assert set(up.states(first).values()) == {"skipped"}


def test_asset_events_link_each_finished_crawl_once(up, inbox):
    finished, unfinished = inbox / "2023-03-01", inbox / "2023-03-02"
    write_chain(finished, slice(2), 3)
    write_chain(unfinished, slice(2, 3), 3)
    (finished / "_SUCCESS").touch()
    (asset,) = up.runs.call("GET", "/assets", name_pattern="raf_inbox")["assets"]

    def wake(count):
        up.runs.call("POST", "/assets/events", {"asset_id": asset["id"]})
        return eventually(lambda: up.runs.all(run_type="asset_triggered")[count - 1 :])[0]

    woken = [wake(1), wake(2)]
    notes = sorted(up.succeeded(run)["note"] for run in woken)
    left = "Left in the inbox: `2023-03-02` has no _SUCCESS file yet."
    assert "read `2023-03-01`" in notes[0]
    assert left in notes[0]
    assert notes[1] == f"Nothing in the inbox is ready to link.\n\n{left}"
    assert all("2023-03-02 has no _SUCCESS file yet" in up.tab(run) for run in woken)
    main = up.home.results("main")
    assert [(crawl.location, crawl.state) for crawl in list_crawls(find_collection(main))] == [
        (str(finished), "linked")
    ]
    assert len({row["site"] for row in links(main)}) == 2


def test_a_damaged_crawl_fails_its_run_and_is_read_whole_once_repaired(up, inbox, tmp_path):
    write_chain(crawl := inbox / "2023-04-01", slice(2), 2)
    file = max(crawl.iterdir())
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    (crawl / "_SUCCESS").touch()
    run = up.runs.ended(up.runs.trigger(inbox=True, out=str(tmp_path)))
    pages, first_job = len(links(tmp_path)), up.runs.job_id(run)
    assert run["state"] == "failed"
    for words in (f"Files are damaged in {crawl}", f"{pages} pages added", file.name):
        assert words in run["note"]
    assert "Files are damaged" in up.tab(run)

    file.write_bytes(whole)
    up.runs.clear(run)
    note = up.succeeded(run)["note"]
    assert "damaged" not in note
    assert f"{len(links(tmp_path)) - pages} pages added" in note
    assert len(links(tmp_path)) == link(crawl, tmp_path / "whole", workers=1).counts.pages > pages
    assert f"this run made job {first_job}." in up.tab(run)


def write_three_days(inbox, first):
    """Each day has other shops, and crawls one of the day before again, with part of its stock."""
    shops, days = example_shops(models=8), []
    for day in range(3):
        days.append(inbox / str(first + timedelta(day)))
        again = [(shop, stock[::2]) for shop, stock in shops[max(0, 3 * day - 1) : 3 * day]]
        for shop, stock in shops[3 * day : 3 * day + 3] + again:
            write_crawl(days[-1], shop_pages(shop, stock), date=days[-1].name)
        (days[-1] / "_SUCCESS").touch()
    return days


def wait_for_backfills(up):
    """Airflow allows one at a time, and is late to see that one is over."""
    eventually(
        lambda: all(past["completed_at"] for past in up.runs.call("GET", "/backfills", dag_id="raf_link")["backfills"])
    )


def runs_of(up, days):
    """Once there is one for each day, and all have succeeded."""

    def look():
        runs = {run["logical_date"][:10]: run for run in up.runs.all(run_type="backfill")}
        return all(day.name in runs for day in days) and [runs[day.name] for day in days]

    return [up.succeeded(run) for run in eventually(look)]


def arrivals(out):
    return [crawl.location for crawl in list_crawls(find_collection(out))]


def assert_agrees_with_one_run(out, days):
    link(days, whole := out.with_name("at once"), workers=1)
    at_once, backfilled = ({row["page"]: row for row in links(folder)} for folder in (whole, out))
    assert at_once.keys() == backfilled.keys()
    for level in ("product", "model"):
        judged = [
            Judged(page, row["site"], row[level] or page, backfilled[page][level] or page)
            for page, row in at_once.items()
        ]
        assert score(judged).f1 >= 0.99


def test_the_backfill_form_links_the_last_three_days_into_the_folder_that_is_typed(up, inbox, page, tmp_path):
    """Yesterday has a scheduled run already. Reprocessing then finds nothing, and each run still shows what it did."""
    days, out = write_three_days(inbox, datetime.now(UTC).date() - timedelta(3)), tmp_path / "backfilled"
    wait_for_backfills(up)
    up.log_in(page)
    page.get_by_role("button", name="Trigger").first.click()
    form = page.get_by_role("dialog").filter(has_text="raf_link")
    form.get_by_text("Backfill", exact=True).click()
    override = form.get_by_label("Override parameters on existing runs")
    for place, day in enumerate((days[0], days[-1])):
        form.get_by_test_id("datetime-input").nth(place).click()
        typed = page.get_by_placeholder("YYYY/MM/DD").filter(visible=True)
        typed.fill(day.name.replace("-", "/"))
        form.get_by_text("Date Range").click()
        typed.wait_for(state="detached")
    expect(form).to_contain_text("3 runs will be triggered", timeout=PATIENCE_MS)
    expect(override).not_to_be_checked()
    form.locator("#element_out").fill(str(out))
    form.get_by_role("button", name="Run Backfill").click()

    runs = runs_of(up, days)
    assert arrivals(out) == [str(day) for day in days]
    assert_agrees_with_one_run(out, days)
    assert all(f"read `{day.name}`" in run["note"] for day, run in zip(days, runs, strict=True))

    tabs = [up.tab(run) for run in runs]
    wait_for_backfills(up)
    dates = {"from_date": runs[0]["logical_date"], "to_date": runs[-1]["logical_date"]}
    up.runs.call("POST", "/backfills", {"dag_id": "raf_link", **dates, "reprocess_behavior": "completed"})
    for before, after, tab in zip(runs, runs_of(up, days), tabs, strict=True):
        assert after["note"].startswith(before["note"].partition("\n")[0] + " It has run again")
        assert up.tab(after) == tab


def test_a_backfill_from_a_shell_goes_backwards_and_reads_a_day_that_gets_no_run(up, inbox, tmp_path):
    days, out = write_three_days(inbox, date(2024, 2, 1)), tmp_path / "backfilled"
    write_chain(day_after := inbox / "2024-02-04")
    (day_after / "_SUCCESS").touch()
    taken = {"logical_date": "2024-02-02T00:00:00Z", "conf": {"crawls": ["a mistake"]}}
    up.runs.ended(up.runs.call("POST", "/dags/raf_link/dagRuns", taken))
    wait_for_backfills(up)
    options = ["--dag-id", "raf_link", "--from-date", "2024-02-01", "--to-date", "2024-02-03", "--run-backwards"]
    options += ["--max-active-runs", "1", "--dag-run-conf", json.dumps({"out": str(out)})]
    activate = up.home.path / "airflow" / "activate"
    subprocess.run(["sh", "-c", '. "$0" && airflow backfill create "$@"', activate, *options], check=True)

    runs_of(up, days[::2])
    assert arrivals(out) == [str(days[number]) for number in (2, 0, 1)]
    assert_agrees_with_one_run(out, days)
