"""Which page a capture belongs to, and what a page keeps from job to job."""

import csv
import random
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from raf.pipeline.plan import is_worth_reading_again
from raf.pipeline.review import read_corrections
from raf.pipeline.run import read_offers, write_result
from raf.resolve.result import Linkage, VariantLink
from raf.review.decisions import Decision, NamedPage, Verdict
from raf.store.review import DecisionLog
from raf.store.shards import list_crawls
from tests.store.days import response
from tests.store.helpers import Workbench, gtin, link_by_title

SPEAKER, KETTLE, LAMP = "Tavex NVB-2031 speaker", "Kiran RTB-564 kettle", "Lumex XKV-3210 lamp"


@pytest.fixture
def shop(tmp_path):
    return Workbench(tmp_path)


def table(bench, path, rows, header=("id", "title")):
    (file := bench.folder / path).parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
    return file


def ids(bench):
    return {(link.ref.site, link.title): (link.name, link.product) for link in bench.collection.result().links()}


def raise_parser_version(monkeypatch):
    for module in ("store.shards", "store.captures", "pipeline.ingest", "pipeline.naming", "pipeline.timelines"):
        monkeypatch.setattr(f"raf.{module}.PARSER_VERSION", 99)


@pytest.mark.parametrize("seed", range(4))
def test_every_entry_ends_as_a_page_a_skip_or_an_older_capture(shop, seed):
    rng, entries, goods = random.Random(seed), 0, set()
    layouts = ("{site}.csv", "feeds/{site}.csv", "{site}/export/products.csv", "{site}-2024-05-0{day}.csv")
    layouts += ("{site}/2024-05-0{day}/products.csv", "2024-05-0{day}/{site}.csv")
    paths = {(rng.choice(layouts).format(site=site, day=rng.randint(1, 3)), site) for site in ("alder", "birch") * 4}
    for path, site in sorted(paths):
        # Each feed numbers its rows from 1, and two rows at a time share an id.
        titles = [f"Brevik KT-{number} kettle" for number in rng.sample(range(100, 130), 12)]
        table(
            shop,
            f"crawl/{path}",
            [(1 + n // 2, title, gtin(title)) for n, title in enumerate(titles)],
            ("id", "title", "ean"),
        )
        entries += len(titles)
        goods |= {(site, 1 + n // 2, title) for n, title in enumerate(titles)}
    (shop.folder / "crawl" / "logo.png").write_bytes(b"\x89PNG")
    summary = shop.run(shop.folder / "crawl")
    assert summary.counts.pages + sum(summary.reading.skipped.values()) + summary.reading.older == entries + 1
    pages = [(link.ref.site, int(link.name.partition("#")[0]), link.title) for link in shop.collection.result().links()]
    assert sorted(pages) == sorted(goods)


def test_an_id_that_is_reused_for_other_goods_is_another_page(bench):
    bench.run(table(bench, "alder.csv", [(1, SPEAKER), (2, LAMP)]), table(bench, "birch.csv", [(1, SPEAKER)]))
    before, result = ids(bench), bench.collection.result()
    pair = tuple(NamedPage(link.ref, link.name) for link in result.named("1"))
    DecisionLog(bench.collection).add([Decision(Verdict.SAME, "ann", datetime.now(UTC), (pair,))], "ann")
    job = bench.resolve(table(bench, "alder.csv", [(1, KETTLE), (2, f"{LAMP}, dimmable")]))
    assert [job.result().page(ref).title for ref in read_corrections(job).same[0]] == [SPEAKER, SPEAKER]
    write_result(job)
    after = ids(bench)
    assert after["alder", SPEAKER] == before["alder", SPEAKER]
    assert after["alder", f"{LAMP}, dimmable"] == before["alder", LAMP]
    assert after["alder", KETTLE][1] not in {product for _, product in before.values()}
    assert bench.rows("offer_changes.csv", "page", "change") == [("1", "gone"), (after["alder", KETTLE][0], "new")]


@pytest.mark.parametrize(
    ("later", "pages"),
    [(KETTLE, 2), (f"{SPEAKER} for 19.99 EUR", 1), ("The new speaker NVB-2031, made by Tavex", 1), ("Oops", 1)],
)
def test_a_url_is_another_page_only_if_it_shows_unrelated_goods(shop, later, pages):
    for day, title in enumerate([f"{SPEAKER} for 24.99 EUR", later]):
        html = f"<html><head><title>{title}</title></head><body><h1>{title}</h1></body></html>"
        (warc := shop.folder / f"{day}.warc").write_bytes(response("https://alder.example/p?id=5", html, day))
        summary = shop.run(warc)
    assert summary.counts.pages == pages


def test_withdrawing_a_crawl_and_linking_it_again_keeps_the_ids(bench):
    bench.run(table(bench, "alder.csv", [(1, SPEAKER)]))
    bench.run(birch := table(bench, "birch.csv", [(1, KETTLE), (1, LAMP), (2, SPEAKER)]))
    before = ids(bench)
    bench.run(withdraw=[birch])
    for number in range(3):
        bench.run(table(bench, "cedar.csv", [(number, f"Dorva AED-{number} fan")]))
    bench.run(birch)
    assert before.items() < ids(bench).items()


@pytest.mark.parametrize("in_one_job", [True, False])
def test_other_goods_take_neither_the_ids_nor_the_decisions_of_a_withdrawn_crawl(shop, in_one_job):
    shop.run(first := table(shop, "1/alder.csv", [(1, SPEAKER), (2, LAMP)]), table(shop, "birch.csv", [(1, SPEAKER)]))
    pair = tuple(NamedPage(link.ref, link.name) for link in shop.collection.result().named("1"))
    DecisionLog(shop.collection).add([Decision(Verdict.SAME, "ann", datetime.now(UTC), (pair,))], "ann")
    if not in_one_job:
        shop.run(withdraw=[first])
    shop.run(table(shop, "2/alder.csv", [(1, KETTLE), (2, "Dorva AED-9675 fan")]), withdraw=[first] * in_one_job)
    assert sorted(product for (site, _), (_, product) in ids(shop).items() if site == "alder") == ["p3", "p4"]
    assert shop.collection.result().page(pair[0].ref) is None
    shop.run(first)
    assert shop.collection.result().page(pair[0].ref).title == SPEAKER


def test_a_variant_keeps_its_id_by_page_and_gtin(shop):
    def link(*crawls, **variants):
        job = shop.read(*crawls)
        read_offers(job)
        first, second = link_by_title(job).pages
        sold = tuple(VariantLink(code, label, first.model) for code, label in variants.items())
        job.save_linkage(Linkage([replace(first, variants=sold), second], [], [], []))
        summary = write_result(job)
        return {v.gtin: (v.product, v.model) for v in job.result().page(first.ref).variants}, summary.counts

    found, counts = link(shop.feed("feed.jsonl", {"a/1": "tee S", "b/1": "tee L"}), M="medium", L="tee L")
    assert (found, shop.products()) == ({"M": ("p2", "m1"), "L": ("p3", "m1")}, {"a/1": "p1", "b/1": "p3"})
    assert (counts.products, counts.linked_products) == (3, 1)
    assert link(XS="new", L="tee L")[0] == {"XS": ("p4", "m1"), "L": ("p3", "m1")}
    assert link(M="spelt otherwise")[0] == {"M": ("p2", "m1")}


def test_a_new_parser_reads_a_named_crawl_again_and_leaves_the_others(bench, monkeypatch):
    old = bench.feed("old.jsonl", {"a/1": "old", "a/2": "only"})
    bench.run(old, new := bench.feed("new.jsonl", {"a/1": "new", "b/1": "files gone"}))
    new.unlink()
    products = bench.products()
    raise_parser_version(monkeypatch)
    summary = bench.run(old)
    assert (summary.reading.parsed, summary.changes, summary.offer_changes) == (2, {}, {})
    assert (bench.titles(), bench.products()) == ({"a/1": "new", "a/2": "only", "b/1": "files gone"}, products)
    assert [crawl.entries for crawl in list_crawls(bench.collection)] == [2, 2]
    assert bench.run(old).reading.parsed == 0


def test_a_file_that_could_not_be_opened_is_tried_again_though_it_has_not_changed(shop, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    shop.run(shop.feed("a.jsonl", {"a/1": "x"}))
    feed = shop.feed("b.jsonl", {"b/1": "y"})
    with monkeypatch.context() as patch:
        patch.setattr("raf.crawl.files.Root.open", refuse)
        shop.run(feed)
    assert [crawl.damaged for crawl in list_crawls(shop.collection)] == [0, 1]
    assert is_worth_reading_again(shop.collection, str(feed))
    shop.run(feed)
    assert (shop.titles(), shop.rows("skipped.csv", "reason")) == ({"a/1": "x", "b/1": "y"}, [])
    assert not is_worth_reading_again(shop.collection, str(feed))


def test_a_damaged_crawl_is_worth_reading_again_once_it_has_changed(shop):
    whole = b"".join(response(f"https://alder.example/{n}", f"<html><h1>Lamp {n}</h1></html>") for n in range(3))
    (warc := shop.folder / "shop.warc").write_bytes(whole[:-20])
    assert shop.run(warc).counts.pages == 2
    assert not is_worth_reading_again(shop.collection, str(warc))
    warc.write_bytes(whole)
    assert is_worth_reading_again(shop.collection, str(warc))
    assert shop.run(warc).counts.pages == 3
    assert [crawl.damaged for crawl in list_crawls(shop.collection)] == [0]
