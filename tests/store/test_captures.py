"""Which capture of a page counts, and what is read and parsed to find out."""

import gzip
import os

import pytest
from sqlalchemy import func, select

from raf.errors import RafError
from raf.pipeline import ingest as ingest_module
from raf.pipeline.ingest import choose_pages, ingest, ingest_all, ingest_shard
from raf.pipeline.job import Job
from raf.pipeline.plan import plan
from raf.store import captures as captures_module
from raf.store.shards import list_crawls
from raf.store.tables import chunks, contents
from tests.store.days import response
from tests.store.helpers import Workbench


def count_rows(bench, table):
    with bench.collection.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def warc_response(url, date, title):
    http = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<html><body><h1>{title}</h1></body></html>"
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}T12:00:00Z\r\n"
    return f"{head}Content-Type: application/http\r\nContent-Length: {len(http)}\r\n\r\n{http}\r\n\r\n".encode()


@pytest.mark.parametrize(
    ("dates_by_arrival", "winner"),
    [([2, 1], 0), ([1, 1], 1), ([None, None], 1), ([1, None], 1), ([None, 1], 1), ([2, None, 1], 1), ([1, None, 2], 2)],
)
def test_dates_decide_and_else_arrival(tmp_path, dates_by_arrival, winner):
    bench = Workbench(tmp_path)
    crawls = [
        bench.feed(f"{number}/{f'2024-05-0{day}' if day else 'feed'}.jsonl", {"a/1": f"crawl {number}"})
        for number, day in enumerate(dates_by_arrival)
    ]
    summary = bench.run(*crawls)
    assert bench.titles() == {"a/1": f"crawl {winner}"}
    assert (summary.reading.entries, summary.reading.older) == (len(crawls), len(crawls) - 1)


def test_a_later_crawl_wins_whatever_the_files_times(bench):
    bench.run(bench.feed("z.jsonl", {"a/1": "old", "a/2": "only"}))
    os.utime(later := bench.feed("y.jsonl", {"a/1": "new"}), (0, 0))
    bench.run(later)
    assert bench.titles() == {"a/1": "new", "a/2": "only"}


def test_within_a_job_the_later_crawl_and_the_later_file_win(bench):
    bench.feed("z/1.jsonl", {"a/1": "old", "a/2": "old"})
    first = bench.feed("z/2.jsonl", {"a/2": "new"}).parent
    bench.run(first, bench.feed("y.jsonl", {"a/1": "new"}))
    assert bench.titles() == {"a/1": "new", "a/2": "new"}


def test_a_folders_date_beats_the_order_of_arrival(bench):
    bench.run(bench.feed("2024-05-02/feed.jsonl", {"a/1": "new"}).parent)
    bench.run(bench.feed("2024-05-01/feed.jsonl", {"a/1": "old"}).parent)
    assert bench.titles() == {"a/1": "new"}


def test_a_warc_date_beats_the_folders_and_tracking_makes_no_new_page(bench):
    url = "https://shop.example/p/1"
    for folder, record in {
        "2024-05-01": warc_response(f"{url}?utm_source=mail", "2024-06-01", "Captured in June"),
        "2024-05-02": warc_response(url, "2024-04-01", "Captured in April"),
    }.items():
        (bench.folder / folder).mkdir()
        (bench.folder / folder / "crawl.warc.gz").write_bytes(gzip.compress(record))
        bench.run(bench.folder / folder)
    assert bench.titles() == {f"{url}?utm_source=mail": "Captured in June"}


def test_a_crawl_is_not_read_twice(bench):
    bench.run(feed := bench.feed("feed.jsonl", {"a/1": "x"}))
    job = bench.submit(feed)
    assert job.try_start()
    assert plan(job) == []


def test_only_new_and_changed_pages_are_parsed(bench):
    pages = {f"a/{n}": f"title {n}" for n in range(20)}
    assert bench.run(bench.feed("feed.jsonl", pages)).reading.parsed == 20
    assert bench.run(bench.feed("feed.jsonl", pages | {"a/1": "changed", "b/1": "new"})).reading.parsed == 2
    assert bench.run(bench.feed("copy.jsonl", pages | {"a/1": "changed"})).reading.parsed == 0
    assert bench.titles() == pages | {"a/1": "changed", "b/1": "new"}


def test_an_old_crawl_that_grows_does_not_bring_its_old_pages_back(bench):
    old = bench.feed("old.jsonl", {"a/1": "old"})
    bench.run(old, bench.feed("new.jsonl", {"a/1": "new"}))
    bench.run(bench.feed("old.jsonl", {"a/1": "old", "a/2": "more"}))
    assert bench.titles() == {"a/1": "new", "a/2": "more"}


def test_a_feed_that_is_overwritten_loses_no_page_and_stores_each_content_once(bench):
    bench.run(bench.feed("feed.jsonl", {"a/1": "first", "b/1": "gone from the feed"}))
    for title in ("second", "first", "third", "fourth", "fifth"):
        bench.run(bench.feed("feed.jsonl", {"a/1": title}))
        assert bench.titles() == {"a/1": title, "b/1": "gone from the feed"}
    assert count_rows(bench, contents) == 6


def test_a_page_whose_bytes_differ_only_in_tokens_is_stored_once(bench):
    for day in range(3):
        head = f'<meta name="csrf-token" content="{day}"><script>var served = {day};</script>'
        html = f"<html><head>{head}</head><body><h1>Lamp</h1></body></html>"
        (warc := bench.folder / f"{day}.warc").write_bytes(response("https://shop.example/1", html, day))
        bench.run(warc)
    assert count_rows(bench, contents) == 1
    assert bench.rows("offers.csv", "last_seen") == [("2024-05-03 06:00:00+00:00",)]


def test_withdrawing_a_crawl_restores_older_captures(bench):
    bench.run(old := bench.feed("old.jsonl", {"a/1": "old", "a/2": "same"}))
    bench.run(new := bench.feed("new.jsonl", {"a/1": "new", "a/2": "same", "a/3": "extra"}))
    assert bench.run(withdraw=[new]).changes == {"removed": 1}
    assert bench.titles() == {"a/1": "old", "a/2": "same"}
    assert [(c.location, c.state) for c in list_crawls(bench.collection)] == [
        (str(old), "linked"),
        (str(new), "withdrawn"),
    ]
    bench.run(new)
    bench.run(withdraw=[old])
    bench.run()
    assert bench.titles() == {"a/1": "new", "a/2": "same", "a/3": "extra"}


def test_an_unknown_crawl_cannot_be_withdrawn(bench):
    bench.run(bench.feed("feed.jsonl", {"a/1": "x"}))
    with pytest.raises(RafError, match="has no crawl"):
        bench.run(withdraw=[bench.folder / "other.jsonl"])


def test_a_failed_job_adds_and_withdraws_nothing_but_keeps_its_shards(bench):
    bench.run(good := bench.feed("good.jsonl", {"a/1": "x"}))
    bench.read(other := bench.feed("other.jsonl", {"b/1": "y"}), withdraw=[good]).fail("stopped")
    bench.run()
    assert bench.titles() == {"a/1": "x"}
    assert bench.run(other).reading.parsed == 0
    assert bench.titles() == {"a/1": "x", "b/1": "y"}


def test_pages_are_not_chosen_before_all_shards_are_read(bench):
    job = bench.submit(bench.feed("feed.jsonl", {"a/1": "x"}))
    assert job.try_start()
    (batch,) = plan(job)
    with pytest.raises(RafError, match="still to read"):
        choose_pages(job)
    ingest(job, batch * 2)
    assert choose_pages(job) == 1


def test_a_large_shard_is_saved_in_parts_that_a_retry_does_not_parse_again(bench, monkeypatch):
    monkeypatch.setattr(captures_module, "BUFFER_PAGES", 500)
    pages = {f"a/{n:04}": f"title {n}" for n in range(1200)}
    job = bench.submit(bench.feed("feed.jsonl", pages))
    assert job.try_start()
    ((shard,),) = plan(job)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(captures_module.ShardWriter, "finish", lambda *_: 1 / 0)
        ingest_shard(job, shard)
    ingest_shard(job, shard)
    assert (job.reading().parsed, choose_pages(job)) == (200, 1200)
    assert [(s.name, s.title) for s in job.pages.summaries("a")] == list(pages.items())


def test_a_page_that_breaks_the_parser_is_skipped_alone(bench, monkeypatch):
    summarise = ingest_module.summarise
    monkeypatch.setattr(ingest_module, "summarise", lambda page: summarise(page) if page.name != "a/2" else [][0])
    feed = bench.feed("feed.jsonl", {"a/1": "x", "a/2": "y", "a/3": "z"})
    summary = bench.run(feed)
    assert (summary.counts.pages, summary.reading.skipped) == (2, {"parser fault": 1})
    assert bench.rows("skipped.csv", "where") == [(f"{feed}:2",)]


def test_chunks_give_only_current_pages_and_keep_their_ids_until_they_change(bench):
    def ids(job):
        return {site: [chunk.id for chunk in job.pages.chunks(site)] for site in job.pages.sites()}

    first = bench.read(feed := bench.feed("1.jsonl", {"a/1": "x", "a/2": "y", "b/1": "z"}))
    first.fail("only its pages are wanted")
    second = bench.read(feed, bench.feed("2.jsonl", {"a/1": "new"}))
    assert second.pages.sites() == {"a": 2, "b": 1}
    assert ids(first)["b"] == ids(second)["b"]
    assert not set(ids(first)["a"]) & set(ids(second)["a"])
    assert [page.regions.texts[:1] for page in second.pages.find("a", ["a/2", "a/1", "a/9"])] == [["new"], ["y"]]


def test_a_sites_pages_that_are_scattered_over_shards_end_in_one_chunk(bench):
    parts = [{f"{site}/{part}{n}": f"{site} {part} {n}" for site in "ab" for n in range(3)} for part in range(5)]
    feeds = [bench.feed(f"{number}.jsonl", part) for number, part in enumerate(parts)]
    bench.run(*feeds)
    assert count_rows(bench, chunks) == 2
    bench.run(withdraw=[feeds[2]])
    assert bench.titles() == parts[0] | parts[1] | parts[3] | parts[4]


def test_the_workers_share_the_parsing_of_a_shard_that_cannot_be_split(bench, monkeypatch):
    monkeypatch.setattr(ingest_module, "SHARD_BYTES", 1)
    pages = [(f"a/{n}", f"title {n}") for n in range(1600)]
    (feed := bench.folder / "feed.jsonl.gz").write_bytes(gzip.compress(bench.feed("plain", pages).read_bytes()))
    job = Job.open(bench.url, bench.submit(feed).id, workers=2)
    assert job.try_start()
    plan(job)
    assert len(list(ingest_all(job))) == 1
    choose_pages(job)
    assert {summary.name: summary.title for summary in job.pages.summaries("a")} == dict(pages)


def test_collections_never_mix(bench):
    other = Workbench(bench.folder, bench.url, "other")
    bench.run(shared := bench.feed("shared.jsonl", {"a/1": "x"}))
    assert other.run(shared, other.feed("more.jsonl", {"a/1": "y", "b/1": "y"})).reading.parsed == 3
    for _ in range(3):
        other.run(withdraw=[shared])
    bench.run()
    assert (bench.titles(), other.titles()) == ({"a/1": "x"}, {"a/1": "y", "b/1": "y"})
