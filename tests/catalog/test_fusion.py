import pytest

from raf.catalog.formats import schema_org_product
from raf.catalog.fusion import central_title
from raf.resolve.result import Identifier
from tests.catalog.support import Catalog, page

GTIN = Identifier("04006381333931", "4006381333931", "gtin", "global", "")
PART = Identifier("AB12", "AB-12", "part", "global", "")
SKU = Identifier("777", "777", "sku", "local", "")


@pytest.fixture(scope="module")
def catalog():
    a = {"Size": "61 cm", "Speakers": "Ja", "Ports": "VGA, HDMI", "Shipping": "4,90 €", "Code": "007"}
    a["Item"] = SKU.text
    b = {"Size": '24"', "Speakers": "Yes", "Ports": "HDMI | VGA", "price": "120", "Weight": "n/a"}
    c = {"Size": "68.6 cm", "Speakers": "Y"}
    return Catalog(
        [
            page("a", 1, a, title="Acme AB-12", brand="Acme", price="99.90", currency="EUR", identifiers=(GTIN, SKU)),
            page(
                "b",
                1,
                b,
                title="Acme AB-12 buy now",
                brand="ACME",
                price="120.00",
                currency="$",
                identifiers=(GTIN, PART),
            ),
            page("c", 1, c, title="AB-12", brand="Other"),
        ]
    )


def test_a_fused_value_names_its_support_and_what_disagrees(catalog):
    size = catalog.values(1)["size"]
    assert (size["value"], size["number"], size["unit"], size["pages"]) == ("61 cm", 61, "cm", ["a/1", "b/1"])
    assert [(other["value"], other["pages"]) for other in size["conflicts"]] == [("68.6 cm", ["c/1"])]
    assert size["confidence"] > 0.5 > size["conflicts"][0]["confidence"]


def test_values_are_normalised(catalog):
    values = catalog.values(1)
    assert (values["speakers"]["value"], values["speakers"]["conflicts"]) == ("yes", [])
    assert (values["ports"]["items"], values["ports"]["conflicts"]) == (["HDMI", "VGA"], [])
    assert values["code"]["value"] == "007"
    assert "weight" not in values


def test_prices_and_stock_numbers_stay_with_their_offers(catalog):
    assert {"shipping", "price", "item"}.isdisjoint(catalog.values(1))
    offers = catalog.row(1)["offers"]
    assert [(offer["price"], offer["currency"]) for offer in offers] == [
        ("99.90", "EUR"),
        ("120.00", "$"),
        (None, None),
    ]
    assert offers[0]["details"] == [{"name": "Shipping", "value": "4,90 €"}, {"name": "Item", "value": "777"}]


def test_a_record_has_the_agreed_brand_and_only_global_identifiers(catalog):
    row = catalog.row(1)
    assert (row["title"], row["brand"].lower()) == ("Acme AB-12", "acme")
    assert [(one["value"], one["pages"]) for one in row["identifiers"]] == [
        (GTIN.value, ["a/1", "b/1"]),
        ("AB12", ["b/1"]),
    ]


def test_a_record_as_a_schema_org_product(catalog):
    product = schema_org_product(catalog.record(1))
    assert (product["@type"], product["gtin"], product["mpn"]) == ("Product", GTIN.value, "AB-12")
    assert [offer.get("priceCurrency") for offer in product["offers"]] == ["EUR", None, None]
    properties = {one["name"]: (one["value"], one.get("unitText")) for one in product["additionalProperty"]}
    assert (properties["size"], properties["speakers"]) == ((61, "cm"), (True, None))


def test_a_site_has_one_vote_however_many_pages_it_has():
    listings = [page("market", 1, {"Size": "20 cm"}, key=str(n)) for n in range(9)]
    catalog = Catalog([*listings, page("a", 1, {"Size": "30 cm"}), page("b", 1, {"Size": "300 mm"})])
    assert catalog.values(1)["size"]["pages"] == ["a/1", "b/1"]


def test_a_bare_number_does_not_join_two_units():
    catalog = Catalog(
        [page(site, 1, {"Size": text}) for site, text in [("a", "24 cm"), ("b", "24 in"), ("b2", "24 in")]]
        + [page("a", 1, {"Size": "24"}, key="bare")]
    )
    assert len(catalog.values(1)["size"]["conflicts"]) == 1


def test_a_converted_value_takes_the_roundest_spelling():
    weights = [("a", 1, "16.47 lb"), ("b", 1, "7.47 kg"), ("c", 2, "500 g"), ("d", 2, "500 g")]
    catalog = Catalog([page(site, product, {"Weight": text}) for site, product, text in weights])
    assert catalog.values(1)["weight"]["value"] == "7470 g"


def test_what_looks_like_a_quantity_among_other_values_stays_text():
    catalog = Catalog([page("a", n, {"Video": text}) for n, text in enumerate(["4K", "Full HD", "1280 x 720"])])
    assert [catalog.values(0)["video"][key] for key in ("value", "number", "unit")] == ["4K", None, None]


def test_a_bound_is_not_written_as_the_amount_itself():
    texts = [("a", 0, "< 0.3 W"), ("b", 0, "≤ 300 mW"), ("a", 1, "0.5Watts"), ("a", 2, "< 1 W")]
    catalog = Catalog([page(site, product, {"Standby": text}) for site, product, text in texts])
    standby = catalog.values(0)["standby"]
    assert (standby["value"], standby["number"], standby["pages"]) == ("< 0.3 W", None, ["a/0", "b/0"])
    assert [catalog.values(1)["standby"][key] for key in ("value", "number")] == ["0.5 W", 0.5]


def test_the_title_is_the_one_without_a_shops_slogans():
    titles = ["Acme X1 Monitor | Best Deals Here", "X1", "Acme X1 Monitor", "Buy Acme X1 monitor", ""]
    assert central_title(titles) == "Acme X1 Monitor"


def test_a_whole_title_beats_those_that_are_cut_off():
    titles = ["Acme X1 Monitor with...", "Acme X1 Monitor with… | Shop", "Acme X1 Monitor with speakers and stand"]
    assert central_title(titles) == titles[2]
    assert central_title(titles[:1]) == titles[0]


def test_page_furniture_stays_with_its_offer():
    rows = {"Weight": "2 kg", "Support": "https://help.example/x", "Hotline": "+49 30 1234567", "Condition": "Used"}
    catalog = Catalog([page("a", 1, rows)])
    assert list(catalog.values(1)) == ["weight"]
    assert len(catalog.row(1)["offers"][0]["details"]) == 3


def test_a_name_that_a_site_uses_under_a_second_heading_takes_that_heading():
    rows = [("Vertical", "178°"), ("Vertical", "0.27 mm")]
    values = Catalog([page("a", 1, rows, sections=("Viewing angle", "Pixel pitch"))]).values(1)
    assert {facet: fact["value"] for facet, fact in values.items()} == {
        "vertical": "178 °",
        "pixel pitch: vertical": "0.27 mm",
    }


def test_one_name_under_two_sections_is_two_facets_unless_the_values_are_alike():
    pages = [
        page("a", 1, {"Type": "Monitor", "Colour": "black"}, sections=("General", "General")),
        page("b", 1, {"Type": "Stereo speakers", "Colour": "black"}, sections=("Audio", "Design")),
    ]
    assert set(Catalog(pages).values(1)) == {"general: type", "audio: type", "colour"}


def test_a_block_with_another_products_gtin_is_left_out():
    rows = {"Size": "27 in", "Panel": "VA", "Type": "Projection screen", "EAN/UPC": "4021565016561"}
    sections = ("Display", "Display", "", "")
    mixed = page("a", 1, rows, sections=sections, gtins=(GTIN.value, "04021565016561"))
    assert set(Catalog([mixed, page("b", 1, {}, gtins=(GTIN.value,))]).values(1)) == {"size", "panel"}
    assert len(Catalog([mixed, page("b", 1, {}, gtins=("04021565016561",))]).values(1)) == 4
