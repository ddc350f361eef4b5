"""Offers over time: what counts as a change, and that the order of linking has no effect on it."""

import random
from decimal import Decimal

import pyarrow.parquet
import pytest

from raf.catalog.history.offers import changes
from raf.pipeline.export import export_parquet
from raf.pipeline.job import Job
from raf.store.histories import histories_by_site
from tests.store.days import BLOCK_PAGE, SITES, State, date_of, name, response, write_days, write_site
from tests.store.helpers import Workbench

ALDER, BIRCH, _ = SITES
OFFERS = {number: State(f"{20 + number}.00", "InStock") for number in range(10)}


@pytest.fixture
def shop(tmp_path):
    return Workbench(tmp_path)


def crawl(bench, site, day, offers, not_found=(), folder=None):
    write_site(path := bench.folder / (folder or str(date_of(day))), site, day, offers, not_found)
    return path


def without(*numbers):
    return {number: state for number, state in OFFERS.items() if number not in numbers}


def news(bench):
    return bench.rows("offer_changes.csv", "page", "change", "old", "new")


def gone(bench):
    return [page for page, status in bench.rows("offers.csv", "page", "status") if status == "gone"]


def history(bench):
    result = bench.collection.result()
    return {(site, past.key): past.periods for site, of_site in histories_by_site(result) for past in of_site}


def all_changes(bench):
    names = {tuple(link.ref): link.name for link in bench.collection.result().links()}
    return sorted(
        (ref[0], names[ref], change.kind, change.old, change.new, str(change.seen.date()))
        for ref, periods in history(bench).items()
        for change in changes(periods)
    )


def test_thirty_days_give_exactly_the_known_changes_in_any_order(tmp_path):
    crawls, known = write_days(tmp_path, seed=1)
    assert {change for _, _, change, *_ in known} == {"new", "gone", "back", "price", "availability"}
    daily, reported, blocked = Workbench(tmp_path, name="daily"), [], []
    for day in crawls:
        blocked += daily.run(day).reading.blocked
        rows = daily.rows("offer_changes.csv", "site", "page", "change", "old", "new", "seen")
        reported += [(*row[:-1], row[-1][:10]) for row in rows]
    assert sorted(reported) == all_changes(daily) == known
    assert blocked == [ALDER]
    backfilled, shuffled = Workbench(tmp_path, name="backfilled"), random.Random(0).sample(crawls, len(crawls))
    for first in range(0, len(shuffled), 6):
        backfilled.run(*shuffled[first : first + 6])
    assert history(backfilled) == history(daily)
    columns = ("site", "page", "price", "availability", "first_seen", "last_seen", "status")
    assert backfilled.rows("offers.csv", *columns) == daily.rows("offers.csv", *columns)


@pytest.mark.parametrize("seed", [2, 3])
def test_withdrawing_crawls_takes_their_observations_out(bench, seed, monkeypatch):
    monkeypatch.setattr("raf.catalog.history.timeline.LEAST_ROOM", 30)
    crawls, known = write_days(bench.folder, seed, days=16)
    bench.run(*reversed(crawls))
    assert all_changes(bench) == known
    bench.run(withdraw=crawls[12:])
    assert all_changes(bench) == [change for change in known if change[-1] < crawls[12].name]


def test_an_overwritten_feed_reports_a_price_cut_a_stock_out_and_a_vanished_offer(shop):
    assert shop.run(crawl(shop, BIRCH, 0, OFFERS, folder="feed")).offer_changes == {"new": 10}
    products = shop.products()
    cheaper = without(2) | {0: State("15.00", "InStock"), 1: State("21.00", "OutOfStock")}
    summary = shop.run(crawl(shop, BIRCH, 0, cheaper, folder="feed"))
    assert news(shop) == [
        ("0", "price", "20.00", "15.00"),
        ("1", "availability", "InStock", "OutOfStock"),
        ("2", "gone", "", ""),
    ]
    assert (summary.changes, summary.offer_changes) == ({}, {"price": 1, "availability": 1, "gone": 1})
    assert (shop.products(), gone(shop)) == (products, ["2"])
    assert shop.run(crawl(shop, BIRCH, 0, OFFERS, folder="feed")).offer_changes == {
        "price": 1,
        "availability": 1,
        "back": 1,
    }
    assert shop.run(shop.folder / "feed").offer_changes == {}
    assert len(shop.rows(f"offer_changes/job-{summary.job:06}.csv", "page")) == 3


def test_each_dated_capture_in_one_crawl_is_an_observation(shop):
    for day, offers in enumerate([OFFERS, without(1) | {0: State("19.00", "InStock")}, OFFERS]):
        crawl(shop, BIRCH, day, offers, folder=f"all/{date_of(day)}")
    summary = shop.run(shop.folder / "all")
    assert summary.offer_changes == {"new": 10, "price": 2, "gone": 1, "back": 1}
    assert (summary.reading.entries, summary.reading.older) == (29, 19)


@pytest.mark.parametrize("status", [404, 410])
def test_not_found_is_gone_even_in_a_crawl_of_one_page(shop, status):
    shop.run(crawl(shop, ALDER, 0, OFFERS))
    (warc := shop.folder / "check.warc").write_bytes(response(name(ALDER, 3), "", 1, status))
    shop.run(warc)
    assert gone(shop) == [name(ALDER, 3)]
    assert (name(ALDER, 3), "2024-05-01 06:00:00+00:00") in shop.rows("offers.csv", "page", "last_seen")


@pytest.mark.parametrize(
    ("html", "status", "pages"),
    [(BLOCK_PAGE, 200, 9), ("<html><title>Just a moment...</title></html>", 200, 1), ("", 403, 9), ("", 503, 9)],
)
def test_a_blocked_crawl_replaces_no_capture_and_gets_a_warning(shop, html, status, pages):
    shop.run(crawl(shop, ALDER, 0, OFFERS))
    before = shop.rows("offers.csv", "page", "title", "price", "last_seen", "status")
    (warc := shop.folder / "next.warc").write_bytes(
        b"".join(response(name(ALDER, n), html, 1, status) for n in range(pages))
    )
    summary = shop.run(warc)
    assert shop.rows("offers.csv", "page", "title", "price", "last_seen", "status") == before
    assert (summary.offer_changes, summary.reading.older) == ({}, summary.reading.entries)
    assert any(f"seems blocked at {ALDER}" in warning for warning in summary.warnings)


@pytest.mark.parametrize(
    ("html", "status", "pages", "is_blocked"),
    [
        (BLOCK_PAGE, 200, 3, True),
        ("<html><title>Just a moment...</title><p>Ray {}</p></html>", 200, 3, True),
        ("", 403, 10, True),
        ("", 403, 2, False),
        ("<html><title>Alder</title><h1>Kettle {}</h1></html>", 200, 3, False),
    ],
)
def test_a_first_crawl_that_is_blocked_gets_a_warning(shop, html, status, pages, is_blocked):
    (warc := shop.folder / "first.warc").write_bytes(
        b"".join(response(name(ALDER, n), html.format(n), 0, status) for n in range(pages))
    )
    summary = shop.run(warc, crawl(shop, SITES[1], 0, OFFERS))
    assert summary.reading.blocked == (ALDER,) * is_blocked


def test_a_page_that_failed_in_a_whole_crawl_is_not_gone_but_one_that_says_so_is(shop):
    shop.run(crawl(shop, ALDER, 0, OFFERS))
    folder = crawl(shop, ALDER, 1, without(1, 2))
    answers = response(name(ALDER, 1), "", 1, 500) + response(
        name(ALDER, 2), "<html><title>Page not found</title></html>", 1
    )
    (folder / "rest.warc").write_bytes(answers)
    assert not [warning for warning in shop.run(folder).warnings if "blocked" in warning]
    assert gone(shop) == [name(ALDER, 2)]


def test_a_damaged_crawl_marks_nothing_as_gone_until_it_is_repaired(shop):
    shop.run(crawl(shop, ALDER, 0, OFFERS))
    warc = crawl(shop, ALDER, 1, without(4)) / f"{ALDER}.warc"
    whole = warc.read_bytes()
    warc.write_bytes(whole[:-50])
    shop.run(warc.parent)
    assert gone(shop) == []
    warc.write_bytes(whole)
    shop.run(warc.parent)
    assert gone(shop) == [name(ALDER, 4)]


def test_one_feed_of_a_shop_says_nothing_about_another(shop):
    shop.run(crawl(shop, BIRCH, 0, without(9), folder="kettles"))
    shop.run(crawl(shop, BIRCH, 0, {9: OFFERS[9]}, folder="lamps"))
    shop.run(crawl(shop, BIRCH, 0, without(9, 0), folder="kettles"))
    assert gone(shop) == ["0"]


def test_a_shop_that_drops_half_its_range_is_believed_in_the_end(shop):
    shop.run(crawl(shop, BIRCH, 0, OFFERS), *(crawl(shop, BIRCH, day, without(*range(5))) for day in (1, 20)))
    assert gone(shop) == []
    shop.run(crawl(shop, BIRCH, 40, without(*range(5))))
    assert gone(shop) == list("01234")


def test_prices_in_two_currencies_are_not_compared(shop):
    shop.run(crawl(shop, BIRCH, 0, {0: OFFERS[0]}))
    feed = crawl(shop, BIRCH, 1, {0: OFFERS[0]}) / f"{BIRCH}.csv"
    feed.write_text(feed.read_text().replace("EUR", "CHF"))
    shop.run(feed.parent)
    assert shop.rows("offer_changes.csv", "change", "old", "new", "currency") == [("price", "", "20.00", "CHF")]


def test_a_sale_counts_on_the_days_of_its_period_though_the_row_stays_the_same(shop):
    for day in range(5):
        (folder := shop.folder / "all" / str(date_of(day))).mkdir(parents=True)
        header = "id,title,price,sale_price,sale_price_effective_date"
        (folder / "birch.csv").write_text(f"{header}\n1,Lamp,20.00 EUR,15.00 EUR,2024-05-02/2024-05-03\n")
    shop.run(shop.folder / "all")
    assert [change[2:] for change in all_changes(shop)] == [
        ("new", "", "", "2024-05-01"),
        ("price", "15.00", "20.00", "2024-05-04"),
        ("price", "20.00", "15.00", "2024-05-02"),
    ]


def test_a_revisit_record_brings_back_the_capture_that_it_refers_to(shop):
    shop.run(crawl(shop, ALDER, 0, {0: OFFERS[0]}), crawl(shop, ALDER, 1, {0: State("15.00", "InStock")}))
    head = f"WARC/1.1\r\nWARC-Type: revisit\r\nWARC-Target-URI: {name(ALDER, 0)}\r\nWARC-Date: 2024-05-03T06:00:00Z\r\n"
    head += "WARC-Refers-To-Date: 2024-05-01T06:00:00Z\r\nContent-Length: 0\r\n\r\n\r\n\r\n"
    (warc := shop.folder / "revisit.warc").write_bytes(head.encode())
    assert shop.run(warc).reading.older == 0
    assert news(shop) == [(name(ALDER, 0), "price", "15.00", "20.00")]
    assert shop.rows("offers.csv", "price", "last_seen") == [("20.00", "2024-05-03 06:00:00+00:00")]


def test_the_history_is_exported_with_types(shop):
    days = [OFFERS, OFFERS, OFFERS | {0: State("9.99", "InStock")}, without(0)]
    shop.run(*(crawl(shop, BIRCH, day, offers) for day, offers in enumerate(days)))
    list(export_parquet(Job.last_finished(shop.collection), shop.out))
    rows = pyarrow.parquet.read_table(shop.out / "offer_history.parquet", filters=[("page", "=", "0")]).to_pylist()
    assert [(row["first_seen"].day, row["last_seen"].day, row["status"], row["price"]) for row in rows] == [
        (1, 2, "listed", Decimal(20)),
        (3, 3, "listed", Decimal("9.99")),
        (4, 4, "gone", None),
    ]


def test_days_without_changes_add_next_to_nothing_to_the_store(shop):
    def used_bytes():
        with shop.collection.database.read() as connection:
            pages, free, size = (
                connection.exec_driver_sql(f"PRAGMA {name}").scalar()
                for name in ("page_count", "freelist_count", "page_size")
            )
        return (pages - free) * size

    offers = {number: State(f"{number}.00", "InStock") for number in range(1000)}
    for day in range(3):
        shop.run(crawl(shop, BIRCH, day, offers))
    before = used_bytes()
    shop.run(*(crawl(shop, BIRCH, day, offers) for day in range(3, 23)))
    assert used_bytes() - before < 2 * 20 * len(offers)  # Under two bytes for each capture, with every job's own rows.
