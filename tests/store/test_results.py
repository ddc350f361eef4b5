import pyarrow.parquet
import pytest
from msgspec.structs import replace

from raf.errors import RafError
from raf.page.model import PageRef
from raf.pipeline.export import export_parquet
from raf.pipeline.job import Job
from raf.pipeline.page_rows import WRITE_ROWS
from raf.pipeline.publish import publish
from raf.pipeline.run import write_result
from raf.pipeline.state import MissingState
from raf.pipeline.steps import run_shards
from raf.resolve.result import Linkage
from tests.store.helpers import link_by_title

CHANGE_COLUMNS = ("page", "change", "product", "previous_product")


def test_pages_products_models_and_sites_are_looked_up(bench):
    pages = {f"{site}/{n:03}": f"model{n // 2} colour{n % 2}" for site in "abc" for n in range(100)}
    counts = bench.run(bench.feed("feed.jsonl", pages)).counts
    assert (counts.pages, counts.linked_products, counts.linked_models, counts.largest_product) == (300, 100, 50, 3)
    result = bench.collection.result()
    page = result.page(PageRef("b", "b/070"))
    assert result.named("b/070") == [page] == result.at([170])
    assert [link.name for link in result.product(page.product)] == ["a/070", "b/070", "c/070"]
    assert [link.name for link in result.model(page.model)] == [f"{site}/07{n}" for site in "abc" for n in (0, 1)]
    assert [link.name for link in result.links("b")] == [name for name in pages if name[0] == "b"]
    assert result.page(PageRef("a", "b/070")) is None
    assert result.product("") == result.model("\0") == result.named("\0") == list(result.links("d")) == []


def test_nuls_and_long_urls_fail_no_batch(bench):
    job = bench.read(bench.feed("feed.jsonl", {"a/1": "x", "a/2": "y\0z"}))
    plain, odd = link_by_title(job).pages
    url = "https://a/?" + "".join(map(str, range(5000)))
    odd = replace(odd, ref=PageRef("a\0", url), name=url, url=url, title="\0\uffff0000 100% %s ?")
    job.save_linkage(Linkage([plain, odd], [], [], []))
    assert job.result().page(odd.ref) == job.result().named(url)[0] == replace(odd, product="p2", model="m2")


def test_readers_see_only_the_last_finished_result(bench):
    with pytest.raises(RafError, match="No job has finished"):
        bench.collection.result()
    bench.run(bench.feed("1.jsonl", {"a/1": "old"}))
    files = (bench.out / "links.csv").read_bytes()
    job, being_read = bench.resolve(bench.feed("2.jsonl", {"a/1": "new"})), bench.collection.result()
    assert (bench.titles(), (bench.out / "links.csv").read_bytes()) == ({"a/1": "old"}, files)
    write_result(job)
    assert bench.titles() == {"a/1": "new"}
    assert [link.title for link in being_read.links()] == ["old"]
    bench.run()
    with pytest.raises(RafError, match="newer ones have replaced it"):
        list(being_read.links())


def test_ids_last_and_merges_and_splits_are_recorded(bench):
    bench.run(bench.feed("1.jsonl", {"b/1": "m x", "c/1": "m x", "d/1": "m y", "e/1": "m z"}))
    assert bench.products() == {"b/1": "p1", "c/1": "p1", "d/1": "p2", "e/1": "p3"}
    merge = bench.run(bench.feed("2.jsonl", {"a/1": "m new", "d/1": "m x"}))
    assert bench.rows("changes.csv", *CHANGE_COLUMNS) == [("a/1", "added", "p4", ""), ("d/1", "merged", "p1", "p2")]
    split = bench.run(bench.feed("3.jsonl", {"b/1": "m other"}))
    assert bench.rows("changes.csv", *CHANGE_COLUMNS) == [("b/1", "split", "p5", "p1")]
    assert bench.rows("id_history.csv", "job", "change", "old_id", "new_id") == [
        (str(merge.job), "merged", "p2", "p1"),
        (str(split.job), "split", "p1", "p5"),
    ]
    assert len(bench.rows(f"changes/job-{merge.job:06}.csv", "page")) == 2
    assert bench.run().changes == {}


def test_saving_a_linkage_again_gives_the_same_ids(bench):
    bench.run(bench.feed("1.jsonl", {"a/1": "x", "b/1": "x"}))
    job = bench.resolve(bench.feed("2.jsonl", {"b/1": "y"}))
    first = list(job.result().links())
    job.save_linkage(link_by_title(job))
    assert list(job.result().links()) == first


def test_an_offer_with_no_link_stops_the_job_and_drops_no_other(bench):
    job = bench.resolve(bench.feed("1.jsonl", {"a/1": "x", "a/2": "y", "a/3": "z"}))
    linkage = link_by_title(job)
    job.save_linkage(replace(linkage, pages=linkage.pages[::2]))
    with pytest.raises(ValueError, match="a/2"):
        write_result(job)


def test_parquet_has_every_row_once_in_groups_that_span_runs_of_pages(bench, monkeypatch, tmp_path):
    monkeypatch.setattr("raf.pipeline.page_tables.PAGES_A_RUN", 2)
    monkeypatch.setattr("raf.pipeline.export.ROWS_PER_GROUP", 4)
    titles = {f"a/{n}": f"title {n}" for n in range(9)}
    bench.run(bench.feed("1.jsonl", titles))
    list(export_parquet(Job.last_finished(bench.collection), tmp_path))
    file = pyarrow.parquet.ParquetFile(tmp_path / "links.parquet")
    assert (file.read()["page"].to_pylist(), file.num_row_groups) == (list(titles), 3)


def test_csv_has_every_row_once_from_batches_that_were_written_in_runs_and_in_any_order(bench, monkeypatch):
    monkeypatch.setattr("raf.pipeline.batches.BATCH_PAGES", 5)
    monkeypatch.setattr("raf.pipeline.page_rows.PAGES_A_RUN", 2)
    titles = {
        f"{site}/{n}": f"title {n}" for site, size in {"a": 4, "b": 9, "c": 2, "d": 1}.items() for n in range(size)
    }
    job = bench.resolve(bench.feed("1.jsonl", titles))
    for batch in (2, 0, 1, 0):
        run_shards(job, WRITE_ROWS, [batch])
    assert publish(job).offer_changes == {"new": 16}
    assert bench.rows("links.csv", "page", "title") == bench.rows("offers.csv", "page", "title") == list(titles.items())


def test_no_file_is_published_while_a_batch_lacks_its_rows(bench, monkeypatch):
    monkeypatch.setattr("raf.pipeline.batches.BATCH_PAGES", 1)
    job = bench.resolve(bench.feed("1.jsonl", {"a/1": "x", "b/1": "y"}))
    run_shards(job, WRITE_ROWS, [0])
    with pytest.raises(MissingState):
        publish(job)
    assert not list(bench.out.glob("*.csv"))


def test_a_file_that_cannot_be_written_leaves_the_old_set_and_result(bench, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    bench.run(bench.feed("1.jsonl", {"a/1": "old"}))
    before = {file: file.is_file() and file.read_bytes() for file in bench.out.rglob("*")}
    job = bench.resolve(bench.feed("2.jsonl", {"a/1": "new"}))
    with monkeypatch.context() as patch, pytest.raises(RafError, match="No space left"):
        patch.setattr("raf.pipeline.job_tables.read_skips", full_disk)
        write_result(job)
    assert {file: file.is_file() and file.read_bytes() for file in bench.out.rglob("*")} == before
    assert bench.titles() == {"a/1": "old"}
    write_result(job)
    assert bench.rows("links.csv", "title") == [("new",)]
