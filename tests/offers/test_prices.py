from decimal import Decimal

import pytest

from raf.offers.records import record_offer
from tests.crawl.support import read_files
from tests.offers.support import json_ld, offer, page, product, record_offers, source_offers

RELATED = "<ul>" + "<li><a href=/x>Other</a><a href=/x><b class=price>$9.00</b></a></li>" * 4 + "</ul>"


@pytest.mark.parametrize(
    ("html", "amount"),
    [
        ("<del>$30.00</del><span class=price>$20.00</span>", "20.00"),
        ("<p class=price><s>$30.00</s> <b>$20.00</b></p>", "20.00"),
        ("<b>List price:</b><i>$30.00</i><b>Price:</b><u>$20.00</u><b>You save:</b><em>$10.00</em>", "20.00"),
        ("<p class=price><span>€</span><span>20,</span><sup>50</sup></p>", "20.50"),
        ("<p class=price>20,<sup>50</sup></p>", "20.50"),
        ("<p class=price><b>$20</b><i>-</i><b>$30</b></p>", "20"),
        ("<p>UVP 30,00 €</p><div>20,00 €</div>", "20.00"),
        ("<p>Was $30.00</p><div>$20.00</div>", "20.00"),
        ("<p class=price>Was £90, now £60</p>", "60"),
        ("<p class=price>60,00 € statt 90,00 €</p>", "60.00"),
        ("<p class=price>Antes 90,00 € Ahora 60,00 €</p>", "60.00"),
        ("<p><b class=a>80,00 Ft</b><b class=b>60,00 Ft</b><i>-25%</i></p>", "60.00"),
        ("<b class=regular-price>$30.00</b><b class=special-price>$20.00</b>", "20.00"),
        ("<p>Regular price</p><div>$30.00</div><p>Sale price</p><b>$20.00</b>", "20.00"),
        ("<p>Regular price</p><div>$30.00</div>", "30.00"),
        ("<p class=price><b>$30.00</b><i>$20.00</i></p>", "20.00"),
        ("<p class=price><b>120,00 €</b><i>100,00 €</i></p>", "120.00"),
        ("<p class=retail-price>$30.00</p>", "30.00"),
        ("<b class=price>199,60 €/kg</b><i class=price>49,90 €</i>", "49.90"),
        ("<p class=price><b>1,99 €</b><i>pro 100 ml</i></p><div>9,95 €</div>", "9.95"),
        ("<p class=price>4,99 € / Stück</p>", "4.99"),
        ("<p class=price>100,00 € HT</p><div>120,00 € TTC</div>", "120.00"),
        ("<p class=price>119,00 € inkl. MwSt., zzgl. Versand</p>", "119.00"),
        ("<p class=price>12x de R$ 10,00</p><div>R$ 110,00</div>", "110.00"),
        ("<p class=price>$12/mo</p><div>$240.00</div>", "240.00"),
        ("<p>Used from $12.00</p><div>$24.00</div>", "24.00"),
        ("<p class=shipping>$4.00</p>", ""),
        (RELATED, ""),
    ],
)
def test_the_printed_price_to_pay(html, amount):
    assert offer(html).price_text == amount


def specification(price, **properties):
    return {"@type": "UnitPriceSpecification", "price": price, **properties}


@pytest.mark.parametrize(
    "offers",
    [
        {"priceSpecification": [specification(30, priceType="https://schema.org/ListPrice"), specification(20)]},
        {"priceSpecification": [specification(30, priceType="StrikethroughPrice"), specification(20)]},
        {"priceSpecification": [specification(80, referenceQuantity={"unitCode": "KGM"}), specification(20)]},
        {"priceSpecification": [specification(17, valueAddedTaxIncluded=False), specification(20)]},
        {"priceSpecification": [specification(18, validForMemberTier={"@id": "#gold"}), specification(20)]},
        {"priceSpecification": [{"@type": "DeliveryChargeSpecification", "price": 4}, specification(20)]},
        {"price": 30, "priceSpecification": specification(20, priceType="SalePrice")},
        [{"price": 12, "itemCondition": "https://schema.org/UsedCondition"}, {"price": 20}],
        [{"price": 12, "availability": "OutOfStock"}, {"price": 20, "availability": "InStock"}],
        [{"price": 0}, {"price": 20}],
        {"@type": "AggregateOffer", "lowPrice": 12, "offers": [{"price": 12, "itemCondition": "used"}, {"price": 20}]},
    ],
)
def test_the_declared_price_to_pay(offers):
    assert offer("", product(offers=offers)).price == 20


@pytest.mark.parametrize(
    ("declared", "html", "amount"),
    [
        (0, "<p class=price>20,00 €</p>", "20.00"),
        (30, "<p class=price><del>30,00 €</del><b>20,00 €</b></p>", "20.00"),
        (100, "<p class=price>119,00 €</p>", "119.00"),
        ("1.299", "<p class=price>1.299 €</p>", "1299"),
        (1999, "<p class=price>$19.99</p>", "19.99"),
        ("224.904", "<p class=price>224,90 €</p>", "224.90"),
        (25, RELATED, "25"),
    ],
)
def test_print_corrects_markup_that_was_made_from_the_wrong_field(declared, html, amount):
    assert offer(html, product(offers={"price": declared})).price_text == amount


@pytest.mark.parametrize(
    "sale",
    [
        "<b class=price>£90</b><b class=sale-price>£60</b>",
        "<b class=price>Was £90, now £60</b>",
        "<b class=old-price>£90</b><b class=offer>£60</b>",
    ],
)
@pytest.mark.parametrize("on_sale", [{3}, {40}, set(range(8)), set(range(2, 50))])
def test_a_sale_counts_on_however_few_or_many_pages(sale, on_sale):
    bodies = [(sale if n in on_sale else "<b class=price>£90</b>") + RELATED for n in range(50)]
    found = source_offers([page(body, title=f"Lamp {n}") for n, body in enumerate(bodies)])
    assert [offers[0].price for offers in found] == [60 if n in on_sale else 90 for n in range(50)]


@pytest.mark.parametrize(
    ("fields", "amount", "currency"),
    [
        ({"price": "79.90 EUR", "sale_price": "49.90"}, "49.90", "EUR"),
        ({"price": "79.90 EUR", "sale_price": "0"}, "79.90", "EUR"),
        ({"shipping": {"price": "4.95"}, "price": {"value": "49.90", "currency": "EUR"}}, "49.90", "EUR"),
        ({"Price (GBP)": "Was £90, now £60"}, "60", "GBP"),
        ({"Price (GBP)": "60"}, "60", "GBP"),
        ({"price": "ab 12,50"}, "12.50", ""),
        ({"price": "Call 555-0100"}, "", ""),
        ({"price": "2024-01-05"}, "", ""),
        ({"list_price": "90"}, "", ""),
        ({"price": "-1", "currency": "EUR"}, "", ""),
    ],
)
def test_a_records_price(fields, amount, currency):
    [found] = record_offers(fields)
    assert (found.price_text, found.currency) == (amount, currency)


def test_a_feeds_other_prices_tell_its_decimal_mark():
    assert record_offers({"price": "1.299"}, {"price": "12,50"})[0].price == 1299
    assert record_offers({"price": "1.299"}, {"price": "12.50"})[0].price_text == "1.299"


@pytest.mark.parametrize(
    ("text", "price"),
    [
        ("€100.00 ex VAT €121.00 inc VAT", "121.00"),
        ("1,000円(税抜) 1,100円(税込)", "1100"),
        ("£60 RRP £90", "60"),
        ("£90 RRP £60", "60"),
        ("$90 $60", "60"),
        ("Eski fiyat 599 TL 399 TL", "399"),
        ("99p", "0.99"),
        ("1 299:-", "1299"),
    ],
)
def test_a_page_and_a_feed_read_one_text_alike(text, price):
    assert str(offer(f'<div class="price">{text}</div>').price) == str(record_offers({"price": text})[0].price) == price


@pytest.mark.parametrize(
    "body",
    [
        '<span style="text-decoration: line-through"><b>$90</b></span> <span>$60</span>',
        '<p class="price">Member price $50</p><p class="price">$60</p>',
        json_ld({"@type": "Offer", "price": "60", "itemOffered": {"@type": "Product", "name": "Lumo desk lamp"}}),
        "<p>Records 4K at</p><p>24p</p><p>$60</p>",
    ],
)
def test_other_ways_to_say_which_price_is_paid(body):
    assert offer(body).price == 60


@pytest.mark.parametrize(
    "fields",
    [
        {"PRICE": "6", "PRICE_VAT": "7,50"},
        {"price": "7.50", "price_vat": "1.50"},
        {"Prix HT": "6", "Prix de vente TTC": "7,50"},
        {"VK brutto": "7,50", "EK netto": "3"},
        {"Pris inkl. mva": "7,50"},
        {"Satış Fiyatı": "7,50"},
        {"판매가": "7.50"},
        {"prices": {"price": "750", "currency_minor_unit": 2}},
        {"price_cents": 750},
        {"priceInCents": "750 EUR"},
        {"Price [cents]": "750"},
        {"Preis (ct)": "750"},
        {"Price (p)": "750p"},
        {"price_micros": "7500000"},
        {"price": "7.50", "price_cents": 750},
        {"price": "9.00", "sale_price_cents": 750},
        {"price": 750, "price_unit": "cents"},
        {"price": {"amount": 750, "divisor": 100}},
        {"price": {"value": 750, "fractionDigits": 2}},
        {"price": {"value": "7.50", "fractionDigits": 2}},
        {"price": "7.50", "scale": "2"},
        {"Price (RRP)": "9.00", "Price (£)": "7.50"},
        {"Unit Price": "3.99", "Price": "7.50"},
        {"Stückpreis": "7,50"},
    ],
)
def test_a_record_s_price_is_with_tax_and_in_the_main_unit(fields):
    assert record_offers(fields)[0].price == Decimal("7.50")


@pytest.mark.parametrize(
    "name",
    [
        *("Unit Price", "Price per kg", "Price (kg)", "Price [€/kg]", "Price (/l)", "Preis/100g", "Prix au kilo"),
        *("Price [old]", "Price (RRP)", "Cost price", "EK", "Einkaufspreis", "wholesale_price", "VAT", "Postage"),
    ],
)
def test_an_amount_that_may_not_be_what_the_item_costs_is_no_price(tmp_path, name):
    rows = "".join(f"{number},Lamp {number},3.99 €\n" for number in range(4))
    pages = read_files(tmp_path, {"a.csv": f"id,title,{name}\n{rows}"}).pages
    assert [record_offer(page, "").price for page in pages] == [None] * 4


@pytest.mark.parametrize("fields", [{"price": "750p"}, {"price_cents": "7.50"}])
def test_an_amount_whose_unit_is_in_doubt_is_no_price(fields):
    assert record_offers(fields)[0].price is None


def test_pounds_in_a_windows_1252_feed_are_pounds(tmp_path):
    (page,) = read_files(tmp_path, {"a.csv": "id,title,price\n1,Lamp,£7.50\n".encode("cp1252")}).pages
    assert (str((offer := record_offer(page, "")).price), offer.currency) == ("7.50", "GBP")
