import re
import shutil
from collections import Counter, defaultdict
from itertools import combinations
from statistics import mean

import biip.gtin
import pytest

import raf
from raf.cli.main import main
from raf.errors import RafError
from raf.evaluation.scoring import score
from raf.evaluation.truth import compare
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
    assert len({page.site for page in found.pages if page.markup.values}) == 3


def test_the_seed_alone_decides_the_files(tmp_path):
    one, same, other = (contents(write_example(tmp_path / name, seed)) for name, seed in (("a", 0), ("b", 0), ("c", 1)))
    assert one == same != other


def test_another_crawl_is_never_written_over(tmp_path):
    assert write_example(tmp_path / "a") == write_example(tmp_path / "a")
    (tmp_path / "b/crawl").mkdir(parents=True)
    for folder in ("a", "b"):
        with pytest.raises(RafError, match="already holds"):
            write_example(tmp_path / folder, seed=1)


def test_an_example_of_one_day_gains_the_second(tmp_path):
    whole = contents(write_example(tmp_path).parent)
    shutil.rmtree(tmp_path / "day2")
    assert contents(write_example(tmp_path).parent) == whole


def test_the_known_changes_are_those_between_the_two_days_pages(tmp_path):
    def stated(crawl):
        pages = {page.name: " ".join(page.regions.texts) for page in Reading(crawl).pages if page.name in products}
        return {
            name: {
                "price": re.search(r"(?<=[$£])\d+\.\d\d|\d+,\d\d(?= €)", text)[0].replace(",", "."),
                "availability": "InStock" if re.search("In stock|Auf Lager|En stock", text) else "OutOfStock",
            }
            for name, text in pages.items()
        }

    write_example(tmp_path)
    truth = read_table(tmp_path / "day2-truth.csv", ["page", "product"])
    products = {row["page"] for row in truth if row["product"] != row["page"]}
    before, after = stated(tmp_path / "crawl"), stated(tmp_path / "day2")
    expected = {(name, "gone" if name in before else "new", "", "") for name in before.keys() ^ after.keys()}
    expected |= {
        (name, change, old, after[name][change])
        for name in before.keys() & after.keys()
        for change, old in before[name].items()
        if old != after[name][change]
    }
    columns = ["page", "change", "old", "new"]
    assert {tuple(row[c] for c in columns) for row in read_table(tmp_path / "day2-changes.csv", columns)} == expected
    assert {change for _, change, _, _ in expected} == {"new", "gone", "price", "availability"}


def test_the_master_has_each_product_once_and_some_that_nobody_else_sells(tmp_path):
    write_example(tmp_path)
    master = read_table(tmp_path / "master.csv", ["id", "gtin"])
    own = {
        row["master_id"]: row["product"] for row in read_table(tmp_path / "master-truth.csv", ["master_id", "product"])
    }
    sold = {row["product"] for row in read_table(tmp_path / "day2-truth.csv", ["product"])}
    assert [row["id"] for row in master] == list(own)
    assert 0 < len(set(own.values()) - sold) < len(own) / 5
    assert len(set(own.values())) == len(own)
    assert 0.4 < sum(bool(row["gtin"]) for row in master) / len(master) < 0.7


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


def test_half_of_a_large_examples_offers_have_no_identifier_and_its_words_grow_with_it(tmp_path):
    def words_and_share(pages):
        found = Reading(write_large_example(tmp_path / str(pages), pages)).pages
        texts = [page.regions.texts for page in found if any("button" in path for path in page.regions.paths)]
        words = {word for page in texts for word in page[0].lower().split() if word.isalpha()}
        return len(words), mean(any(re.search(r"\b\d{12,13}$", text) for text in page) for page in texts)

    (few, _), (many, share) = words_and_share(400), words_and_share(1_600)
    assert many > 1.5 * few
    assert share == pytest.approx(0.5, abs=0.1)


def test_the_example_is_linked_with_few_wrong_links(tmp_path):
    raf.link(write_example(tmp_path), tmp_path / "out")
    found = score(compare(tmp_path / "out/links.csv", tmp_path / "truth.csv", "product").pages)
    assert found.precision >= 0.99
    assert found.recall >= 0.87
