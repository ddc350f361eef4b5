import pytest

from tests.offers.support import offer, page, product, record_offers, source_offers

PRICE = "<p class=price>20,00 €</p>"
BUTTON = "<button>Add to cart</button>"


def test_what_a_page_does_not_say_is_empty():
    found = offer("<p>A lamp for your desk.</p>")
    said = {name for name in found.__struct_fields__ if getattr(found, name)}
    assert said == {"ref", "name", "url", "title"}


@pytest.mark.parametrize(
    ("html", "availability"),
    [
        (BUTTON, "InStock"),
        ("<button class=add-to-cart>Bæta í körfu</button>", "InStock"),
        ("<button class=add-to-cart>Sold out</button>", "OutOfStock"),
        ("<p>Sofort lieferbar</p>", "InStock"),
        (f"<p>Derzeit nicht lieferbar</p>{BUTTON}", "OutOfStock"),
        ("<p>Нет в наличии</p>", "OutOfStock"),
        ("<p>在庫切れ</p>", "OutOfStock"),
        ("<p>Availability:</p><b>Pre-order</b>", "PreOrder"),
        (f'<p style="display: none">Out of stock</p>{BUTTON}', "InStock"),
        (f"{BUTTON}<p class=stock-message>Out of stock</p>", "InStock"),
        ("<p hidden>Out of stock</p>", ""),
        ("<p>Available in three colours</p>", ""),
        (BUTTON + product(offers={"availability": "http://schema.org/SoldOut"}), "OutOfStock"),
        ('<meta property="product:availability" content="out of stock">', "OutOfStock"),
    ],
)
def test_availability(html, availability):
    assert offer(PRICE + html).availability == availability


@pytest.mark.parametrize(
    ("html", "sku"),
    [
        ("<p>Item #418</p>", "418"),
        ("<p>Web ID #: 418</p>", "418"),
        ("<p>Art.-Nr. 418-B</p>", "418-B"),
        ("<dl><dt>Cod produs</dt><dd>DR24</dd></dl>", "DR24"),
        ("<p>商品編號：M418</p>", "M418"),
        ("<p>Artikelnr.: A1 | Herstellernr.: 60</p>", "A1"),
        ("<p>SKU: N/A</p>", ""),
        ("<ul><li>SKU: A1</li><li>SKU: A2</li><li>SKU: A3</li></ul>", ""),
        ("<p>Vörunúmer: 771234</p><p>Sími: 555123</p>", "771234"),
        ("<p>SKU: A1</p>" + product(sku="B2"), "B2"),
    ],
)
def test_the_shops_own_number(html, sku):
    assert offer(html, url="https://shop.example/lamp-771234").sku == sku


@pytest.mark.parametrize(
    ("html", "brand"),
    [
        ("<p>Hersteller: Karvex</p>", "Karvex"),
        ("<p>Brand</p><a href=/login>Log In</a>", ""),
        ("<p>Brand: Unbranded/Generic</p>", ""),
        (product(brand="$brand"), ""),
        (product(brand="Lumo desk lamp"), ""),
        (product(brand="More from this brand: Karvex"), "Karvex"),
        (product(brand="Shop") + "<p>Brand: Karvex</p>", "Karvex"),
        (product(brand="Shop"), "Shop"),
        ("<a href=/lumo>Lumo</a>", "Lumo"),
    ],
)
def test_brand(html, brand):
    assert offer(html).brand == brand


def test_words_that_a_template_puts_before_each_title_are_no_brand():
    pages = [page(f"<p>Lamp {n}</p>", title=f"<span>Details about</span> Lumo L{n}") for n in range(4)]
    assert {offers[0].brand for offers in source_offers(pages)} == {""}


@pytest.mark.parametrize(
    ("title", "html", "condition"),
    [
        ("Lumo L1", "<p>Condition:</p><b>New: an item that has not been used</b>", "New"),
        ("Lumo L1", "<p>Zustand: wie neu</p>", "Used"),
        ("Lumo L1", product(offers={"itemCondition": {"@id": "schema:RefurbishedCondition"}}), "Refurbished"),
        ("Lumo L1 (Renewed)", "", "Refurbished"),
        ("Lumo L1 - used", "", "Used"),
        ("Bulb used in the Lumo L1", "", ""),
        ("New Lumo L1", "", ""),
    ],
)
def test_condition(title, html, condition):
    assert offer(html, title=title).condition == condition


def table(*rows, name="details"):
    return f"<table class={name}>{''.join(f'<tr><th>{a}</th><td>{b}</td></tr>' for a, b in rows)}</table>"


SPECIFICATION = (("Colour", "Black"), ("Height", "40 cm"), ("Bulb", "E14"), ("Plug", "Yes"), ("Shade", "Linen"))


@pytest.mark.parametrize(
    "junk",
    [
        table(*((country, "36, 38, 40, 42") for country in ("Europe", "France", "Italy", "Japan", "Spain")), name="x"),
        table(*((part, "90 cm") for part in ("Bust", "Waist", "Hip", "Sleeve", "Rise")), name="size-guide"),
        table(*((who, "“The best lamp that I have ever had”") for who in ("Ann", "Bo", "Cy", "Di", "Ed")), name="x"),
    ],
)
def test_size_charts_and_reviews_are_no_specifications(junk):
    assert offer(f"{table(*SPECIFICATION)}<p>More</p><p>Read on</p>{junk}").specifications == SPECIFICATION


def test_a_records_fields_go_before_its_title():
    fields = {"Farbe": "Petrol", "multipack": "4", "stock": "0", "ean": "4006381333931.0", "mpn": "Does not apply"}
    from_fields, from_title = record_offers(
        {"title": "Soap blue 6 x 250 ml", "description": "Mild."} | fields, {"title": "Soap blue 6 x 250 ml"}
    )
    assert (from_title.colour, from_title.pack_count, from_title.net_quantity) == ("blue", 6, 250)
    assert (from_fields.colour, from_fields.pack_count, from_fields.availability) == ("Petrol", 4, "OutOfStock")
    assert (from_fields.gtins, from_fields.part_numbers) == (("04006381333931",), ())
    assert ("description", "Mild.") in from_fields.specifications


@pytest.mark.parametrize(
    "label", ["Mfr part #", "Mfg. Item No.", "Teilenummer", "Hersteller-Art.-Nr.", "Réf. constructeur", "N° de pièce"]
)
def test_the_maker_s_number_is_known_by_its_words_on_a_page_and_in_a_feed(label):
    on_page, in_feed = offer(f"<p>{label}: AX1644205</p>"), record_offers({label: "AX1644205"})[0]
    assert on_page.part_numbers == in_feed.part_numbers == ("AX1644205",)
