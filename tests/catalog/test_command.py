import json
import shutil

import pytest
from pyarrow import parquet

import raf
from benchmarks.catalog_fusion import fusion_errors
from raf.cli.main import main
from raf.example import example_shops, shop_pages, write_crawl
from raf.tabular.read import read_table
from tests.pipeline.jobs import run_raf
from tests.store.helpers import Workbench

FILES = ("catalog.jsonl", "attribute_map.csv")


def write_shops(crawl, shops):
    for shop, products in example_shops(0, models=8)[shops]:
        write_crawl(crawl, shop_pages(shop, products))
    return crawl


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalog")
    raf.link(write_shops(folder / "crawl", slice(4)), folder / "out", workers=1)
    assert main(["catalog", "--out", str(folder / "out"), "--json-ld"]) == 0
    return folder / "out"


def records(out):
    return [json.loads(line) for line in (out / "catalog.jsonl").read_bytes().splitlines()]


def products_by_page(out):
    return {row["page"]: row["product"] for row in read_table(out / "links.csv", ("page", "product")) if row["product"]}


def test_fusion_makes_at_most_half_the_errors_of_a_majority_vote(tmp_path):
    errors = fusion_errors(tmp_path, models=80)
    assert errors.majority > 100
    assert errors.fused <= errors.majority / 2


def test_every_product_page_is_an_offer_of_its_product(out):
    offers = [(offer, record["id"]) for record in records(out) for offer in record["offers"]]
    assert {offer["page"]: product for offer, product in offers} == products_by_page(out)
    assert all(
        float(offer["price"]) > 0 for record in records(out) if record["attributes"] for offer in record["offers"]
    )


def test_the_three_forms_hold_the_same_products(out):
    assert parquet.read_table(out / "catalog.parquet").to_pylist() == records(out)
    products = json.loads((out / "catalog.jsonld").read_bytes())
    assert [product["productID"] for product in products] == [record["id"] for record in records(out)]


def test_the_map_starts_with_site_name_and_attribute(out):
    assert (out / "attribute_map.csv").read_text().startswith("site,name,attribute,")
    attributes = {row["name"]: row["attribute"] for row in read_table(out / "attribute_map.csv", ("name", "attribute"))}
    assert attributes["Gewicht"] == attributes["Poids"] != attributes["Garantie"]


def test_the_catalogue_is_the_same_on_postgres_and_with_another_hash_seed(out, tmp_path, postgres_url, monkeypatch):
    raf.link(out.parent / "crawl", tmp_path, db=postgres_url, workers=1)
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    assert run_raf("catalog", "--out", tmp_path, "--db", postgres_url).returncode == 0
    assert [(tmp_path / name).read_bytes() for name in FILES] == [(out / name).read_bytes() for name in FILES]


def test_a_later_run_keeps_the_catalogue_up_to_date(out, tmp_path):
    later = shutil.copytree(out, tmp_path / "out")
    raf.link(write_shops(tmp_path / "more", slice(4, 5)), later, workers=1)
    offers = {offer["page"] for record in records(later) for offer in record["offers"]}
    assert offers == products_by_page(later).keys() > products_by_page(out).keys()
    assert sum(len(product["offers"]) for product in json.loads((later / "catalog.jsonld").read_bytes())) == len(offers)


def test_pages_with_nothing_but_titles_still_give_records(tmp_path):
    bench = Workbench(tmp_path)
    bench.run(bench.feed("feed.jsonl", {"a/1": "Acme </script>", "b/1": "Acme </script>"}))
    assert main(["catalog", "--out", str(bench.out), "--json-ld"]) == 0
    assert [(record["title"], len(record["offers"])) for record in records(bench.out)] == [("Acme </script>", 2)]
    assert "<" not in (bench.out / "catalog.jsonld").read_text()


def test_before_any_link_the_command_says_what_to_do(tmp_path, capsys):
    assert main(["catalog", "--out", str(tmp_path)]) == 1
    assert "run `raf link` first" in capsys.readouterr().err
