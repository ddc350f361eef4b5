"""What a run's parameters come to. None of this needs Airflow."""

from datetime import UTC, datetime

import pytest

from raf.airflow.home import Home
from raf.airflow.intake import Order, submit_order
from raf.errors import RafError
from tests.airflow.support import write_chain


@pytest.fixture
def home(tmp_path):
    return Home.at(tmp_path / "home")


@pytest.fixture
def submit(home, postgres_url):
    return lambda key="run", **order: submit_order(Order(**order), home, postgres_url, key)


def land(home, name, finished=True):
    crawl = write_chain(home.inbox / name, slice(1))
    if finished:
        (home.inbox / name / "_SUCCESS").touch()
    return crawl


def test_an_empty_form_gives_the_example_in_a_collection_of_its_own(home, submit):
    land(home, "2024-01-01")
    job = submit()
    assert (job.collection.name, job.out) == ("example", home.results("example"))
    assert job.request.crawls == (str(home.path / "example" / "crawl"),)


def test_a_users_crawl_never_joins_the_example(home, submit):
    crawl = land(home, "2024-01-01")
    assert submit(crawls=(crawl,)).collection.name == "main"
    for order in ({"crawls": (crawl,)}, {"inbox": True}):
        with pytest.raises(RafError, match="kept for the example"):
            submit(out="results/../results/example/", **order)


def test_each_output_folder_is_a_collection(home, submit, tmp_path):
    crawls = (land(home, "2024-01-01"),)
    outs = ["", "results/main", "results/shoes", str(tmp_path / "main")]
    names = [submit(key=out, crawls=crawls, out=out).collection.name for out in outs]
    assert names == ["main", "main", "shoes", str(tmp_path / "main")]


def test_paths_are_taken_as_people_type_them(home, submit, monkeypatch):
    crawl = land(home, "2024-01-01")
    monkeypatch.setenv("HOME", str(home.path))
    assert submit(crawls=(" inbox/2024-01-01/ ", f"{crawl}\r", "~/inbox/2024-01-01")).request.crawls == (crawl,)


def test_the_inbox_gives_finished_crawls_and_a_backfill_only_those_of_its_dates(home, submit):
    assert submit(inbox=True) is None
    first, second = land(home, "2024-01-01"), land(home, "2024-01-02")
    land(home, "2024-01-03", finished=False)
    assert submit(inbox=True).request.crawls == (first, second)
    days = [datetime(2024, 1, day, tzinfo=UTC) for day in (2, 3, 4)]
    assert submit(inbox=True, since=days[0], until=days[1]).request.crawls == (second,)
    assert submit(inbox=True, since=days[1], until=days[2]) is None


def test_a_cleared_run_keeps_its_job_unless_it_now_asks_for_more(home, submit):
    land(home, "2024-01-01")
    job = submit(inbox=True)
    assert job.try_start()
    assert submit(inbox=True).id == job.id
    land(home, "2024-01-02")
    assert submit(inbox=True).try_start()
    assert job.status().state == "failed"


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ({"crawls": ("missing",)}, "There is no crawl at .*home/missing"),
        ({"inbox": True, "seeds": "missing.txt"}, "missing.txt"),
        ({"withdraw": ("never linked",)}, "has no crawl .*never linked"),
        ({"out": "results/new"}, "Nothing has been linked into .*new yet"),
        ({"inbox": True, "out": "memory://results"}, "not a URL"),
    ],
)
def test_a_mistake_is_named_before_a_job_is_queued(submit, order, message):
    with pytest.raises(RafError, match=message):
        submit(**order)
