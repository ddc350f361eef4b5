from collections import Counter, defaultdict
from itertools import combinations

import biip.gtin
import pytest

from raf.cli.main import main
from raf.errors import RafError
from raf.example import (
    accessory_for,
    chain_of_shops,
    example_shops,
    make_products,
    make_shop,
    product_page,
    stated_values,
    write_example,
    write_large_example,
)
from raf.example.offers import stock_number
from raf.example.scale import source_sizes
from raf.tabular.read import read_table
from tests.crawl.support import Reading


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_truth_names_exactly_the_pages_that_are_read(tmp_path):
    assert main(["example", str(tmp_path)]) == 0
    found = Reading(tmp_path / "crawl")
    truth = read_table(tmp_path / "truth.csv", ["page", "site"])
    assert sorted(zip(found.names, found.sites, strict=True)) == sorted((row["page"], row["site"]) for row in truth)
    assert set(found.reasons) == {"HTTP error"}
    assert len({page.site for page in found.pages if page.markup.values}) == 2


def test_the_seed_alone_decides_the_files(tmp_path):
    one, same, other = (contents(write_example(tmp_path / name, seed)) for name, seed in (("a", 0), ("b", 0), ("c", 1)))
    assert one == same != other


def test_another_crawl_is_never_written_over(tmp_path):
    assert write_example(tmp_path / "a") == write_example(tmp_path / "a")
    (tmp_path / "b/crawl").mkdir(parents=True)
    for folder in ("a", "b"):
        with pytest.raises(RafError, match="already holds"):
            write_example(tmp_path / folder, seed=1)


def test_identifiers_are_valid_and_each_names_one_thing():
    products = make_products(4_000)
    products += [accessory_for(product) for product in make_products(4_000, variants=False)]
    assert all(biip.gtin.Gtin.parse(product.gtin).value == product.gtin for product in products)
    assert len({product.gtin for product in products}) == len({product.part_number for product in products})
    assert len({product.gtin for product in products}) == len(products)
    assert len({product.model_name for product in products}) == len({product.model for product in products})


def test_stock_numbers_collide_across_shops_and_never_agree():
    holders = defaultdict(list)
    for shop, stock in example_shops():
        for product in stock:
            holders[stock_number(shop, product)].append(product.key)
    assert sum(len(keys) > 1 for keys in holders.values()) > 100
    assert all(len(set(keys)) == len(keys) for keys in holders.values())


def test_a_page_prints_only_the_identifiers_that_its_shop_does():
    [product] = make_products(1, variants=False)
    html = product_page(make_shop(0, prints={"title"}, markup="json-ld"), product).html
    assert f"({product.part_number})</h1>" in html
    assert product.gtin[1:] not in html


def test_copiers_share_their_errors():
    products = make_products(200, variants=False)
    first, copier, other = (
        make_shop(number, feed=feed, error_rate=0.2, coverage=1) for number, feed in enumerate(("feed", "feed", ""))
    )
    stated = {shop.number: [stated_values(shop, product) for product in products] for shop in (first, copier, other)}
    assert stated[0] == stated[1] != stated[2]
    wrong = [
        said[key] != product.values[key] for product, said in zip(products, stated[2], strict=True) for key in said
    ]
    assert sum(wrong) / len(wrong) == pytest.approx(0.2, abs=0.03)


def test_in_a_chain_only_neighbours_share_products():
    for (one, sold), (other, also_sold) in combinations(chain_of_shops(5, overlap=10), 2):
        shared = {product.key for product in sold} & {product.key for product in also_sold}
        assert len(shared) == (10 if other.number == one.number + 1 else 0)


@pytest.mark.parametrize(("pages", "sources", "largest"), [(1_900_000, 7_145, 100_000), (20, 20, 1), (100, 2, 50)])
def test_source_sizes_add_up(pages, sources, largest):
    sizes = source_sizes(pages, sources, largest)
    assert (sum(sizes), len(sizes), max(sizes)) == (pages, sources, largest)


def test_a_large_example_has_the_shape_that_was_asked_for(tmp_path):
    shape = {"pages": 900, "sources": 12, "largest": 300, "repeats": 100, "padding": 3_000}
    crawl = write_large_example(tmp_path / "a", **shape)
    assert contents(crawl) == contents(write_large_example(tmp_path / "b", **shape, workers=2))
    found = Reading(crawl)
    sources = Counter((page.site, page.url.split("/")[3]) for page in found.pages)
    assert (len({page.ref for page in found.pages}), len(sources), max(sources.values())) == (900, 12, 300)
    assert min(len(capture.content) for capture in found.captures) > 3_000
    products = Counter(row["product"] for row in read_table(tmp_path / "a/truth.csv", ["product"]))
    assert max(products.values()) > 100
