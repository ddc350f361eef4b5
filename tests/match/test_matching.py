"""The shipped weights on small crawls, in which there is little to learn from."""

import csv

import pytest
from scipy.special import expit

import raf
from raf.evaluation.scoring import Judged, score
from raf.example.goods import write_goods
from tests.discover.support import background, gtin, record
from tests.resolve.shops import Linked

EAN, MPN = {"ean": gtin(90)}, {"mpn": "PQ-99812"}

ONE_PRODUCT = [
    ("Harlow Tomato Ketchup 500ml", "Harlow Tomato Ketchup 0.5 l", {}),
    ("Evara Mineral Water 6 x 1.5L", "Evara Mineral Water 6x1.5 l", {}),
    ("Просепт Clean Duty 5 л", "Prosept Clean Duty 5л", {}),
    ("Brevik electric kettle 1.7 l", "Brevik Wasserkocher 1,7 Liter", EAN),
    ("Tide Atlas Volume Two", "Tide Atlas Volume 2", {}),
    ("Rice cooker", "炊飯器", EAN),
    ("Borsk brake pads 0 986 494 019", "Bremsbeläge Borsk 0986494019", {}),
    ("象印 炊飯器 極め炊き 5.5合", "極め炊き炊飯器 象印 5.5合", {}),
]
ONE_MODEL = [
    ("Urbo BP330 backpack navy", "Urbo BP330 backpack teal", {}),
    ("Norda Fleece Jacket, S", "Norda Fleece Jacket, XL", MPN),
    ("Velmora W370 camera black", "Velmora W370 camera red", EAN),
    ("Norda Slim Jeans 32/34", "Norda Slim Jeans 34/32", MPN),
    ("Norda Court Low DD1391-100 39", "Norda Court Low DD1391-100 42", {}),
    ("Nimbo Flip Console", "Nimbo Flip Console + Kart Racer", MPN),
]
TWO_MODELS = [
    ("Fizzo cola 330ml", "Fizzo cola 330ml (Pack of 24)", EAN),
    ("Aquo Filter Cartridge", "Aquo Filter Cartridge 12 Pack", MPN),
    ("Wuffo DX200 dog food 1.5 kg", "Wuffo DX200 dog food 15 kg", {}),
    ("Corvo Q60C television 55 inch", "Corvo Q60C television 65 inch", {}),
    ("Maiden Dijon Mustard 215g", "El Rio Tortillas 215g", {}),
    ("Harlow Baked Beans 400g", "Norda Chopped Tomatoes 400g", {}),
    ("Rovex Winter Grip 205/55 R16 91H", "Taurin Summer Sport 205/55 R16 91H", {}),
    ("Oroni Hazelnut Instant Coffee 95g", "Oroni Caramel Instant Coffee 95g", {}),
    ("Motrol Edge Engine Oil 5W-30", "Motrol Magnum Engine Oil 5W-30", {}),
    ("Borsk GWS 18V-10 angle grinder", "Borsk GAS 18V-10 vacuum cleaner", {}),
    ("Velmora E170Sc monitor", "Velmora E170Sc monitor stand", {}),
    ("Vitalo Vitamin B6 Tabletten", "Vitalo Vitamin B1 Tabletten", {}),
    ("Vitalo Zink 100 Filmtabletten", "Vitalo Zink 50 Stk.", {}),
    ("Dermo Retinol Serum 0.5% 30ml", "Dermo Retinol Serum 0.2% 30ml", {}),
    ("Dermo Sun Fluid SPF 50 50ml", "Dermo Sun Fluid SPF 30 50ml", {}),
    ("Tide Atlas Vol. 7", "Tide Atlas Vol. 8 (Paperback)", {}),
    ("Tide Atlas Volume I", "Tide Atlas Volume II", {}),
    ("Motrol Magna 10W-40", "Motrol Magna 5W40", {}),
    ("Dermo 수분 크림 70ml", "Dermo 수분 크림 70ml 1+1", {}),
    ("Tide Atlas Volume One", "Tide Atlas Volume Two", {}),
    ("Norda Trail Runner Herren", "Norda Trail Runner Women", {}),
    ("Emsi Graphics RTZ4070 Ventra 2X", "Emsi Graphics RTZ4070 Gamer X Trio", {}),
    ("Velmora Nova 15 Pro 256GB", "Velmora Nova 15 Pro Max 256GB", {}),
]


@pytest.mark.parametrize(
    ("one", "other", "fields", "expected"),
    [
        *((*case, (True, True)) for case in ONE_PRODUCT),
        *((*case, (False, True)) for case in ONE_MODEL),
        *((*case, (False, False)) for case in TWO_MODELS),
    ],
)
def test_the_two_levels(one, other, fields, expected):
    linked = Linked([*background("ab"), record("a", "x", one, **fields), record("b", "x", other, **fields)])
    assert (linked.same("a/x", "b/x"), linked.same("a/x", "b/x", level="model")) == expected


def test_a_gtin_of_unrelated_goods_links_nothing():
    pages = [
        record("a", "x", "Garden hose 20 m", brand="Gardo", **EAN),
        record("b", "x", "Handbag", brand="Bella", **EAN),
    ]
    assert not Linked([*background("ab"), *pages]).same("a/x", "b/x", level="model")


def test_one_page_with_two_gtins_makes_them_one_product():
    name = "Velmora Aquarelle kettle"
    pages = [
        record(site, "x", name, ean=ean)
        for site, ean in zip("abc", [gtin(90), gtin(91), f"{gtin(90)}, {gtin(91)}"], strict=True)
    ]

    assert Linked([*background(), *pages]).same("a/x", "b/x", "c/x")
    assert not Linked([*background(), *pages[:2]]).same("a/x", "b/x")


def test_a_pair_scores_later_as_it_did_in_the_job_and_its_findings_add_up():
    titles = [
        (site, n, text)
        for n, case in enumerate(ONE_PRODUCT + TWO_MODELS)
        for site, text in zip("ab", case[:2], strict=True)
    ]
    linked = Linked([*background("ab"), *(record(*own) for own in titles)])
    scored = [(page, candidate) for page in linked.pages.values() for candidate in page.candidates][::3]

    assert len(scored) > 15
    for page, candidate in scored:
        product = linked.compare(page.name, candidate.name).product
        assert product.probability == pytest.approx(candidate.probability, abs=1e-3)
        assert expit(product.start + sum(found.weight for found in product.findings)) == pytest.approx(
            product.probability
        )


def test_generated_goods_that_no_weight_has_seen(tmp_path):
    write_goods(tmp_path, 1001, products=300, shops=5, gtin_share=0.2)

    def run(**options):
        raf.link(tmp_path / "crawl", tmp_path / "out", workers=1, **options)
        found = {link.name: link.product for link in raf.open_result(tmp_path / "out").links()}
        with (tmp_path / "truth.csv").open(encoding="utf-8") as file:
            return score([Judged(r["page"], r["site"], r["product"], found[r["page"]]) for r in csv.DictReader(file)])

    default, strict, kept = run(), run(min_confidence=0.97), run()

    assert default.precision > 0.85
    assert default.f1 > 0.7
    assert strict.found < default.found
    assert kept == strict
    with (tmp_path / "out" / "candidates.csv").open(encoding="utf-8") as file:
        assert {row["linked"] for row in csv.DictReader(file) if float(row["probability"]) > 0.6} == {"True", "False"}


@pytest.mark.parametrize("cut_off", [0, 1, 90])
def test_a_cut_off_must_be_a_probability(tmp_path, cut_off):
    with pytest.raises(raf.RafError, match="between 0 and 1"):
        raf.link(tmp_path, tmp_path.parent / "out", min_confidence=cut_off)
