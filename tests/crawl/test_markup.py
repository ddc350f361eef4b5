import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.page.parse import parse_html, parse_roots

URL = "https://shop.example/kettle"
GTIN = "4006381333931"
KETTLE = {"@type": "Product", "name": "Brevik KT-200 kettle", "gtin13": GTIN}
TOASTER = {"@type": "Product", "name": "Brevik TS-9 toaster", "gtin13": "4006381333948"}
HEADING = "<h1>Brevik KT-200 kettle</h1>"


def script(block):
    return f'<script type="application/ld+json">{block if isinstance(block, str) else json.dumps(block)}</script>'


def scope(content, kind="Product", attributes=""):
    return f'<div itemscope itemtype="https://schema.org/{kind}" {attributes}>{content}</div>'


def markup(html, url=URL):
    return parse_html("shop.example", "key", "name", url, f"{html}<p>Welcome").markup


def stated(html, url=URL):
    return [(value.name, value.text) for value in markup(html, url).values]


def codes(html, url=URL):
    return [text for name, text in stated(html, url) if name.startswith(("gtin", "mpn", "sku"))]


def test_json_ld_gives_the_product_its_offer_and_its_properties():
    product = KETTLE | {
        "brand": {"@type": "Brand", "name": "Brevik &amp; Sons"},
        "mpn": "KT&copy200",
        "offers": {"@type": "Offer", "priceSpecification": {"price": 39.9, "priceCurrency": "EUR"}},
        "additionalProperty": [{"name": "Capacity", "value": 1.7, "unitText": "l"}],
    }
    assert stated(script(product)) == [
        ("name", "Brevik KT-200 kettle"),
        ("brand", "Brevik & Sons"),
        ("gtin13", GTIN),
        ("mpn", "KT&copy200"),
        ("price", "39.9"),
        ("priceCurrency", "EUR"),
        ("Capacity", "1.7 l"),
    ]


@pytest.mark.parametrize(
    "block",
    [
        {"@graph": [{"@type": "WebSite", "name": "Shop"}, KETTLE]},
        [{"@type": "BreadcrumbList"}, KETTLE],
        {"@type": "ItemPage", "mainEntity": KETTLE},
        {"@type": "Offer", "itemOffered": KETTLE},
        {"@type": ["Thing", "http://schema.org/Product"], "gtin13": int(GTIN)},
        {"@type": "Product", "offers": [{"@type": "Offer", "gtin13": GTIN}]},
        {"@type": "Product", "offers": {"@type": "AggregateOffer", "offers": [{"gtin13": GTIN}]}},
        {"@graph": [{"@type": "Product", "offers": {"@id": "#offer"}}, {"@id": "#offer", "gtin13": GTIN}]},
        {"@type": "schema:Product", "schema:gtin13": {"@value": GTIN}},
        KETTLE | {"isRelatedTo": TOASTER, "isAccessoryOrSparePartFor": [TOASTER], "isSimilarTo": TOASTER},
        [{"@type": "ItemList", "itemListElement": [{"item": TOASTER}]}, KETTLE],
    ],
)
def test_the_gtin_is_found_wherever_it_may_stand(block):
    assert codes(script(block)) == [GTIN]


BODY = '{"@type": "Product", "name": "Kettle", "mpn": "A//B,}/*01*/;"}'


@pytest.mark.parametrize(
    "block",
    [
        f"{BODY};",
        f"//<![CDATA[\n{BODY}\n//]]>",
        f"/*<![CDATA[*/[{BODY}]/*]]>*/",
        f"<!-- {BODY} -->",
        BODY.replace("Kettle", "Ket\n\t\x01tle"),
        BODY.replace('"', "&quot;"),
        BODY.replace('"Kettle",', '"Kettle", // the name\n "image": ["a.jpg",],'),
        BODY.replace("Kettle", 'Monitor 27" (68 cm), 24", black'),
        BODY.replace("Kettle", r"Chef\'s kettle"),
    ],
)
def test_a_malformed_block_is_repaired_and_its_id_is_not_altered(block):
    assert codes(script(block)) == ["A//B,}/*01*/;"]


def test_a_number_with_a_leading_zero_keeps_it():
    assert codes(script('{"@type": "Product", "gtin12": 074101234567}')) == ["074101234567"]


def test_a_broken_block_leaves_the_other_blocks_and_the_microdata():
    microdata = scope(f'{HEADING.replace("<h1", "<h1 itemprop=name")}<b itemprop="mpn">KT-200</b>')
    assert codes(script('{"@type": "Product", "sku": ') + script("[" * 5_000) + script(KETTLE) + microdata) == [
        GTIN,
        "KT-200",
    ]


def test_microdata_values_have_xpaths_that_select_them():
    related = scope('<a href="/toaster" itemprop="name">Toaster</a><i itemprop="mpn">TS-9</i>')
    offer = scope('<meta itemprop="price" content="39.90">', "Offer", 'itemProp="offers"')
    brand = scope('<span itemprop="name">Brevik</span>', "Brand", 'itemprop="brand"')
    html = scope(f'{related}<h1 itemprop="name">Kettle</h1>{brand}<b itemprop="mpn"> KT-<i>200</i></b>{offer}')
    assert stated(html) == [("name", "Kettle"), ("brand", "Brevik"), ("mpn", "KT-200"), ("price", "39.90")]
    [root] = parse_roots(html.encode())
    assert all(root.xpath(f"normalize-space({value.xpath})") == value.text for value in markup(html).values)


def test_related_products_without_a_scope_give_no_codes():
    offer = scope('<b itemprop="sku">1</b>', "Offer", 'itemprop="offers"')
    others = '<b itemprop="sku">2</b><b itemprop="mpn">TS-9</b>'
    assert codes(scope(f'<b itemprop="mpn">KT-200</b>{offer}{others}')) == ["KT-200", "1"]


def test_a_lone_teaser_is_not_the_page_s_product():
    assert (
        codes(HEADING + scope('<a href="/toaster"><b itemprop="name">Toaster</b></a><i itemprop="mpn">TS-9</i>')) == []
    )


def test_of_several_products_the_page_s_own_has_its_heading_or_its_url():
    assert codes(script([TOASTER, KETTLE]) + HEADING) == [GTIN]
    assert codes(script([TOASTER | {"url": "/toaster"}, KETTLE | {"url": "/kettle?utm_source=x"}])) == [GTIN]


def test_a_review_widget_describes_the_same_product():
    widget = {"@type": "Product", "name": KETTLE["name"], "sku": "77"}
    assert codes(script(KETTLE) + script(widget)) == [GTIN, "77"]


@pytest.mark.parametrize(
    "block", [[KETTLE, TOASTER], {"@type": "ItemList", "itemListElement": [{"item": KETTLE}, {"item": TOASTER}]}]
)
def test_a_list_has_no_product_of_its_own(block):
    found = markup(f"{script(block)}<h1>Brevik kettle range</h1>")
    assert (found.values, found.is_listing) == ((), True)


GROUP = {
    "@type": "ProductGroup",
    "name": "Kettle",
    "productGroupID": "KT",
    "sku": "KT",
    "hasVariant": [
        {"@type": "Product", "name": f"Kettle {colour}", "sku": colour, "offers": {"url": f"/kettle?variant={number}"}}
        for number, colour in enumerate(("red", "blue"))
    ],
}
OFFERS = {
    "@type": "Product",
    "name": "Kettle",
    "sku": "red",
    "offers": [{"sku": colour, "url": f"/kettle?variant={number}"} for number, colour in enumerate(("red", "blue"))],
}


@pytest.mark.parametrize("block", [GROUP, OFFERS])
def test_sibling_variants_have_their_own_codes_and_one_group(block):
    urls = [f"{URL}?variant=0", f"{URL}?variant=1&currency=EUR"]
    assert [codes(script(block), url) for url in urls] == [["red"], ["blue"]]
    groups = {markup(script(block), url).group for url in (urls[0], f"{URL}?variant=1", URL)}
    assert len(groups) == 1
    assert "" not in groups


def test_a_page_that_offers_a_choice_has_no_variant_s_codes():
    assert codes(script(GROUP)) == []
    assert codes(f"{script(GROUP)}<h1>Kettle, blue</h1>") == ["blue"]


def test_a_variant_beside_its_group_is_the_page_s_product():
    group = {"@type": "ProductGroup", "@id": "#group", "name": "Kettle", "productGroupID": "KT"}
    variants = [
        {
            "@type": "Product",
            "name": f"Kettle {sku}",
            "sku": sku,
            "url": f"/kettle?c={sku}",
            "isVariantOf": {"@id": "#group"},
        }
        for sku in ("red", "blue")
    ]
    found = markup(script([group, *variants]), f"{URL}?c=blue")
    assert ([value.text for value in found.values if value.name == "sku"], found.group) == (["blue"], "KT")
    found = markup(script([group, *variants]))
    assert ([value.text for value in found.values], found.is_listing) == (["Kettle", "KT"], False)


def test_a_variant_in_the_url_makes_a_group_without_markup():
    assert markup("", f"{URL}?variant=1").group == markup("", f"{URL}?variant=2").group == "shop.example/kettle"
    assert markup("", URL).group == ""


def test_offers_of_several_sellers_are_one_product():
    found = markup(script(KETTLE | {"offers": [{"sku": "seller-1", "price": 5}, {"sku": "seller-2", "price": 6}]}))
    assert ([value.text for value in found.values][1:], found.group) == ([GTIN, "5"], "")


@pytest.mark.parametrize("html", [f"<html><p>a</p></html>{script(KETTLE)}", f"<?xml version='1.0'?>{script(KETTLE)}"])
def test_markup_outside_the_html_element_counts(html):
    assert codes(html) == [GTIN]


KEYS = ["@id", "@graph", "@value", "name", "url", "sku", "offers", "hasVariant", "isVariantOf", "mainEntity", "brand"]
nodes = st.recursive(
    st.sampled_from(["#a", "#b", "/kettle?variant=1", "http://[", "&#0;", "\ud800", "", 7, 1.5, True, None]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.builds(
            lambda kind, fields: {"@type": kind, **fields},
            st.sampled_from(["Product", "ProductGroup", "Offer", 7]),
            st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
        )
    ),
    max_leaves=15,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(nodes)
def test_markup_of_any_shape_gives_text_that_can_be_stored(block):
    found = markup(script([block]))
    assert b"\0" not in "".join([found.group, *(value.text for value in found.values)]).encode()
