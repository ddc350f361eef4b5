from collections import defaultdict
from random import Random

from raf.example import example_shops, specifications
from tests.catalog.support import Catalog, generated_pages, page

PRODUCTS = range(60)


def numbers(seed, low, high):
    random = Random(seed)
    return [random.randrange(low, high) for _ in PRODUCTS]


def shop(site, **fields):
    return [page(site, n, {name.replace("_", " "): text(n) for name, text in fields.items()}) for n in PRODUCTS]


WIDTH, HEIGHT, ON, STANDBY = numbers(1, 300, 900), numbers(2, 300, 900), numbers(3, 15, 90), numbers(4, 1, 9)


def test_fields_that_agree_on_the_same_products_join_across_languages_and_units():
    catalog = Catalog(
        shop("en", Width=lambda n: f"{WIDTH[n] / 25.4:.2f} in", Height=lambda n: f"{HEIGHT[n] / 25.4:.2f} in")
        + shop("ja", 幅=lambda n: f"{WIDTH[n]}mm", 高さ=lambda n: f"{HEIGHT[n]}mm")
    )
    assert catalog.facet("en", "Width") == catalog.facet("ja", "幅")
    assert catalog.facet("en", "Height") == catalog.facet("ja", "高さ")
    assert catalog.attribute("en", "Width") != catalog.attribute("en", "Height")


def test_a_unit_may_stand_in_the_name():
    catalog = Catalog(shop("a", Width=lambda n: f"{WIDTH[n]} mm") + shop("b", Breite_in_mm=lambda n: str(WIDTH[n])))
    assert catalog.facet("a", "Width") == catalog.facet("b", "Breite in mm")


def test_one_name_with_two_meanings_is_not_fused():
    catalog = Catalog(
        shop("a", Size=lambda n: f"{WIDTH[n]} mm", Capacity=lambda n: f"{ON[n]} GB")
        + shop("b", Size=lambda n: f"{HEIGHT[n]} mm", Capacity=lambda n: f"{STANDBY[n]} kg")
    )
    assert catalog.facet("a", "Size") != catalog.facet("b", "Size")
    assert catalog.attribute("a", "Capacity") != catalog.attribute("b", "Capacity")


def test_equal_names_join_where_no_product_is_shared():
    pages = [
        page(site, f"{site}{n}", {name: f"{WIDTH[n]} g"})
        for site, name in [("a", "Weight:"), ("b", "weight")]
        for n in PRODUCTS
    ]
    catalog = Catalog(pages)
    assert catalog.facet("a", "Weight:") == catalog.facet("b", "weight") == "weight"


def test_related_facts_are_facets_of_one_attribute_and_are_fused_apart():
    fields = {"power_draw": lambda n: f"{ON[n]} W", "standby_power_draw": lambda n: f"{STANDBY[n] * 5} W"}
    catalog = Catalog(shop("a", **fields) + shop("b", **fields))
    assert catalog.attribute("a", "power draw") == catalog.attribute("b", "standby power draw")
    assert {facet: fact["conflicts"] for facet, fact in catalog.values(0).items()} == {
        "power draw": [],
        "standby power draw": [],
    }


def test_answers_that_always_go_together_on_one_page_are_two_facts():
    fields = dict.fromkeys(("pivot", "hub"), lambda n: ("yes", "no")[n % 2])
    catalog = Catalog(shop("a", **fields) + shop("b", **fields))
    assert catalog.facet("a", "pivot") != catalog.facet("a", "hub")


def test_fields_that_say_yes_of_everything_do_not_agree():
    catalog = Catalog(shop("a", hdmi=lambda n: "yes") + shop("b", recycled=lambda n: "yes"))
    assert catalog.facet("a", "hdmi") != catalog.facet("b", "recycled")


def test_words_are_translated_by_the_products_that_they_describe():
    english, german = ("black", "white", "red", "blue"), ("schwarz", "weiß", "rot", "blau")
    catalog = Catalog(shop("a", Colour=lambda n: english[n % 4]) + shop("b", Farbe=lambda n: german[n % 4]))
    colour = catalog.values(2)["colour"]
    assert (colour["value"], colour["pages"], colour["conflicts"]) == ("red", ["a/2", "b/2"], [])


def test_what_merely_follows_from_a_word_is_no_translation():
    brands = ("acme", "bolt", "corex", "dyna")
    catalog = Catalog(
        shop("a", brand=lambda n: brands[n % 4]) + shop("b", home=lambda n: f"{brands[n % 4]}shop.example")
    )
    assert catalog.facet("a", "brand") != catalog.facet("b", "home")


def test_the_example_shops_fields_are_sorted_into_their_true_attributes():
    stocked = example_shops()
    catalog = Catalog([one for shop, products in stocked for one in generated_pages(shop, products)])
    keys = defaultdict(set)
    for shop, products in stocked:
        for key, name, _ in (row for product in products for row in specifications(shop, product)):
            keys[shop.site, name].add(key)
    fields = [(site, min(found), catalog.facet(site, name)) for (site, name), found in keys.items() if len(found) == 1]
    pairs = [(a[1] == b[1], a[2] == b[2]) for a in fields for b in fields if a[0] < b[0]]
    right = pairs.count((True, True))
    assert right / (right + pairs.count((False, True))) >= 0.98
    assert right / (right + pairs.count((True, False))) >= 0.9


def test_pages_without_specifications_give_an_empty_schema():
    assert Catalog([page("a", 1, {}), page("b", 1, {})]).schema == {}


def test_barcodes_are_codes_that_join_their_fields_and_not_amounts():
    catalog = Catalog(
        shop("a", UPC=lambda n: f"8862272{n:05}") + shop("b", Strichcode=lambda n: f"08862272{n:05}"),
    )
    assert catalog.facet("a", "UPC") == catalog.facet("b", "Strichcode")
    (fact,) = catalog.values(7).values()
    assert (fact["number"], len(fact["pages"])) == (None, 2)
