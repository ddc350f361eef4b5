"""Linking beyond electronics: tools, tyres, clothes, food, toys and books, in several languages and in tiny shops."""

import json

import pytest

from raf.values.gtin import check_digit
from tests.discover.support import BRANDS, background, code, coded_title, gtin, html, record, title, word
from tests.resolve.shops import Linked


def ld(**values):
    return f'<script type="application/ld+json">{json.dumps({"@type": "Product", **values})}</script>'


def isbn(number):
    digits = f"9783{number * 7919 + 4400123:08}"
    return digits + check_digit(digits)


def wrong(linked, level="product"):
    """For crawls in which pages of one product have one name after the site."""
    return sorted((a, b) for a, b in linked.pairs(level) if a.split("/")[1] != b.split("/")[1])


def missed(linked, count, sites="ab"):
    return [n for n in range(count) if not linked.same(*(f"{site}/{n}" for site in sites))]


def shops(count=20):
    return [html(s, n, coded_title(n), {"EAN": gtin(n)}) for s in "ab" for n in range(count)]


CATALOGUES = {
    "tools": [
        "Bosch GSR 18V-55 Akkuschrauber",
        "Bosch GSB 18V-55 Schlagbohrschrauber",
        "Bosch GWS 18V-10 Winkelschleifer",
        "Bosch GAS 18V-10 Staubsauger",
        "Bosch GSA 18V-28 Säbelsäge",
        "Bosch GOP 18V-28 Multicutter",
        "Makita DHP484Z Schlagbohrschrauber",
        "Makita DTD153Z Schlagschrauber",
    ],
    "tyres": [
        f"{line} {size}"
        for line in ("Michelin Primacy 4", "Michelin Alpin 6", "Continental WinterContact", "Goodyear UltraGrip")
        for size in ("205/55 R16 91V", "225/45 R17 94W", "195/65 R15 91H")
    ],
    "laptops": [
        f"Lenovo {line} Laptop Intel Core {cpu} 16GB 512GB"
        for line in ("IdeaPad Slim 3", "IdeaPad Flex 5", "Yoga 7", "ThinkBook 14")
        for cpu in ("i5-1235U", "i7-1355U", "i3-1215U")
    ],
    "oil": [f"Castrol {line} {grade} 5L" for line in ("Edge", "Magnatec", "GTX") for grade in ("5W-30", "5W-40")],
    "puzzles": [
        f"Ravensburger Puzzle {n} Teile {t}"
        for n in (500, 1000)
        for t in ("Venedig", "Paris", "Leuchtturm", "Weltkarte")
    ],
}


@pytest.mark.parametrize("name", ["tools", "tyres", "laptops", "oil"])
def test_a_specification_in_the_title_is_no_identifier(name):
    assert not wrong(Linked([record(s, n, t) for s in "abc" for n, t in enumerate(CATALOGUES[name])]))


@pytest.mark.parametrize("name", ["tools", "tyres", "puzzles"])
def test_a_specification_makes_no_model_of_products_with_their_own_gtins(name):
    linked = Linked([record(s, n, t, ean=gtin(n)) for s in "abc" for n, t in enumerate(CATALOGUES[name])])
    first, other = {"tools": (2, 4), "tyres": (0, 3), "puzzles": (0, 1)}[name]
    assert not linked.same(f"a/{first}", f"a/{other}", level="model")


@pytest.mark.parametrize("cards", [1, 2])
@pytest.mark.parametrize("has_own", [False, True])
def test_a_related_item_of_the_same_brand_is_not_the_product(cards, has_own):
    def page(n):
        others = [n + 5 * k + 5 for k in range(cards)]
        body = "".join(
            f"<div class='card'><a href='/p{o}'>{title(o)}</a><span>EAN: {gtin(o)}</span></div>" for o in others
        )
        return html("c", n, title(n), {"EAN": gtin(n)} if has_own and n % 3 else {}, f"<h2>Related products</h2>{body}")

    pages = [html(s, n, title(n), {"EAN": gtin(n)}) for s in "ab" for n in range(30)]
    assert not wrong(Linked(pages + [page(n) for n in range(15)]))


@pytest.mark.parametrize("label", ["Compatible with", "Passend für"])
def test_what_a_field_says_an_accessory_fits_is_not_the_product(label):
    drills = [html(s, n, coded_title(n, "drill"), {"MPN": code(n)}) for s in "ab" for n in range(15)]
    batteries = [html("c", f"x{n}", f"{BRANDS[n % 5]} battery for {code(n)} drill", {label: code(n)}) for n in range(8)]
    assert not wrong(Linked(drills + batteries))


@pytest.mark.parametrize(
    "product, accessory",
    [
        ("Apple iPhone 15 Pro", "Case for Apple iPhone 15 Pro"),
        ("Dyson Airwrap Complete", "Travel pouch for Dyson Airwrap Complete"),
        ("Sony WH-1000XM5 ヘッドホン", "Sony WH-1000XM5用 イヤーパッド"),
        ("Wiertarka Makita HP1631", "Szczotki węglowe do Makita HP1631"),
    ],
)
def test_what_a_title_says_an_accessory_is_for_is_not_the_product(product, accessory):
    assert not Linked([*background(), record("a", 1, product), record("b", 2, accessory)]).same("a/1", "b/2")


def test_marked_up_variants_with_one_style_number_are_different_products():
    def page(site, n, size):
        name = title(n, "shirt")
        url = f"https://{site}.example/products/{word(n)}?variant={n}{ord(size)}"
        return html(
            site, f"{n}{size}", name, head=ld(name=name, mpn=code(n), size=size, sku=f"{site}{n}00{size}"), url=url
        )

    assert not Linked([page(s, n, size) for s in "ab" for n in range(5) for size in "SML"]).same("a/0S", "a/0L")


def test_shoe_sizes_are_different_products():
    titles = [f"Adidas Samba OG B7580{m} Sneaker Größe {size}" for m in (6, 7) for size in (41, 42, 43)]
    assert not wrong(Linked([record(s, n, t) for s in "abc" for n, t in enumerate(titles)]))


@pytest.mark.parametrize(
    "one, other",
    [
        ("Samsung Galaxy S24 256GB Black", "Samsung Galaxy S24 Ultra 256GB Black"),
        ("Google Pixel 8 128GB Black", "Google Pixel 8 Pro 128GB Black"),
        ("Lavazza Crema e Aroma Bohnen 1kg", "Lavazza Crema e Aroma Bohnen 6 x 1kg"),
        ("HP 304 Black Ink", "HP 304XL Black Ink"),
        ("Coca-Cola 330ml can", "Coca-Cola Zero 330ml can"),
        ("Dune", "Dune Messiah"),
    ],
)
def test_a_title_that_extends_another_is_not_the_same_product(one, other):
    assert not Linked([*background(), record("a", 1, one), record("b", 2, other)]).same("a/1", "b/2")


def test_stock_numbers_of_small_shops_of_one_brand_link_nothing():
    titles = {
        "a": ["Bosch Akkuschrauber IXO", "Bosch Stichsäge EasySaw", "Bosch Rasenmäher Rotak"],
        "b": ["Bosch Akkuschrauber EasyDrill", "Bosch Heckenschere EasyHedge", "Bosch Rasenmäher CityMower"],
    }
    pages = [html(s, f"{s}{n}", t, {"Art.-Nr.": f"SW1000{n + 1}"}) for s in titles for n, t in enumerate(titles[s])]
    assert not Linked(pages).pairs()


def test_specification_rows_of_one_page_shops_link_nothing():
    rows = {"Socket": "GU10", "Protection": "IP44"}
    assert not Linked(
        [html("a", 1, "Philips Hue White bulb", rows), html("b", 2, "Philips Hue Outdoor spot", rows)]
    ).pairs()


def test_error_and_cart_pages_of_small_shops_are_not_linked():
    linked = Linked(shops(4) + [html(s, t, t) for s in "ab" for t in ("Page not found", "Shopping cart")])
    assert not linked.same("a/Page not found", "b/Page not found")


def test_a_listing_of_six_products_is_no_product():
    body = "<ul>" + "".join(f"<li><a href='/p{n}'>{coded_title(n)} steel</a></li>" for n in range(6)) + "</ul>"
    assert not Linked(shops() + [html(s, "list", "Velmora kettles", body=body) for s in "ab"]).same("a/list", "b/list")


def test_a_page_with_product_markup_and_a_price_is_a_product():
    name = "Handmade oak chopping board"
    head = ld(name=name, offers={"@type": "Offer", "price": "19.99", "priceCurrency": "EUR"})
    assert Linked([*shops(), html("a", "x", name, head=head)])["a/x"].product


def test_three_variants_with_one_title_are_products():
    def page(n, variant):
        head = ld(name=title(n, "shirt"), offers={"@type": "Offer", "price": "9"})
        return html(
            "c",
            f"{n}-{variant}",
            title(n, "shirt"),
            head=head,
            url=f"https://c.example/products/{word(n)}?variant={variant}",
        )

    assert Linked(shops() + [page(n, v) for n in range(5) for v in (1, 2, 3)])["c/0-1"].product


def test_tools_with_short_names_are_products():
    titles = [*CATALOGUES["tools"], "Stihl MS 170 Motorsäge", "Kärcher WD5 Sauger"]
    linked = Linked([html(s, n, t) for s in "abc" for n, t in enumerate(titles)])
    assert not [page.title for page in linked.pages.values() if not page.product]


TRANSLATIONS = {
    "de-fr": [
        ("Vollmilch frisch", "Lait entier frais"),
        ("Haferflocken zart", "Flocons d'avoine"),
        ("Erdbeerkonfitüre extra", "Confiture de fraises"),
        ("Zartbitterschokolade", "Chocolat noir"),
    ],
    "ja-en": [
        ("象印 炊飯器 極め炊き", "Zojirushi rice cooker"),
        ("サーモス 水筒 真空断熱", "Thermos vacuum flask"),
        ("パイロット 万年筆 カクノ", "Pilot Kakuno fountain pen"),
        ("カルビー ポテトチップス", "Calbee potato chips"),
    ],
    "ja-ja": [
        ("象印炊飯器極め炊き", "【送料無料】象印マホービン圧力炊飯ジャー"),
        ("サーモス水筒真空断熱ケータイマグ", "サーモスステンレスボトル"),
        ("パイロット万年筆カクノ", "カクノ万年筆細字"),
        ("カルビーポテトチップスうすしお", "ポテトチップスうすしお味カルビー"),
    ],
}


@pytest.mark.parametrize("pair", TRANSLATIONS)
def test_one_valid_gtin_in_markup_links_titles_with_no_word_in_common(pair):
    pages = [
        html(s, n, t[k], head=ld(name=t[k], gtin13=gtin(n)))
        for k, s in enumerate("ab")
        for n, t in enumerate(TRANSLATIONS[pair])
    ]
    assert not missed(Linked(pages), 4)


def test_one_gtin_links_titles_in_three_languages():
    titles = zip("abc", ["Zartbitterschokolade", "Chocolat noir", "Czekolada gorzka"], strict=True)
    assert Linked(background() + [record(s, 1, t, ean=gtin(100)) for s, t in titles]).same("a/1", "b/1", "c/1")


def test_one_gtin_outweighs_two_names_of_one_product():
    one, other = "Bosch Ölfilter P7023", "Bosch F026407023 Ölfilter"
    pages = [record("a", 1, one, ean=gtin(200)), record("b", 1, other, ean=gtin(200))]
    assert Linked(background() + pages).same("a/1", "b/1")


@pytest.mark.parametrize("line", ["ISBN-13: {plain}", "EAN13: {plain}", "GTIN-13: {plain}", "ISBN {dashed}"])
def test_common_ways_to_print_an_isbn(line):
    def page(n):
        d = isbn(n)
        text = line.format(plain=d, dashed=f"{d[:3]}-{d[3]}-{d[4:7]}-{d[7:12]}-{d[12]}")
        return html("b", n, title(n, "Roman"), body=f"<p>{text}</p>")

    linked = Linked(
        [html("a", n, title(n, "Roman"), {"ISBN": isbn(n)}) for n in range(8)] + [page(n) for n in range(8)]
    )
    assert "gtin" in {kind for _, kind, _ in linked.identifiers("b/0")}


def test_isbn_10_and_isbn_13_in_rows_with_those_labels():
    books = [
        ("Dune Frank Herbert", "0441172717", "978-0441172719"),
        ("Neuromancer William Gibson", "0441569595", "978-0441569595"),
    ]
    pages = [html("a", n, t, {"ISBN-10": short}) for n, (t, short, _) in enumerate(books)]
    pages += [html("b", n, t, {"ISBN-13": long}) for n, (t, _, long) in enumerate(books)]
    assert Linked(pages)["a/0"].basis == "identifier"


@pytest.mark.parametrize(
    "plain, spaced",
    [
        (gtin, lambda n: f"{gtin(n)[0]} {gtin(n)[1:7]} {gtin(n)[7:]}"),
        (lambda n: f"W7{12 + n * 17}75", lambda n: f"W 7{12 + n * 17}/75"),
    ],
    ids=["ean", "part"],
)
def test_spaces_in_a_number_do_not_change_the_links(plain, spaced):
    def link(second):
        pages = [html("a", n, f"Velmora {word(n)} part", {"Nummer": plain(n)}) for n in range(8)]
        return Linked(pages + [html("b", n, f"Velmora {word(n + 50)} Teil", {"Nummer": second(n)}) for n in range(8)])

    assert missed(link(spaced), 8) == missed(link(plain), 8)


def test_a_set_number_links_across_languages():
    english = [
        "LEGO Star Wars 75192 Millennium Falcon",
        "LEGO Technic 42115 Lamborghini Sian",
        "LEGO City 60316 Police Station",
        "LEGO Icons 10280 Flower Bouquet",
    ]
    german = [
        "LEGO 75192 Star Wars Millennium Falke",
        "LEGO 42115 Technic Lamborghini",
        "LEGO 60316 Polizeistation",
        "LEGO 10280 Blumenstrauß",
    ]
    assert not missed(
        Linked([html(s, n, t) for s, own in (("a", english), ("b", german)) for n, t in enumerate(own)]), 4
    )
