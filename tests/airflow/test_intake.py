"""What a run's parameters come to. None of this needs Airflow."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from raf import link
from raf.airflow.home import Home
from raf.airflow.intake import Order, submit_order
from raf.errors import RafError
from tests.airflow.support import write_chain


@pytest.fixture
def home(tmp_path):
    return Home.at(tmp_path / "home")


@pytest.fixture
def submit(home, postgres_url):
    return lambda key="run", **order: submit_order(Order(**order), home, postgres_url, key).job


def land(home, name, finished=True):
    crawl = write_chain(home.inbox / name, slice(1))
    if finished:
        (home.inbox / name / "_SUCCESS").touch()
    return crawl


def test_an_empty_form_gives_the_example_in_a_collection_of_its_own(home, submit):
    land(home, "2024-01-01")
    job = submit()
    assert (job.collection.name, job.out) == ("example", home.results("example"))
    assert job.request.crawls == tuple(str(home.path / "example" / day) for day in ("2026-01-15", "2026-01-16"))
    assert job.request.master == str(home.path / "example" / "master.csv")


def test_the_example_of_an_earlier_release_gives_way_to_todays(home, submit, postgres_url):
    old = write_chain(home.path / "example" / "crawl", slice(2))
    link(old, home.results("example"), db=postgres_url, collection="example", workers=1)
    request = submit().request
    assert request.withdrawn == (old,)
    assert all(Path(path).exists() for path in (*request.crawls, request.master))


def test_the_master_starts_at_the_home_and_the_word_none_ends_it(home, submit):
    crawl = land(home, "2024-01-01")
    with pytest.raises(RafError, match="no master at"):
        submit(crawls=(crawl,), master="mine.csv")
    (home.path / "mine.csv").write_text("id,title\n1,Kettle\n")
    assert submit(crawls=(crawl,), master="mine.csv").request.master == str(home.path / "mine.csv")
    assert submit(crawls=(crawl,), master="None").request.master == ""
    assert submit(crawls=(crawl,)).request.master is None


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


def test_a_folder_that_raf_link_made_is_continued_or_refused(home, submit, postgres_url):
    crawls = (land(home, "2024-01-01"),)
    link(crawls, home.results("own store"), workers=1)
    with pytest.raises(RafError, match=r"holds the result of another store, .*raf\.sqlite: choose another --out$"):
        submit(crawls=crawls, out="results/own store")
    shared = link(crawls, home.results("shared"), db=postgres_url, workers=1)
    assert submit(crawls=crawls, out="results/shared").collection.name == shared.collection


def test_a_renamed_folder_takes_its_collection_along(home, submit, postgres_url):
    crawls = (land(home, "2024-01-01"),)
    link(crawls, home.results("main"), db=postgres_url, collection="main", workers=1)
    home.results("main").rename(home.results("shoes"))
    names = [submit(key=out, crawls=crawls, out=out).collection.name for out in ("", "results/shoes")]
    assert names == ["main (2)", "main"]


def test_only_the_inbox_continues_a_folder_that_was_deleted(home, submit, postgres_url):
    link(land(home, "2024-01-01"), home.results("main"), db=postgres_url, collection="main", workers=1)
    shutil.rmtree(home.results("main"))
    new = land(home, "2024-01-02")
    with pytest.raises(RafError, match=r"earlier folder at that path.* restores its files$"):
        submit(crawls=(new,))
    job = submit(inbox=True)
    assert (job.collection.name, job.request.crawls) == ("main", (new,))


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
        ({"crawls": ("any",), "since": datetime(2024, 1, 1, tzinfo=UTC)}, "A backfill reads only the inbox"),
    ],
)
def test_a_mistake_is_named_before_a_job_is_queued(submit, order, message):
    with pytest.raises(RafError, match=message):
        submit(**order)
