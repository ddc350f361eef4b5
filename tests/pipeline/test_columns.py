import csv

import raf

FEED = "Nr;Text;Marke;Betrag\n1;Brevik KT-200 kettle;Brevik;49,90\n2;Lumex L-7 lamp;Lumex;19,90\n"


def prices(out):
    with (out / "offers.csv").open() as file:
        return {row["page"]: row["price"] and float(row["price"]) for row in csv.DictReader(file)}


def test_the_summary_says_what_each_column_became_and_a_file_overrules_it_from_then_on(tmp_path):
    crawl, out, rules = tmp_path / "crawl", tmp_path / "out", tmp_path / "columns.csv"
    crawl.mkdir()
    (crawl / "alder.csv").write_text(FEED)
    rules.write_text("column,role\nnr,id\nBetrag,price\nFrabe,colour\n")

    assert raf.link(crawl, out, workers=1).columns == ("alder.csv: Text as title, Marke as brand",)

    summary = raf.link(crawl, out, columns=rules, workers=1)
    assert summary.columns == ("alder.csv: Nr as id, Text as title, Marke as brand, Betrag as price",)
    assert [warning for warning in summary.warnings if "no column Frabe" in warning]
    assert prices(out) == {"1": 49.9, "2": 19.9}

    (crawl / "alder.csv").write_text(FEED.replace("49,90", "39,90"))
    raf.link(crawl, out, workers=1)
    assert prices(out) == {"1": 39.9, "2": 19.9}


def test_a_feed_that_is_in_several_crawls_is_named_once(tmp_path):
    crawls = [tmp_path / "2024-05-01", tmp_path / "2024-05-02"]
    for crawl in crawls:
        crawl.mkdir()
        (crawl / "alder.csv").write_text(FEED)

    summary = raf.link(crawls, tmp_path / "out", workers=1)

    assert summary.columns == ("alder.csv and 1 more: Text as title, Marke as brand",)
