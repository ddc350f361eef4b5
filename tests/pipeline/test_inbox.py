import gzip
from datetime import UTC, datetime

import pytest

from raf.crawl.dates import crawl_date
from raf.errors import RafError
from raf.pipeline.inbox import DAMAGED, DONE_MARK, EMPTY, NO_FOLDER, UNDATED, UNFINISHED, scan_inbox
from tests.store.helpers import Workbench


@pytest.mark.parametrize(
    ("location", "date"),
    [
        ("/in/2024-05-01", (2024, 5, 1)),
        ("/in/shops_20240501/", (2024, 5, 1)),
        ("/in/dt=2024-05-01/feed.jsonl", (2024, 5, 1)),
        ("/in/2024_05_01-second", (2024, 5, 1)),
        ("/in/2024-05-01T0630", (2024, 5, 1, 6, 30)),
        ("/in/2024-05-01-9999", (2024, 5, 1)),
        ("/in/2024-13-01", None),
        ("/in/01-05-2024", None),
        ("/in/4020240501123", None),
        ("/2024-05-01/project/crawl", None),
    ],
)
def test_the_date_of_a_crawl(location, date):
    assert crawl_date(location) == (date and datetime(*date, tzinfo=UTC))


def test_a_crawl_is_offered_when_it_is_complete_and_until_it_is_linked(tmp_path):
    bench, inbox = Workbench(tmp_path), tmp_path / "inbox"
    first, second, *_ = (
        str(bench.feed(f"inbox/{name}/feed.jsonl", {f"a/{name}": "x"}).parent)
        for name in ("2024-05-01", "2024-05-02", "2024-05-03", "undated")
    )
    for name in ("2024-05-01", "2024-05-02"):
        (inbox / name / DONE_MARK).touch()
    assert scan_inbox(bench.collection, inbox) == ([first, second], {"2024-05-03": UNFINISHED, "undated": UNDATED})
    window = datetime(2024, 5, 2, tzinfo=UTC), datetime(2024, 5, 3, tzinfo=UTC)
    assert scan_inbox(bench.collection, inbox, *window) == ([second], {"undated": UNDATED})
    bench.read(first).fail("stopped")
    assert scan_inbox(bench.collection, inbox).new == [first, second]
    assert bench.run(first, second).reading.skipped == {}
    bench.run(withdraw=[second])
    assert scan_inbox(bench.collection, inbox).new == []


def test_whatever_cannot_be_taken_is_named_with_its_reason(tmp_path):
    bench, inbox = Workbench(tmp_path), tmp_path / "inbox"
    for name in ("2024-05-01.jsonl", ".DS_Store", "2024-05-02/_SUCCESS", "2024-05-03/_SUCCESS.txt"):
        bench.feed(f"inbox/{name}", {})
    left = {"2024-05-01.jsonl": NO_FOLDER, "2024-05-02": EMPTY, "2024-05-03": UNFINISHED}
    assert scan_inbox(bench.collection, inbox) == ([], left)


def test_a_day_that_is_crawled_again_is_offered_again_but_not_one_that_is_tidied_away(tmp_path):
    bench, inbox = Workbench(tmp_path), tmp_path / "inbox"
    feed = bench.feed("inbox/2024-05-01/feed.jsonl", {"a/1": "x"})
    (mark := feed.with_name(DONE_MARK)).touch()
    bench.run(feed.parent)
    bench.feed("inbox/2024-05-01/more.jsonl", {"b/1": "x"})
    assert scan_inbox(bench.collection, inbox) == ([], {})
    mark.touch()
    assert scan_inbox(bench.collection, inbox).new == [str(feed.parent)]
    assert bench.run(feed.parent).counts.pages == 2
    feed.unlink()
    assert scan_inbox(bench.collection, inbox) == ([], {})


def test_a_damaged_crawl_is_named_until_it_is_repaired_and_then_read_again(tmp_path):
    bench, inbox = Workbench(tmp_path), tmp_path / "inbox"
    crawl = bench.feed("inbox/2024-05-01/a.jsonl", {"a/1": "x"}).parent
    whole = gzip.compress(bench.feed("b.jsonl", {"b/1": "x"}).read_bytes())
    (crawl / "b.jsonl.gz").write_bytes(whole[:20])
    (crawl / DONE_MARK).touch()
    assert bench.run(crawl).counts.pages == 1
    assert scan_inbox(bench.collection, inbox) == ([], {crawl.name: DAMAGED})
    (crawl / "b.jsonl.gz").write_bytes(whole)
    assert scan_inbox(bench.collection, inbox) == ([str(crawl)], {})
    assert bench.run(crawl).counts.pages == 2
    assert scan_inbox(bench.collection, inbox) == ([], {})


def test_a_missing_inbox_is_named(tmp_path):
    with pytest.raises(RafError, match=r"inbox .*nowhere"):
        scan_inbox(Workbench(tmp_path).collection, tmp_path / "nowhere")
