"""Looking offers up, from Python and from the command line."""

import csv
import json
import sqlite3
from contextlib import closing
from decimal import Decimal
from functools import partial

import numpy as np
import pytest

from raf import RafError
from raf.cli.main import main
from raf.example import make_shop, product_page
from raf.match import lookup_index, sets
from raf.match.lookup_index import Postings
from raf.match.sets import Sets, hashes_of
from raf.pipeline.codec import encode
from raf.pipeline.job import Job
from raf.pipeline.lookup import JUDGED_ALONE
from raf.store.collection import list_collections
from tests.master.market import PRICES, PRODUCTS, SOLD, TITLES, own_rows, record, write_rows

STRANGER = {"title": "Wooden garden bench for three"}


def test_a_new_offer_gets_its_product_model_master_id_and_reasons(linked):
    (match,), known = linked.result().match(record(5, Decimal("99.5"), id="x")), linked.result().named("a5")[0]
    assert (match.page, match.product, match.model, match.master_id) == ("x", known.product, known.model, "OWN-5")
    assert match.probability == match.partner.probability > 0.5
    assert match.partner.title == TITLES[5]
    assert ("barcode", "the same") in [(reason.topic, reason.finding) for reason in match.reasons]


def test_answers_come_in_order_and_are_the_same_alone(linked):
    offers, result = [record(0), STRANGER, record(11), {}, "text", {"title": TITLES[7]}], linked.result()
    matches = result.match(offers)
    assert [match.index for match in matches] == list(range(6))
    assert [match.master_id for match in matches] == [None, None, "OWN-11", None, None, "OWN-7"]
    assert [match.product for match in matches[:3]] == [linked.product_of("a0"), None, None]
    assert [bool(match.problem) for match in matches] == [False, False, False, True, True, False]
    for offer, match in zip(offers, matches, strict=True):
        (alone,) = result.match([offer])
        assert (alone.probability, alone.runners_up, alone.reasons) == (
            match.probability,
            match.runners_up,
            match.reasons,
        )


def chance_in_feed(result, offer, company, site="new.example"):
    feed = [own | {"id": f"n{n}"} | ({"site": site} if site else {}) for n, own in enumerate([offer, *company])]
    match = result.match(feed)[0]
    return (match.partner or match.runners_up[0]).probability


def test_in_a_long_feed_two_offers_of_a_shop_that_fit_equally_are_rivals(linked):
    chance = partial(chance_in_feed, linked.result(), {"title": f"{TITLES[3]} 4 kg"})
    rival, others = {"title": f"{TITLES[3]} 6 kg"}, [STRANGER] * JUDGED_ALONE
    assert chance([rival, *others]) < 0.5 < chance(others)
    assert chance([rival, *others[2:]]) == chance([])
    assert chance([rival, *others], site=None) == chance([], site=None)


def test_of_two_offers_with_different_gtins_only_one_joins_a_product_that_has_none(market):
    for site in PRICES:
        write_rows(market.crawl / f"{site}.csv", [record(n, id=f"{site[0]}{n}", site=site, gtin="") for n in SOLD])
    market.link(market.crawl)
    feed = [record(3, id=gtin, site="new.example", gtin=gtin) for gtin in ("4006381333931", "5901234123457")]
    matches = market.result().match([*feed, *[STRANGER] * JUDGED_ALONE])
    assert {match.product for match in matches[:2]} == {market.product_of("a3"), None}


def test_a_shops_second_offer_for_a_product_is_doubted_in_a_long_feed(linked):
    offers = [("x.example", TITLES[3]), ("x.example", f"{TITLES[3]} new"), ("y.example", f"{TITLES[3]} new")]
    feed = [{"title": title, "id": f"n{n}", "site": site} for n, (site, title) in enumerate(offers)]
    first, second, of_other_shop, *_ = linked.result().match([*feed, *[STRANGER] * JUDGED_ALONE])
    assert first.product == second.product == of_other_shop.product == linked.product_of("a3")
    assert second.probability < min(first.probability, of_other_shop.probability)


def test_a_products_gtin_settles_a_tie_in_a_look_up_as_in_a_job(market):
    for site in ("birch.example", "cedar.example"):
        rows = [record(n, id=f"{site[0]}{n}", site=site, gtin="") for n in SOLD]
        write_rows(market.crawl / f"{site}.csv", rows)
    market.link(market.crawl)
    rivals = [
        record(3, id="n0", site="new.example", title=f"{TITLES[3]} 4 kg"),
        record(3, id="n1", site="new.example", title=f"{TITLES[3]} 6 kg", gtin="4006381333931"),
    ]
    own, other, *_ = market.result().match([*rivals, *[STRANGER] * JUDGED_ALONE])
    assert (own.product, other.product) == (market.product_of("b3"), None)
    write_rows(market.crawl / "new.example.csv", rivals)
    market.link(market.crawl, refit=True)
    assert market.product_of("a3") == market.product_of("b3") == market.product_of("n0") != market.product_of("n1")
    assert min(market.result().named(page)[0].confidence for page in ("b3", "n0")) > 0.9


@pytest.mark.parametrize("again", [{"title": TITLES[3].partition(",")[0], "id": "n0"}, {"gtin": PRODUCTS[3].gtin}])
def test_a_repeated_row_or_a_bare_barcode_is_no_rival(linked, again):
    feed = [{"title": TITLES[3].partition(",")[0], "id": "n0"}, again, *[STRANGER] * JUDGED_ALONE]
    matches = linked.result().match([own | {"site": "new.example"} for own in feed])
    assert [match.product for match in matches[:2]] == [linked.product_of("a3")] * 2


def test_the_variants_of_one_record_make_no_long_feed(linked):
    chance = partial(chance_in_feed, linked.result(), {"title": f"{TITLES[3]} for gaming and office"})
    variants = [{"title": TITLES[number % 10], "id": f"v{number}"} for number in range(JUDGED_ALONE)]
    assert chance([{"variants": variants}]) == chance([])


def test_a_long_feed_of_a_known_shop_is_no_rival_of_the_pages_that_it_replaces(linked):
    feed = [{"title": f"{TITLES[n]} new", "id": f"a{n}", "site": "alder.example"} for n in range(10)]
    matches = linked.result().match([*feed, *[STRANGER] * JUDGED_ALONE])
    assert [match.product for match in matches[:10]] == [linked.product_of(f"a{n}") for n in range(10)]


def test_an_html_page_is_looked_up(linked):
    page = product_page(make_shop(1, prints={"gtin"}, markup="json-ld", language="en", coverage=1.0), PRODUCTS[6])
    (match,) = linked.result().match({"url": page.url, "html": page.html})
    assert (match.page, match.master_id) == (page.url, "OWN-6")


def test_another_gtin_is_no_match_whatever_the_title(linked):
    (match,) = linked.result().match(record(5, gtin="4006381333931"))
    assert (match.product, match.master_id, match.probability) == (None, None, None)


@pytest.mark.parametrize("wording", ["{} 6 Pack", "{} (Pack of 6)", "6 x {}"])
def test_a_pack_is_not_the_single_item(linked, wording):
    single, pack = linked.result().match([{"title": TITLES[5]}, {"title": wording.format(TITLES[5])}])
    assert (single.master_id, pack.master_id, pack.product) == ("OWN-5", None, None)


def test_a_bare_barcode_matches_the_one_product_that_has_it(market):
    packs = [record(n, "570.00", id=f"PACK-{n}", title=f"{TITLES[n]} 6 Pack") for n in (5, 11)]
    market.link(market.crawl, master=market.write_master([*own_rows([5, 6]), *packs]))
    asked = [{"gtin": PRODUCTS[n].gtin, "brand": PRODUCTS[n].brand, "price": "9.00"} for n in (6, 11, 5, 10)]
    single, pack, shared, unknown = matches = market.result().match(asked)
    assert [match.master_id for match in matches] == ["OWN-6", "PACK-11", None, None]
    assert (single.product, pack.reasons[0].topic) == (market.product_of("a6"), "barcode")
    assert (shared.product, {other.master_id for other in shared.runners_up}) == (None, {"OWN-5", "PACK-5"})
    assert (unknown.product, unknown.runners_up) == (None, ())


def test_a_value_that_is_not_an_identifier_counts_for_nothing(market):
    market.link(market.crawl)
    ruled_out = write_rows(market.folder / "said.csv", [{"verdict": "not an identifier", "identifier": "ZX-90210"}])
    assert main(["decisions", "import", str(ruled_out), "--out", str(market.out)]) == 0
    market.link()
    plain, marked = market.result().match([{"title": TITLES[5]}, {"title": f"{TITLES[5]} ZX-90210"}])
    assert [(r.topic, r.weight) for r in marked.reasons] == [(r.topic, r.weight) for r in plain.reasons] != []
    assert marked.probability == plain.probability


def test_a_malformed_url_stops_neither_a_job_nor_a_look_up(market):
    broken = record(5, id="d5", site="dogwood.example", url="https://[shop]/monitors/5")
    write_rows(market.crawl / "dogwood.example.csv", [broken])
    market.link(market.crawl)
    assert market.product_of("d5") == market.product_of("a5")
    (match,) = market.result().match({"url": "http://[", "html": f"<h1>{TITLES[5]}</h1>"})
    assert match.problem is None


def test_a_page_of_the_collection_keeps_its_product_unless_it_shows_other_goods(linked):
    same, other = linked.result().match([record(n, "1.00", id="a5", site="alder.example") for n in (5, 6)])
    assert (same.master_id, same.reasons[0].topic) == ("OWN-5", "page")
    assert other.master_id == "OWN-6"


def test_the_jobs_cut_off_holds(market):
    market.link(market.crawl, min_confidence=0.999999)
    (match,) = market.result().match({"title": TITLES[5]})
    assert match.product is None
    assert match.runners_up[0].title == TITLES[5]


def test_the_last_finished_result_answers_while_a_job_runs(market, database_url):
    market.db, answers = database_url, {}
    market.link(market.crawl)

    def ask(stage, _detail):
        if stage in ("resolve", "export"):
            answers[stage] = market.result().match(record(5))[0].master_id

    market.link(master=market.write_master(), progress=ask)
    assert answers == {"resolve": None, "export": None}
    assert market.result().match(record(5))[0].master_id == "OWN-5"


def test_a_result_without_a_matcher_says_what_to_do(market):
    market.link(market.crawl)
    job = Job.last_finished(list_collections(market.result().database)[0])
    job.kept.delete(job.kept.names("learnt/"))
    with pytest.raises(RafError, match="run `raf link` again"):
        market.result().match(record(5))


@pytest.mark.parametrize(("part", "value"), [("/matcher", {}), ("/offers/", [[0]] * 16)])
def test_so_does_one_whose_matcher_has_another_form(market, part, value):
    market.link(market.crawl)
    job = Job.last_finished(list_collections(market.result().database)[0])
    job.kept.put_many({name: encode(value) for name in job.kept.names("learnt/") if part in name})
    with pytest.raises(RafError, match="run `raf link` again"):
        market.result().match(record(5))


def test_the_command_prints_csv_or_json_and_changes_nothing(linked, tmp_path, capsys):
    def state():
        with closing(sqlite3.connect(linked.result().database.file)) as store:
            return list(store.iterdump()), {file.name: file.read_bytes() for file in linked.out.glob("*.csv")}

    before, offers = state(), write_rows(tmp_path / "offers.csv", [record(5, id="=x"), STRANGER | {"id": "y"}])
    assert main(["match", str(offers), "--out", str(linked.out)]) == 0
    rows = list(csv.reader(capsys.readouterr().out.splitlines()))
    assert rows[0][:5] == ["page", "product", "model", "probability", "master_id"]
    assert [(row[0], row[1], row[4]) for row in rows[1:]] == [("'=x", linked.product_of("a5"), "OWN-5"), ("y", "", "")]
    assert main(["match", str(offers), "--out", str(linked.out), "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[0])["reasons"]
    assert main(["match", str(tmp_path / "nowhere.csv"), "--out", str(linked.out)]) == 1
    assert state() == before


@pytest.mark.parametrize("texts", [0, 12])
def test_few_pairs_overlap_as_many_do(monkeypatch, texts):
    random = np.random.default_rng(0)
    table = Sets([[str(text) for text in random.permutation(texts)[: random.integers(6)]] for _ in range(20)])
    pairs = random.integers(20, size=(2, 50))

    def found():
        members = [own for overlap in table.overlaps(*pairs) for own in overlap]
        return [(own.pairs.tolist(), own.entries.tolist()) for own in members], table.shared_count(*pairs).tolist()

    few = found()
    monkeypatch.setattr(sets, "DENSE_CELLS", -1)
    assert few == found()


def test_the_index_keeps_a_few_holders_of_a_common_identifier_and_none_of_a_common_word(monkeypatch):
    monkeypatch.setattr(lookup_index, "SEARCH_BUDGET", 3)
    words = Sets([("common", "rare") if offer % 3 == 0 else ("common",) for offer in range(6)])

    def holders(postings, *texts):
        return postings.holding(postings.find(hashes_of(texts))).tolist()

    assert holders(Postings.of(words), "common", "unknown", "rare") == [0, 3]
    assert holders(Postings.of(words, kept_if_common=2), "common", "rare") == [0, 1, 0, 3]
    assert np.all(Postings.of(words).lengths > 0)
