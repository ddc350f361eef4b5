import csv
import json

import pytest

import raf
from raf.example import chain_of_shops, shop_pages, write_crawl
from tests.discover.support import background, code, coded_title, gtin, html, record, run_loop, title, word


def test_the_last_shop_of_a_chain_is_reached_late(tmp_path):
    shops = chain_of_shops(5)
    truth = write_crawl(tmp_path / "crawl", (page for shop, products in shops for page in shop_pages(shop, products)))

    raf.link(tmp_path / "crawl", tmp_path / "out", workers=1)

    result = raf.open_result(tmp_path / "out")
    reached = {source.site: source.iteration for source in result.sources() if source.iteration}
    assert [reached[shop.site] for shop, _ in shops] == [1, 1, 2, 3, 4]
    reports = result.iterations()
    assert [report.is_last for report in reports] == [False] * (len(reports) - 1) + [True]
    assert reports[0].links.total < reports[-1].links.total == 4 * 2 * 20
    with (tmp_path / "out" / "links.csv").open(newline="") as file:
        found = {row["page"]: row["product"] for row in csv.DictReader(file)}
    products = {(row.product, found[row.page]) for row in truth if found[row.page]}
    assert len(products) == len(dict(products)) == len({product for _, product in products})


def two_islands():
    """Two pairs of shops, with no product and no label in common."""
    pages = [record(site, n, title(n), part=code(n)) for site in "ab" for n in range(20)]
    return pages + [record(site, n, title(n), teil=code(n)) for site in "cd" for n in range(20, 40)]


def test_given_seeds_are_the_only_start():
    run = run_loop(two_islands(), seeds=[code(3).lower()])

    assert run.shared("a/7", "b/7")
    assert not run.shared("c/27", "d/27")
    assert {source.site for source in run.sources if source.iteration} == {"a", "b"}


def test_without_seeds_what_the_crawl_repeats_starts_the_loop():
    run = run_loop(two_islands())
    assert run.shared("a/7", "b/7")
    assert run.shared("c/27", "d/27")


def test_markup_on_one_shop_does_not_keep_the_loop_from_the_others():
    def marked_up(number):
        data = {"@type": "Product", "name": title(number), "gtin13": gtin(number)}
        return html("z", number, title(number), head=f"<script type='application/ld+json'>{json.dumps(data)}</script>")

    assert run_loop([*two_islands(), *map(marked_up, range(500, 505))]).shared("c/27", "d/27")


def test_a_label_learnt_elsewhere_serves_a_shop_of_one_page():
    pages = [html(site, n, title(n), {"Référence fabricant": code(n)}) for site in "abc" for n in range(12)]
    pages += [
        html(site, "x", title(90), {"Référence fabricant": "ZZ-90210", "Poids": "12045"}) for site in ("one", "two")
    ]
    pages += [html("three", "y", title(91), {"Référence fabricant": "YY-4711", "Poids": "12045"})]

    run = run_loop(pages)

    assert run.shared("one/x", "two/x")
    assert run.identifiers("three/y") == {("YY-4711", "part", "global")}
    assert not run.shared("three/y", "one/x")


def test_a_specification_that_shops_copy_is_no_identifier():
    pages = [record(s, n, coded_title(n), battery=f"NB-{60 + n % 4}LH") for s in "abc" for n in range(40)]

    run = run_loop(pages)

    assert {e.reason for e in run.extractors if e.label == "battery"} <= {"the same values on different products"}
    assert not run.shared("a/0", "b/4")


def test_a_shop_that_writes_its_own_reference_as_mpn_is_not_believed():
    pages = background()
    pages += [record(s, n, title(n + 100 * ord(s)), mpn=f"REF{7000 + n}") for s in "xy" for n in range(20)]

    run = run_loop(pages)

    assert not run.shared("x/3", "y/3")
    assert run.identifiers("x/3") == {("REF7003", "sku", "local")}


def test_a_marketplace_may_list_one_product_many_times():
    pages = background(("a", "b"))
    pages += [
        record("market", n, f"{coded_title(n % 3)} offer {'abcdefghij'[n // 30]}", ean=gtin(n % 3)) for n in range(300)
    ]

    assert run_loop(pages).shared("a/bg1", *(f"market/{n}" for n in range(1, 300, 3)))


def test_a_column_labelled_as_a_gtin_is_read_though_no_other_site_prints_it():
    run = run_loop([*background(), record("a", "x", title(90), upc="036000291452")])
    assert run["a/x"].gtins == ("00036000291452",)


def test_a_loop_over_many_batches_finds_what_one_batch_does(tmp_path, monkeypatch):
    write_crawl(tmp_path / "crawl", (page for shop, stock in chain_of_shops(4) for page in shop_pages(shop, stock)))
    raf.link(tmp_path / "crawl", tmp_path / "one", workers=1)

    monkeypatch.setattr("raf.pipeline.batches.BATCH_PAGES", 1)
    raf.link(tmp_path / "crawl", tmp_path / "many", workers=1)

    found = [(tmp_path / out / "identifiers.csv").read_text() for out in ("one", "many")]
    assert found[0] == found[1]
    assert "global" in found[0]


@pytest.mark.parametrize(("shift", "is_believed"), [(0, True), (1, False)])
def test_numbers_that_count_up_must_fit_their_own_pages_best(shift, is_believed):
    def name(n):
        return f"Velmora {word(n // 4)} {word(n // 4 + 50)} {word(n // 4 + 100)} syrup {word(n % 4 + 200)}"

    pages = [record("a", n, name(n), ref=f"A{104300 + n}") for n in range(40)]
    pages += [record("b", n, name(n), ref=f"A{104300 + n + shift}") for n in range(40)]

    assert bool(run_loop(pages).believed("ref")) == is_believed


def test_a_large_search_that_only_trickles_widens_at_once_and_finds_the_same(monkeypatch):
    pages = [record(site, n, title(n), part=code(n)) for site in "ab" for n in range(20)]
    for link in range(4):  # Each shop shares ten products with the one before it.
        pages += [
            record(f"c{link}", n, title(n), **{f"ref{link}": code(n)}) for n in range(10 + 10 * link, 30 + 10 * link)
        ]
    pages += [html("z", n, title(n), head=part_in_markup(n)) for n in range(5)]
    slow = run_loop(pages)

    monkeypatch.setattr("raf.discover.search.LARGE_SEARCH", 1)
    monkeypatch.setattr("raf.discover.search.TRICKLE", 0.9)
    quick = run_loop(pages)

    assert quick.pages == slow.pages
    assert quick.shared("c2/45", "c3/45")
    assert max(source.iteration for source in quick.sources) < max(source.iteration for source in slow.sources)


def part_in_markup(number):
    data = {"@type": "Product", "name": title(number), "mpn": code(number)}
    return f"<script type='application/ld+json'>{json.dumps(data)}</script>"
