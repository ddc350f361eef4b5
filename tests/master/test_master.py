"""Matching offers to the user's own catalogue."""

import json
from decimal import Decimal

import pytest

from raf import PageRef, RafError
from raf.catalog.master import MasterCounts, MasterProduct, ShopOffer
from raf.cli.main import main
from raf.page.model import MASTER_SITE
from raf.pipeline.folder import find_collection
from raf.pipeline.master_file import read_master
from raf.pipeline.review import import_decisions
from tests.master.market import SOLD, TITLES, expected_matches, own_rows, record, write_rows


def test_each_offer_gets_the_users_id_or_none(linked):
    assert linked.matches() == expected_matches()
    assert linked.summary.master == MasterCounts(rows=8, sold_elsewhere=6, offers=30, matched_offers=18, duplicates=0)
    assert linked.summary.warnings == ()
    rows = {row["page"]: row for row in linked.rows("matches.csv")}
    assert (rows["a4"]["price"], rows["a4"]["master_price"], rows["a0"]["probability"]) == ("95.00", "100.00", "")
    assert 0.5 < float(rows["a4"]["probability"]) <= 1


def test_no_row_of_the_master_shows_among_the_shops_pages(linked):
    files = {file.name for file in linked.out.glob("*.csv") if "OWN-" in file.read_text()}
    assert files == {"matches.csv", "candidates.csv"}
    result = linked.result()
    assert (result.counts.pages, result.counts.sites, result.counts.products) == (30, 3, 10)
    assert MASTER_SITE not in {own.site for own in (*result.sources(), *result.extractors())}
    assert result.page(PageRef(MASTER_SITE, "OWN-4")).product == linked.product_of("a4")
    assert result.page(PageRef(MASTER_SITE, "OWN-11")).product == ""


def test_a_master_holds_without_its_file_until_it_is_replaced_or_ended(market, database_url):
    market.db, file = database_url, market.write_master()
    market.link(market.crawl, master=file)
    ids = {page: market.product_of(page) for page in market.matches()}
    file.unlink()
    market.link()
    assert market.matches() == expected_matches()
    market.link(master=market.write_master(own_rows(range(3))))
    assert market.matches() == expected_matches(range(3))
    assert market.link(master="none").master is None
    assert not (market.out / "matches.csv").exists()
    assert market.link().master is None
    assert {page: market.product_of(page) for page in ids} == ids
    assert market.rows("id_history.csv") == []


def test_a_job_that_fails_on_its_master_leaves_the_earlier_one_in_force(market):
    market.link(market.crawl, master=market.write_master())
    with pytest.raises(RafError, match="Two products of the master have the id 1"):
        market.link(master=market.write_master([record(0, id="1"), record(1, id="1")]))
    market.link()
    assert market.matches() == expected_matches()


def test_one_shop_is_enough_with_a_master(market):
    summary = market.link(market.crawl / "alder.example.csv", master=market.write_master())
    assert market.matches() == {page: own for page, own in expected_matches().items() if page[0] == "a"}
    assert summary.warnings == ()


def test_a_repeated_row_is_reported_and_splits_no_product(market):
    summary = market.link(market.crawl, master=market.write_master([record(4, id="OWN-4b"), *own_rows()]))
    assert market.matches() == expected_matches()
    found = [(row["master_id"], row["other_master_id"], row["reason"]) for row in market.rows("master_duplicates.csv")]
    assert found == [("OWN-4", "OWN-4b", "the same GTIN")]
    assert "master_duplicates.csv" in summary.warnings[0]
    assert market.result().match(record(4))[0].master_id == "OWN-4"


def test_decisions_match_an_offer_to_a_row_but_never_join_two_rows(market):
    market.link(market.crawl, master=market.write_master())

    def decide(*pairs):
        rows = [{"page": page, "other_page": other, "same": 1} for page, other in pairs]
        import_decisions(find_collection(market.out), write_rows(market.folder / "known.csv", rows), "me")

    decide(("a0", "OWN-10"), ("a5", "OWN-11"))
    for pair in [("a0", "OWN-9"), ("a0", "a5"), ("OWN-6", "OWN-7")]:
        with pytest.raises(RafError, match="never share a product"):
            decide(pair)
    market.link()
    assert [market.matches()[page] for page in ("a0", "b0", "a5", "a6")] == ["OWN-10", "OWN-10", "OWN-11", "OWN-6"]


def test_a_row_is_explained_by_its_id(linked, capsys):
    assert main(["explain", "OWN-11", "--out", str(linked.out)]) == 0
    assert "no shop's offer matches it" in capsys.readouterr().out
    assert main(["explain", "a5", "(master):OWN-5", "--out", str(linked.out)]) == 0
    assert f"Linked: both are product {linked.product_of('a5')}." in capsys.readouterr().out


def test_a_gone_offer_keeps_its_match_but_no_longer_competes(market):
    market.link(market.crawl, master=market.write_master())
    summary = market.link(market.write_crawl("2026-03-02", SOLD[:-1]))
    assert {(r["master_id"], r["status"]) for r in market.rows("matches.csv") if r["page"][1] == "9"} == {
        ("OWN-9", "gone")
    }
    assert summary.master.sold_elsewhere == 5


def test_a_master_that_is_missing_or_inside_a_crawl_is_refused_before_anything_is_written(market):
    with pytest.raises(RafError, match="no master at"):
        market.link(market.crawl, master=market.folder / "nowhere.csv")
    with pytest.raises(RafError, match="would count as a shop"):
        market.link(market.crawl, master=write_rows(market.crawl / "mine.csv", own_rows()))
    assert not market.out.exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.csv", "id,title\n007,Kettle\n8,Toaster\n"),
        ("excel.csv", "\ufeffOur range;\r\n;\r\nID;Title\r\n007;Kettle\r\n;\r\n8;Toaster\r\n"),
        ("sku.tsv", "sku\ttitle\turl\n007\tKettle\thttps://my.example/1\n8\tToaster\thttps://my.example/2\n"),
        ("named.csv", "product_id,title,url\n007,Kettle,https://my.example/1\n8,Toaster,https://my.example/2\n"),
        ("again.csv", "id,title\n007,Kettle\n8,Toaster\n8,Toaster\n"),
        ("lines.jsonl", '{"id": "007", "title": "Kettle"}\n{"id": 8, "title": "Toaster"}\n'),
        ("list.json", json.dumps({"products": [{"id": "8", "name": "Toaster"}, {"id": "007", "name": "Kettle"}]})),
        (
            "merchant.xml",
            '<rss xmlns:g="http://base.google.com/ns/1.0"><channel><item><g:id>007</g:id><title>Kettle</title></item>'
            "<item><g:id>8</g:id><title>Toaster</title></item></channel></rss>",
        ),
    ],
)
def test_a_master_in_any_feed_format_gives_the_users_own_ids(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    master = read_master(str(tmp_path / name))
    assert [(row.site, row.name) for row in master.rows] == [(MASTER_SITE, "007"), (MASTER_SITE, "8")]
    assert len(master.warnings) == (name == "again.csv")


def test_rows_count_whatever_sites_they_link_to(tmp_path):
    urls = "https://one.example/1", "https://two.example/2", "https://two.example/3", ""
    rows = [record(number, id=f"OWN-{number}", url=url) for number, url in enumerate(urls)]
    assert len(read_master(str(write_rows(tmp_path / "mine.csv", rows))).rows) == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [("title,price\nKettle,5\nToaster,6\n", "it has no id"), ("", "Cannot take"), ("id,title\n", "Cannot take")],
)
def test_a_master_that_gives_no_rows_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(RafError, match=cause):
        read_master(str(tmp_path / "mine.csv"))


def test_a_row_without_an_id_is_counted(tmp_path):
    rows = [*own_rows(), {"title": TITLES[0]}]
    master = read_master(str(write_rows(tmp_path / "mine.csv", rows)))
    assert (len(master.rows), master.warnings[-1]) == (8, "Rows of the master that were skipped: 1.")


def offer(price, currency="EUR", availability="InStock", condition="", is_gone=False):
    return ShopOffer(PageRef("a", price), "", "", "", Decimal(price), currency, availability, condition, is_gone, 1.0)


@pytest.mark.parametrize(
    ("offers", "standing"),
    [
        ([offer("11"), offer("9")], "undercut"),
        ([offer("9", "")], "undercut"),
        ([offer("10")], "lowest"),
        ([offer("11"), offer("9", "USD"), offer("8", "")], "lowest"),
        ([offer("11"), offer("9", availability="OutOfStock"), offer("8", condition="Used")], "lowest"),
        ([offer("9", "USD")], "uncompared"),
        ([offer("9", is_gone=True)], "alone"),
    ],
)
def test_only_an_offer_that_a_buyer_could_take_instead_undercuts(offers, standing):
    assert MasterProduct("1", "Kettle", Decimal(10), "EUR", "", "p1", offers).standing == standing
