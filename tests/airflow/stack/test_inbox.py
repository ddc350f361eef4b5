"""Crawls that land in the inbox: the schedule, asset events and backfills."""

import json
import shutil
import subprocess

import pytest

from benchmarks.dag_runs import eventually
from raf import link
from raf.evaluation.scoring import Judged, score
from raf.example import example_shops, shop_pages, write_crawl
from raf.pipeline.folder import find_collection
from raf.store.shards import list_crawls
from tests.airflow.support import links, write_chain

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
    assert "pages linked" in notes[0]
    assert notes[1] == "Nothing new in the inbox."
    main = up.home.results("main")
    assert [(crawl.location, crawl.state) for crawl in list_crawls(find_collection(main))] == [
        (str(finished), "linked")
    ]
    assert len({row["site"] for row in links(main)}) == 2


def write_three_days(inbox, month):
    """Each day has other shops, and crawls one of the day before again, with part of its stock."""
    shops, days = example_shops(models=8), []
    for day in range(3):
        days.append(inbox / f"{month}-0{day + 1}")
        again = [(shop, stock[::2]) for shop, stock in shops[max(0, 3 * day - 1) : 3 * day]]
        for shop, stock in shops[3 * day : 3 * day + 3] + again:
            write_crawl(days[-1], shop_pages(shop, stock), date=days[-1].name)
        (days[-1] / "_SUCCESS").touch()
    return days


def backfill_forwards_as_the_ui_does(up, month, out):
    dates = {"from_date": f"{month}-01T00:00:00Z", "to_date": f"{month}-03T00:00:00Z"}
    form = {"crawls": None, "inbox": False, "out": str(out), "seeds": None, "withdraw": None}
    up.runs.call("POST", "/backfills", {"dag_id": "raf_link", **dates, "max_active_runs": 1, "dag_run_conf": form})


def backfill_backwards_from_a_shell(up, month, out):
    options = ["--dag-id", "raf_link", "--from-date", f"{month}-01", "--to-date", f"{month}-03", "--run-backwards"]
    options += ["--max-active-runs", "1", "--dag-run-conf", json.dumps({"out": str(out)})]
    activate = up.home.path / "airflow" / "activate"
    subprocess.run(["sh", "-c", '. "$0" && airflow backfill create "$@"', activate, *options], check=True)


def is_backfilling(up):
    return not all(past["completed_at"] for past in up.runs.call("GET", "/backfills", dag_id="raf_link")["backfills"])


def runs_of(up, month):
    runs = [run for run in up.runs.all(run_type="backfill") if run["logical_date"].startswith(month)]
    assert len(runs) == 3
    return [up.succeeded(run) for run in runs]


@pytest.mark.parametrize(("month", "backwards"), [("2024-01", False), ("2024-02", True)], ids=["forwards", "backwards"])
def test_a_backfill_agrees_with_one_run_over_all_its_crawls(up, inbox, tmp_path, month, backwards):
    days = write_three_days(inbox, month)
    write_chain(day_after := inbox / f"{month}-04")
    (day_after / "_SUCCESS").touch()
    eventually(lambda: not is_backfilling(up))  # Airflow allows one at a time, and is late to see that one is over.
    start = backfill_backwards_from_a_shell if backwards else backfill_forwards_as_the_ui_does
    start(up, month, tmp_path / "backfilled")
    link(days, tmp_path / "at once", workers=1)
    runs_of(up, month)

    arrivals = [crawl.location for crawl in list_crawls(find_collection(tmp_path / "backfilled"))]
    assert arrivals == [str(day) for day in (reversed(days) if backwards else days)]
    at_once, backfilled = ({row["page"]: row for row in links(tmp_path / name)} for name in ("at once", "backfilled"))
    assert at_once.keys() == backfilled.keys()
    for level in ("product", "model"):
        judged = [
            Judged(page, row["site"], row[level] or page, backfilled[page][level] or page)
            for page, row in at_once.items()
        ]
        assert score(judged).f1 >= 0.99
