"""A collection goes with its output folder: none is mixed with another, and none is cut off from its store."""

import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import pytest
from sqlalchemy import make_url

import raf
from raf.errors import RafError
from raf.pipeline import page_tables, publish, result_files
from raf.pipeline.folder import find_collection
from raf.pipeline.job import Job
from raf.pipeline.plan import make_request
from raf.tabular.read import read_table
from tests.pipeline.jobs import raf_command, run_raf
from tests.store.helpers import write_feed

KILLED_CATALOG = """
import os, runpy, signal
from raf.pipeline import catalog_files

catalog_files.read_records = lambda _: os.kill(os.getpid(), signal.SIGKILL)
runpy.run_module("raf", run_name="__main__")
"""


@pytest.fixture
def db(tmp_path):
    """A store outside the output folders."""
    return f"sqlite:///{tmp_path / 'shared.sqlite'}"


@pytest.fixture
def link(tmp_path):
    def link_shop(site, out, **options):
        feed = write_feed(tmp_path / "feeds" / f"{site}.jsonl", {f"{site}/1": "Orla X100"})
        return raf.link(feed, tmp_path / out, workers=1, **options)

    return link_shop


def sites(out):
    return "".join(row["site"] for row in read_table(out / "links.csv", ["site"]))


def test_a_folder_is_not_cut_off_from_its_store(link, database_url, tmp_path):
    link("a", "out")
    link("b", "other", db=database_url, collection="main")
    with pytest.raises(RafError, match=r"holds the result of another store, .*raf\.sqlite"):
        link("c", "out", db=database_url)
    with pytest.raises(RafError, match="holds the result of another store"):
        link("c", "out", db=database_url, collection="new")
    link("d", "out")
    assert sites(tmp_path / "out") == "ad"


def test_a_result_whose_store_is_gone_is_not_replaced(link, tmp_path):
    link("a", "out")
    (tmp_path / "out" / "raf.sqlite").unlink()
    with pytest.raises(RafError, match="holds a result that its store has lost"):
        link("b", "out")
    assert sites(tmp_path / "out") == "a"


def test_a_store_that_has_moved_is_accepted_when_its_collection_is_named(link, db, tmp_path):
    name = link("a", "out", db=db).collection
    (tmp_path / "shared.sqlite").rename(moved := tmp_path / "moved.sqlite")
    (tmp_path / "out").rename(tmp_path / "new")
    with pytest.raises(RafError, match="if its store has moved"):
        link("b", "new", db=f"sqlite:///{moved}")
    link("c", "new", db=f"sqlite:///{moved}", collection=name)
    assert sites(tmp_path / "new") == "ac"


def test_a_job_does_not_write_over_a_folder_that_took_the_place_of_its_own(link, db, tmp_path):
    def swap_folders(stage, _):
        if stage == "export":
            (tmp_path / "out").rename(tmp_path / "old")
            link("b", "out")

    with pytest.raises(RafError, match="has taken the folder"):
        link("a", "out", db=db, progress=swap_folders)
    assert sites(tmp_path / "out") == "b"


def test_of_two_collections_that_reach_one_folder_together_the_second_is_refused(link, tmp_path, monkeypatch):
    link("a", "out")
    others, exports = [], Event()
    write_job_files = publish.write_job_files

    def start_another(job, drafts):
        if job.collection.name == "first":
            options = {"collection": "second", "progress": lambda stage, _: stage == "export" and exports.set()}
            others.append(pool.submit(link, "c", "out", **options))
            assert exports.wait(60)
            wait(others, timeout=1)
        return write_job_files(job, drafts)

    monkeypatch.setattr(publish, "write_job_files", start_another)
    with ThreadPoolExecutor(1) as pool:
        link("b", "out", collection="first")
    with pytest.raises(RafError, match="has taken the folder"):
        others[0].result()
    assert (sites(tmp_path / "out"), find_collection(tmp_path / "out").name) == ("b", "first")


def test_a_folder_whose_first_job_failed_may_take_another_store(link, db, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(RafError, match="Nothing to link"):
        raf.link(tmp_path / "empty", tmp_path / "out")
    link("a", "out", db=db)
    link("b", "out")
    assert sites(tmp_path / "out") == "ab"


def test_one_server_under_another_address_is_the_same_store(link, postgres_url, tmp_path):
    url = make_url(postgres_url)
    link("a", "out", db=postgres_url)
    (tmp_path / "out").rename(tmp_path / "moved")
    link("b", "moved", db=f"{postgres_url}?connect_timeout=30")
    link("c", "moved", db=url.set(host=None, query={"host": url.host}).render_as_string(hide_password=False))
    assert sites(tmp_path / "moved") == "abc"


def test_a_renamed_folder_keeps_its_collection_and_a_new_one_gets_its_own(link, database_url, tmp_path):
    for site, renamed in (("a", "first"), ("b", "second")):
        link(site, "out", db=database_url)
        (tmp_path / "out").rename(tmp_path / renamed)
    link("c", "out", db=database_url)
    link("d", "first", db=database_url)
    link("e", "out", db=database_url)
    assert [sites(tmp_path / name) for name in ("first", "second", "out")] == ["ad", "b", "ce"]


def test_a_command_with_no_folder_does_not_write_over_the_one_that_took_the_place(link, db, tmp_path):
    name = link("a", "out", db=db).collection
    (tmp_path / "out").rename(tmp_path / "old")
    link("b", "out", db=db)
    with pytest.raises(RafError, match="now belongs to another collection"):
        raf.link([], db=db, collection=name)
    assert sites(tmp_path / "out") == "b"


@pytest.mark.parametrize("way_on", ["restore", "name"])
def test_a_folder_that_has_gone_is_continued_only_on_request(link, db, tmp_path, way_on):
    name = link("a", "out", db=db).collection
    shutil.rmtree(tmp_path / "out")
    with pytest.raises(RafError, match="the collection of an earlier folder at that path"):
        link("b", "out", db=db)
    if way_on == "restore":
        raf.link([], tmp_path / "out", db=db, workers=1)
    link("c", "out", db=db, collection=name if way_on == "name" else None)
    assert sites(tmp_path / "out") == "ac"


def test_a_copy_shares_the_collection_only_on_request(link, db, tmp_path):
    name = link("a", "out", db=db).collection
    copy = shutil.copytree(tmp_path / "out", tmp_path / "copy")
    for change in (lambda: link("b", "copy"), lambda: raf.withdraw(tmp_path / "feeds" / "a.jsonl", copy)):
        with pytest.raises(RafError, match=r"would share its collection with .*out"):
            change()
    assert raf.open_result(copy).counts.pages == 1
    link("c", "copy", collection=name)
    link("d", "out")
    assert sites(tmp_path / "out") == "acd"


def test_a_copy_with_its_own_store_goes_its_own_way(link, tmp_path):
    link("a", "out")
    shutil.copytree(tmp_path / "out", tmp_path / "copy")
    link("b", "copy")
    link("c", "out")
    assert (sites(tmp_path / "copy"), sites(tmp_path / "out")) == ("ab", "ac")


def test_a_file_that_jobs_begin_to_write_does_not_replace_the_users_own(link, tmp_path, monkeypatch):

    with monkeypatch.context() as earlier_release:
        tables = tuple(table for table in result_files.PAGE_TABLES if table is not page_tables.offers)
        earlier_release.setattr(result_files, "PAGE_TABLES", tables)
        link("a", "out")
    (own := tmp_path / "out" / "offers.csv").write_text("mine")
    with pytest.raises(RafError, match=r"would replace offers\.csv"):
        link("b", "out")
    assert (own.read_text(), sites(tmp_path / "out")) == ("mine", "a")


def catalogued_offers(out):
    return sum(len(json.loads(line)["offers"]) for line in (out / "catalog.jsonl").read_text().splitlines())


def test_a_catalogue_waits_for_the_running_job_and_later_jobs_renew_it(link, tmp_path):
    out, started = tmp_path / "out", []

    def start_catalog(stage, _):
        if stage == "export":
            started.append(subprocess.Popen(raf_command("catalog", "--out", out), stderr=subprocess.PIPE, text=True))
            assert started[0].stderr.readline().startswith("queued")

    link("a", "out")
    link("b", "out", progress=start_catalog)
    started[0].communicate(timeout=120)
    assert (started[0].returncode, catalogued_offers(out)) == (0, 2)
    link("c", "out")
    assert catalogued_offers(out) == 3


def test_a_catalogue_waits_for_a_job_of_the_dags_too(link, tmp_path):
    link("a", "out")
    job = Job.submit(find_collection(tmp_path / "out"), make_request([], tmp_path / "out"), "run")
    assert job.try_start()
    with subprocess.Popen(raf_command("catalog", "--out", job.out), stderr=subprocess.PIPE, text=True) as catalog:
        first_line = catalog.stderr.readline()
        job.fail("stopped")
        catalog.communicate(timeout=120)
    assert (first_line.split()[0], catalog.returncode) == ("queued", 0)


def test_the_next_job_renews_a_catalogue_that_has_fallen_behind(link, tmp_path):
    link("a", "out")
    for name in ("catalog.jsonl", "catalog.parquet", "attribute_map.csv"):
        (tmp_path / "out" / name).write_text("of an earlier result")
    link("b", "out")
    assert catalogued_offers(tmp_path / "out") == 2


def test_what_a_killed_catalogue_leaves_is_cleared_by_the_next_command(link, tmp_path):
    out = tmp_path / "out"
    link("a", "out")
    killed = subprocess.run([sys.executable, "-c", KILLED_CATALOG, "catalog", "--out", out], timeout=120)
    assert killed.returncode == -signal.SIGKILL
    assert not [*out.glob("*catalog*"), *out.glob("*.tmp")]
    assert run_raf("link", "--out", out).returncode == 0
    assert not [*out.rglob("*.tmp"), *out.glob(".raf-drafts*")]
