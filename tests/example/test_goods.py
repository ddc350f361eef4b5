import json
from collections import Counter, defaultdict

import biip.gtin
import pytest

from raf.example.goods import write_goods
from raf.example.goods.families import make_family
from raf.example.goods.vocabulary import KINDS, LANGUAGES, VOCABULARY
from raf.tabular.read import read_table

GOODS = [good for kind in KINDS.values() for rank in range(40) for good in make_family(kind, rank)]


def labelled_records(folder):
    records = {}
    for path in (folder / "crawl").iterdir():
        records |= {record["id"]: record for record in map(json.loads, path.read_text("utf-8").splitlines())}
    truth = read_table(folder / "truth.csv", ["page", "site", "product", "model"])
    assert sorted(records) == sorted(row["page"] for row in truth)
    return [records[row["page"]] | {"product": row["product"], "model": row["model"]} for row in truth]


def grouped(goods, field):
    groups = defaultdict(list)
    for good in goods:
        groups[getattr(good, field)].append(good)
    return groups


def test_a_term_has_one_text_or_one_for_each_language():
    def texts(value):
        if isinstance(value, str):
            return [value]
        if hasattr(value, "__struct_fields__"):
            value = [getattr(value, field) for field in value.__struct_fields__]
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
        return [text for part in parts for text in texts(part)]

    assert {text.count("|") + 1 for text in texts(VOCABULARY)} == {1, len(LANGUAGES)}


def test_the_goods_of_a_model_differ_only_in_colour_size_region_or_kit():
    assert len({good.key for good in GOODS}) == len(GOODS)
    varied = set()
    for goods in grouped(GOODS, "model").values():
        varied |= {
            name
            for name in GOODS[0].__struct_fields__
            for good in goods
            if getattr(good, name) != getattr(goods[0], name)
        }
    assert varied == {"colour", "size", "region", "kit", "number", "price", "gtin", "part_number"}


def test_no_two_products_have_one_description():
    described = Counter(
        (g.brand, g.line, g.noun, g.choices, g.amount, g.code, g.pack, g.colour, g.size, g.region, g.kit) for g in GOODS
    )
    assert max(described.values()) == 1


def test_gtins_are_valid_and_some_cover_packs_kits_colours_and_sizes():
    by_gtin = grouped(GOODS, "gtin")
    assert len(by_gtin.pop("")) > len(GOODS) / 20
    assert all(biip.gtin.Gtin.parse(gtin).value == gtin for gtin in by_gtin)
    for field in ("pack", "kit", "colour", "size"):
        assert any(len({getattr(good, field) for good in goods}) > 1 for goods in by_gtin.values())
    assert all(len({(good.choices, good.amount, good.fits) for good in goods}) == 1 for goods in by_gtin.values())


def test_the_seed_alone_decides_the_records(tmp_path):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        write_goods(tmp_path / name, seed, products=100)
    assert labelled_records(tmp_path / "a") == labelled_records(tmp_path / "b") != labelled_records(tmp_path / "c")


@pytest.mark.parametrize(("share", "expected"), [(0, 0), (1, pytest.approx(0.9, abs=0.08))])
def test_records_print_a_gtin_as_often_as_asked_if_the_good_has_one(tmp_path, share, expected):
    write_goods(tmp_path, gtin_share=share)
    records = labelled_records(tmp_path)
    assert sum("gtin" in record for record in records) / len(records) == expected


@pytest.mark.parametrize("seed", range(5))
def test_in_a_tiny_crawl_most_products_have_a_partner_and_no_sibling(tmp_path, seed):
    write_goods(tmp_path, seed, products=30, shops=2)
    sites = defaultdict(set)
    for record in labelled_records(tmp_path):
        sites[record["product"]].add(record["site"])
    families = Counter(product.split(".")[0] for product in sites)
    assert sum(len(of_product) == 2 for of_product in sites.values()) > len(sites) / 2
    assert sum(size == 1 for size in families.values()) > len(sites) / 2
