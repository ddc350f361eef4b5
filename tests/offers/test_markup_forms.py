import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.offers.model import Offer
from raf.page.summary import summarise
from tests.offers.support import URL, json_ld, offer, offers, page, product

GTIN, SECOND, THIRD = "4006381333931", "4006381333948", "4006381333955"
OFFER = '<meta itemprop="price" content="20"><link itemprop="availability" href="https://schema.org/InStock">'


def scope(kind, content, attributes=""):
    return f'<div itemscope itemtype="https://schema.org/{kind}" {attributes}>{content}</div>'


def state(value, template='<script id="__NEXT_DATA__" type="application/json">{}</script>'):
    return template.format(json.dumps(value))


LAMP = {"name": "Lumo desk lamp", "ean": GTIN, "price": {"amount": "20", "currency": "EUR"}, "inStock": True}
STATE = {"related": [{"name": "Lumo floor light", "ean": SECOND, "price": 5}], "product": LAMP}
NAMED = f'<b itemprop="name">Lumo desk lamp</b><meta itemprop="gtin13" content="{GTIN}">'


@pytest.mark.parametrize(
    "html",
    [
        scope("Product", NAMED + scope("Offer", OFFER)),
        scope("Product", "", 'itemref="a b"')
        + f'<p id="a">{NAMED}</p>'
        + scope("Offer", OFFER, "id=b itemprop=offers"),
        f'<div vocab="https://schema.org/" typeof="Product"><i property="gtin13" content="{GTIN}"></i>'
        '<p property="offers" typeof="Offer"><b property="price">20</b>'
        '<i property="availability" resource="https://schema.org/InStock"></i></p></div>',
        f'<div typeof="schema:Product"><i property="schema:gtin">{GTIN}</i><p property="schema:offers" '
        'typeof="schema:Offer"><b property="schema:price">20</b><link property="schema:availability" '
        'href="schema:InStock"></p></div>',
        state(STATE),
        state(STATE, "<script>window.__INITIAL_STATE__ = {}; start()</script>"),
        state(json.dumps(STATE), "<script>window.data = JSON.parse({})</script>"),
        product(offers={"price": 20, "availability": "InStock"}) + state({"p": LAMP | {"price": 99}}),
    ],
)
def test_each_syntax_gives_the_same_offer(html):
    found = offer(html)
    assert (found.gtins, found.price, found.availability) == ((f"0{GTIN}",), 20, "InStock")
    assert GTIN in [cell.text for cell in summarise(page(html)).cells]


def test_state_gives_nothing_of_other_products_and_yields_to_print():
    assert offer(state({"related": STATE["related"]})).price is None
    assert offer("<p class=price>18,00 €</p>" + state(STATE)).price == 18


@pytest.mark.parametrize(
    "properties",
    [
        {"gtin": f"https://id.lumo.example/01/0{GTIN}/21/7"},
        {"hasGS1DigitalLink": f"https://id.lumo.example/01/0{GTIN}"},
        {"identifier": {"@type": "PropertyValue", "propertyID": "gtin13", "value": GTIN}},
        {"identifier": [{"name": "Shelf", "value": "12"}, {"name": "EAN", "value": GTIN}]},
        {"identifier": GTIN},
        {"productID": f"ean:{GTIN}"},
        {"model": {"@type": "ProductModel", "gtin13": GTIN}},
        {"additionalProperty": {"name": "EAN", "value": GTIN}},
        {"mpn": GTIN},
    ],
)
def test_the_other_places_of_a_gtin(properties):
    assert offer("", product(**properties)).gtins == (f"0{GTIN}",)


@pytest.mark.parametrize(
    "html",
    [
        json_ld({"@type": "Book", "name": "Lamps", "workExample": {"@type": "Book", "isbn": "080442957X"}}),
        product(productID="urn:isbn:0-8044-2957-X"),
        "<table><tr><th>ISBN</th><td>0-8044-2957-X</td></tr></table>",
    ],
)
def test_an_isbn_is_a_gtin(html):
    assert offer(html).gtins == ("09780804429573",)
    assert any(cell.text.endswith("X") for cell in summarise(page(html)).cells)


SIZES = [("S", GTIN, 20, "OutOfStock"), ("M", SECOND, 21, "InStock"), ("L", THIRD, 22, "InStock")]


def sized(size, gtin, price, availability, **more):
    terms = {"price": price, "availability": availability, "url": f"{URL}?size={size}"}
    return {"@type": "Product", "size": size, "sku": f"L-{size}", "gtin": gtin, "offers": terms, **more}


CHOICES = [
    json_ld({"@type": "ProductGroup", "name": "Lumo desk lamp", "hasVariant": [sized(*row) for row in SIZES]}),
    json_ld([sized(*row, name="Lumo desk lamp") for row in SIZES]),
    json_ld([sized(*row, name=f"Lumo desk lamp - {row[0]}") for row in SIZES]),
    product(offers=[sized(*row)["offers"] | {"gtin": row[1], "size": row[0]} for row in SIZES]),
    product(offers=[sized(*row)["offers"] | {"itemOffered": {"gtin": row[1], "size": row[0]}} for row in SIZES]),
]


@pytest.mark.parametrize("html", CHOICES)
def test_a_page_with_several_sizes_is_a_product_page_with_an_offer_for_each(html):
    main, *variants = offers(html)
    assert (main.gtins, main.sku, main.price, main.availability) == ((), "", 21, "InStock")
    assert [(v.size, v.variant[1:], v.price, v.availability) for v in variants] == SIZES
    summary = summarise(page(html))
    assert (summary.marked_as, summary.cells) == ("product", ())


@pytest.mark.parametrize("html", CHOICES)
def test_the_size_that_the_address_names_is_the_main_offer(html):
    main, *variants = offers(html, url=f"{URL}?size=L")
    assert (main.gtins, main.price) == ((f"0{THIRD}",), 22)
    assert [variant.size for variant in variants] == ["S", "M"]


def test_the_codes_of_sizes_in_meta_tags_or_a_menu_are_no_identifiers():
    metas = "".join(f'<meta itemprop="mpn" content="{row[1]}">' for row in SIZES)
    assert summarise(page(f"{metas}<select><option>32W-34L</option></select>")).cells == ()


WORDS = ["price", "offers", "hasVariant", "gtin", "sku", "availability", "identifier", "variants", "name", "seller"]
NODES = st.recursive(
    st.sampled_from(["Lumo desk lamp", GTIN, SECOND, "1.299", "1E+99", "9" * 40, "-", "\ud800", 0, 1.5, True, None]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=5),
    max_leaves=20,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.dictionaries(st.sampled_from(WORDS), NODES, max_size=5))
def test_markup_and_state_of_any_shape_give_offers_that_can_be_stored(properties):
    for html in (product(**properties), state(LAMP | properties)):
        found = offers(f"<p class=price>12,99 €</p>{html}")
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(found), type=list[Offer]) == found
        assert len({one.variant for one in found}) == len(found)
