"""A job with few changes links only those, with what the last refit learnt."""

import csv
import json
import shutil

import pytest

import raf
from raf.example import example_shops, shop_pages, write_crawl
from raf.example.pages import ExamplePage
from raf.resolve import update
from tests.discover.support import gtin
from tests.partitions.support import agreement, largest_product, links, partition_of, records, write_feed
from tests.pipeline.jobs import output


@pytest.fixture
def scored(monkeypatch):
    """The pairs that updates score, each with the number of the first new offer of its partition."""
    found, score = [], update._score

    def noting(earlier, *rest):
        pairs, seen = score(earlier, *rest)
        found.extend((int(second), len(earlier.partition.offers)) for second in pairs.second)
        return pairs, seen

    monkeypatch.setattr(update, "_score", noting)
    return found


def ids(found):
    return {name: (link.product, link.model) for name, link in found.items()}


def linked_by_text(market, out):
    """A page that prints no GTIN, its record, and the pages of its product, some of which print one."""
    result = raf.open_result(out)
    for link in (link for link in result.links() if link.basis == "text" and link.confidence > 0.95):
        pages = result.product(link.product)
        has_gtin = [any(found.kind == "gtin" for found in page.identifiers) for page in (link, *pages)]
        if not has_gtin[0] and sum(has_gtin) > 1:
            return link, records(market.crawl)[link.name], pages
    raise LookupError


def assert_consistent(out):
    """What a link says of other pages is true of the result."""
    by_ref = {link.ref: link for link in links(out).values()}
    for link in by_ref.values():
        for candidate in link.candidates:
            assert candidate.is_linked == (by_ref[candidate.ref].product == link.product)
        for evidence in (own for own in link.evidence if own.joins):
            assert getattr(by_ref[evidence.other], evidence.level) == getattr(link, evidence.level)
    assert sum(source.pages for source in raf.open_result(out).sources()) == len(by_ref)


def test_new_offers_are_linked_as_a_refit_links_them(market, out, scored):
    before, new = links(out), records(market.later).keys()

    summary = raf.link(market.later, out, workers=1)

    updated = links(out)
    assert (summary.fitted_by, summary.iterations, summary.changes["added"]) == (1, 0, len(new))
    assert len(new) < len(scored) < 70 * len(new)
    assert all(second >= first_new for second, first_new in scored)
    assert sum(ids(updated)[name] != own for name, own in ids(before).items()) < len(new) / 2
    assert_consistent(out)
    assert raf.link([], out, refit=True, workers=1).fitted_by is None
    assert agreement(updated, links(out), new) > 0.85
    assert agreement(updated, links(out)) > 0.94


def test_regrouping_the_touched_components_gives_what_regrouping_all_would(market, out, tmp_path, monkeypatch):
    whole = shutil.copytree(out, tmp_path / "whole")
    _, row, _ = linked_by_text(market, out)
    changed = {**row, "spec": {**row["spec"], "EAN": "4006381333931"}}
    crawls = [market.later, write_feed(tmp_path / "changed.jsonl", [changed])]
    raf.link(crawls, out, workers=1)

    monkeypatch.setattr("raf.resolve.regroup._whole_components", lambda _partition, is_touched, *_: is_touched | True)
    raf.link(crawls, whole, workers=1)

    assert output(out) == output(whole)
    assert (out / "candidates.csv").read_text() == (whole / "candidates.csv").read_text()


def test_new_prices_are_written_and_score_nothing(market, out, tmp_path, scored):
    before = links(out)
    cheaper = [{**row, "price": "$1.00"} for row in records(market.crawl).values()]

    summary = raf.link(write_feed(tmp_path / "prices.jsonl", cheaper), out, workers=1)

    assert (summary.fitted_by, summary.changes, scored) == (1, {}, [])
    assert links(out) == before
    with (out / "offers.csv").open(newline="") as file:
        assert {row["price"] for row in csv.DictReader(file)} == {"1.00"}


def test_a_page_that_gets_another_barcode_than_its_products_leaves_it_and_can_come_back(market, out, tmp_path):
    page, row, pages = linked_by_text(market, out)
    spec = {**row["spec"], "EAN": "4006381333931"}

    assert raf.link(write_feed(tmp_path / "a.jsonl", [{**row, "spec": spec}]), out, workers=1).fitted_by == 1
    assert links(out)[page.name].product != page.product
    assert len(raf.open_result(out).product(page.product)) == len(pages) - 1
    assert_consistent(out)

    assert raf.link(write_feed(tmp_path / "b.jsonl", [{**row, "price": "$2.00"}]), out, workers=1).fitted_by == 1
    assert links(out)[page.name].product == page.product
    assert_consistent(out)


def test_a_new_product_is_linked_across_shops_and_can_be_looked_up(market, out, tmp_path):
    shops = sorted({link.ref.site for link in links(out).values()})[:3]
    titles = [
        "Zumbo Trekker ZT-4410 folding stove",
        "Zumbo ZT-4410 Trekker stove",
        "Folding stove Zumbo Trekker ZT4410",
    ]
    rows = [{"url": f"https://www.{shop}/stove", "title": title} for shop, title in zip(shops, titles, strict=True)]

    assert raf.link(write_feed(tmp_path / "stoves.jsonl", rows), out, workers=1).fitted_by == 1

    (product,) = {links(out)[row["url"]].product for row in rows}
    assert raf.open_result(out).match({"title": "Zumbo Trekker ZT-4410 stove"})[0].product == product


def offered_by_many(out, tmp_path, titles, gtin):
    """The products of so many new offers with one GTIN."""
    shops = sorted({link.ref.site for link in links(out).values()})
    rows = [
        {"url": f"https://www.{shops[at % len(shops)]}/new{at}", "title": title, "spec": {"EAN": gtin}}
        for at, title in enumerate(titles)
    ]
    assert raf.link(write_feed(tmp_path / "many.jsonl", rows), out, workers=1).fitted_by == 1
    found = links(out)
    return {found[row["url"]].product for row in rows}


def test_many_like_new_offers_all_join_the_product_that_has_their_gtin(out, tmp_path):
    page, gtin = next((link, i.text) for link in largest_product(out) for i in link.identifiers if i.kind == "gtin")
    assert offered_by_many(out, tmp_path, [f"{page.title} 2027"] * 10, gtin) == {page.product}


def test_a_launch_in_many_wordings_is_one_product(out, tmp_path):
    wordings = [
        "Zumbo Trekker stove",
        "Zumbo Trekker Kocher",
        "Réchaud Zumbo Trekker",
        "Trekker folding stove by Zumbo",
    ]
    assert len(offered_by_many(out, tmp_path, wordings * 10, "4006381333931")) == 1


def test_a_cluster_that_no_partition_has_room_for_opens_another(out, tmp_path, monkeypatch):
    monkeypatch.setattr("raf.partitions.cutting.PARTITION_PAGES", 100)
    before = set(map(partition_of, links(out).values()))

    (product,) = offered_by_many(out, tmp_path, ["Zumbo Trekker stove"] * 5, "4006381333931")

    assert partition_of(raf.open_result(out).product(product)[0]) not in before
    assert raf.open_result(out).match({"title": "Zumbo Trekker stove", "ean": "4006381333931"})[0].product == product
    assert_consistent(out)


def test_a_repeated_row_of_the_master_takes_over_when_the_first_goes(market, out, tmp_path):
    page = next(link for link in largest_product(out) if any(found.kind == "gtin" for found in link.identifiers))
    offers = records(market.crawl)
    rows = [{"id": name, "title": page.title, "spec": offers[page.name]["spec"]} for name in ("first", "repeat")]
    raf.link([], out, master=write_feed(tmp_path / "both.jsonl", rows), workers=1)
    pages = raf.open_result(out).product(links(out)[page.name].product)
    reworded = [{**offers[link.name], "title": f"{link.title} new"} for link in pages]
    assert raf.link(write_feed(tmp_path / "reworded.jsonl", reworded), out, workers=1).fitted_by == 2

    summary = raf.link([], out, master=write_feed(tmp_path / "one.jsonl", rows[1:]), workers=1)

    assert (summary.fitted_by, summary.master.matched_offers) == (2, len(pages))


def test_a_page_of_several_variants_is_updated_whole(out, tmp_path):
    def page(*sizes):
        variants = [
            {"@type": "Product", "name": f"Zumbo Trail jacket {size}", "size": size, "gtin13": gtin(ord(size))}
            for size in sizes
        ]
        data = {"@type": "ProductGroup", "name": "Zumbo Trail jacket", "hasVariant": variants}
        html = f"<script type='application/ld+json'>{json.dumps(data)}</script><h1>Zumbo Trail jacket</h1>"
        return [ExamplePage(site, "jacket", html) for site in ("new.example", "two.example")]

    for day, sizes in (("2026-02-01", "SM"), ("2026-02-02", "SML")):
        write_crawl(tmp_path / day, page(*sizes), date=day)
        assert raf.link(tmp_path / day, out, workers=1).fitted_by == 1
        one, other = (links(out)[own.url] for own in page(*sizes))
        assert len({variant.product for variant in one.variants}) == len(sizes)
        assert (one.product, one.variants) == (other.product, other.variants)


def test_a_small_new_shop_is_linked_and_its_error_pages_are_not(market, out, tmp_path):
    wanted = largest_product(out)[0]
    gtin = next(found.text for link in largest_product(out) for found in link.identifiers if found.kind == "gtin")
    pages = [
        ExamplePage("new.example", "item", f"<h1>{wanted.title}</h1><table><tr><th>EAN</th><td>{gtin}</td></table>")
    ]
    pages += [
        ExamplePage(site, "old", "<h1>Page not found</h1><p>Sorry</p>") for site in ("new.example", "two.example")
    ]
    write_crawl(tmp_path / "new", pages)

    assert raf.link(tmp_path / "new", out, workers=1).fitted_by == 1

    assert [links(out)[page.url].product for page in pages] == [wanted.product, "", ""]
    assert "new.example" in {source.site for source in raf.open_result(out).sources()}
    assert_consistent(out)


def test_the_rows_of_a_master_are_updated_too(market, out, tmp_path):
    offers, linked = records(market.crawl), [link for link in links(out).values() if link.basis == "identifier"]
    chosen = list({link.product: link for link in linked if any(i.kind == "gtin" for i in link.identifiers)}.values())[
        :21
    ]
    rows = [
        {"id": f"own{at}", "title": link.title, "spec": offers[link.name]["spec"]} for at, link in enumerate(chosen)
    ]

    def matched():
        with (out / "matches.csv").open(newline="") as file:
            return {row["page"]: row["master_id"] for row in csv.DictReader(file) if row["master_id"]}

    assert raf.link([], out, master=write_feed(tmp_path / "a.jsonl", rows[:20]), workers=1).fitted_by is None
    assert matched()[chosen[0].name] == "own0"
    assert raf.link([], out, master=write_feed(tmp_path / "b.jsonl", rows[1:]), workers=1).fitted_by == 2
    assert set(matched().values()) == {row["id"] for row in rows[1:]}
    assert matched()[chosen[20].name] == "own20"
    assert raf.link([], out, master=write_feed(tmp_path / "c.jsonl", rows[2:]), workers=1).fitted_by == 2
    assert set(matched().values()) == {row["id"] for row in rows[2:]}


def test_pages_that_move_to_the_site_of_their_host_keep_their_products(market, out, tmp_path):
    wanted = largest_product(out)[0]
    row = {"id": "7", "title": wanted.title, "spec": records(market.crawl)[wanted.name]["spec"]}
    raf.link(write_feed(tmp_path / "alder.jsonl", [row]), out, workers=1)
    assert (links(out)["7"].ref.site, links(out)["7"].product) == ("alder", wanted.product)

    other = {"url": "https://alder.example/pegs", "title": "Zumbo tent pegs"}
    assert raf.link(write_feed(tmp_path / "more.jsonl", [other]), out, workers=1).fitted_by == 1

    assert (links(out)["7"].ref.site, links(out)["7"].product) == ("alder.example", wanted.product)
    assert_consistent(out)


def test_changes_add_up_to_a_refit(market, out, tmp_path):
    rows = list(records(market.crawl).values())

    def reworded(day):
        some = [{**row, "title": f"{row['title']} new"} for row in rows[day::16]]
        return write_feed(tmp_path / f"day{day}.jsonl", some)

    assert [raf.link(reworded(day), out, workers=1).fitted_by for day in range(3)] == [1, None, 3]


def test_a_shop_of_some_size_brings_a_refit_that_learns_its_extractors(out, tmp_path):
    shop, products = example_shops(7, 24)[0]
    write_crawl(tmp_path / "new", shop_pages(shop, products[:50], clutter=False))
    assert raf.link(tmp_path / "new", out, workers=1).fitted_by is None


def test_another_cut_off_or_a_withdrawal_brings_a_refit(market, out):
    assert raf.link(market.later, out, workers=1).fitted_by == 1
    assert raf.withdraw(market.later, out, workers=1).fitted_by is None
    assert raf.link([], out, min_confidence=0.8, workers=1).fitted_by is None


@pytest.mark.parametrize("step", ["pages read", "pages scored", "pages grouped"])
def test_an_update_that_is_stopped_changes_nothing_and_can_be_run_again(market, out, tmp_path, step):
    undisturbed = shutil.copytree(out, tmp_path / "undisturbed")
    raf.link(market.later, undisturbed, workers=1)

    def stop(counted, done, _total):
        if counted == step and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        raf.link(market.later, out, workers=1, meter=stop)
    assert links(out) == links(market.out)
    assert raf.link(market.later, out, workers=1).fitted_by == 1
    assert output(out) == output(undisturbed)
