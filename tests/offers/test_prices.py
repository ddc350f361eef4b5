from decimal import Decimal

import pytest

from raf.offers.prices import own_price, read_declared_price, read_price
from raf.offers.wrappers import Sampled, apply_wrappers, learn_wrappers
from tests.wrappers.helpers import page


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$1,299.00", "1299.00", "$"),
        ("US $15.50", "15.50", "USD"),
        ("1.299,00 € *", "1299.00", "EUR"),
        ("1 299,90 zł", "1299.90", "PLN"),
        ("CHF 1'299.–", "1299", "CHF"),
        ("€ 178, 99", "178.99", "EUR"),
        ("£ 12 50", "12.50", "GBP"),
        ("2 for EUR 9,99", "9.99", "EUR"),
        ("UVP 29,00 €", "29.00", "EUR"),
        ("12,800円", "12800", "JPY"),
        ("399", "399", ""),
    ],
)
def test_printed_prices(text, amount, currency):
    assert read_price(text) == (Decimal(amount), currency)


def test_a_full_stop_in_markup_is_a_decimal_point():
    assert read_declared_price("224.904").amount == Decimal("224.904")
    assert read_declared_price("178,64").amount == Decimal("178.64")


@pytest.mark.parametrize(
    ("html", "amount"),
    [
        ("<del>$30.00</del><span class=price>$20.00</span>", "20.00"),
        ("<b>List price:</b><i>$30.00</i><b>Price:</b><u>$20.00</u><b>You save:</b><em>$10.00</em>", "20.00"),
        ("<p class=price><span>€</span><span>20,</span><sup>50</sup></p>", "20.50"),
        ("<p class=price>20,<sup>50</sup></p>", "20.50"),
        ("<p>UVP 30,00 €</p><div>20,00 €</div>", "20.00"),
        ("<p>Was $30.00</p><div>$20.00</div>", "20.00"),
        ("<b class=regular-price>$30.00</b><b class=special-price>$20.00</b>", "20.00"),
        ("<p>Regular price</p><div>$30.00</div><p>Sale price</p><b>$20.00</b>", "20.00"),
        ("<p>Regular price</p><div>$30.00</div>", "30.00"),
        ("<p class=shipping>$4.00</p>", None),
        ("<ul>" + "<li><a href=/x>Other</a><a href=/x><b>$9.00</b></a></li>" * 4 + "</ul>", None),
    ],
)
def test_the_products_own_price(html, amount):
    own = own_price(page(f"<p class=cart>$0.00</p><h1>Lamp</h1>{html}").regions, 1, None)
    assert (own and str(own.price.amount)) == amount


def test_a_linked_pages_price_decides_between_two_candidates():
    regions = page("<h1>Lamp</h1><p>$5.00</p><div>$200.00</div>").regions
    assert own_price(regions, 0, Decimal(210)).price.amount == 200
    assert own_price(regions, 0, Decimal(5)).price.amount == 5


@pytest.mark.parametrize("on_sale", [3, 8, 13])
def test_a_shop_with_some_products_on_sale_gives_the_price_to_pay_on_every_page(on_sale):
    def html(n):
        return f"<h1>Lamp {n}</h1><b class=regular-price>£90</b>" + "<b class=sale-price>£60</b>" * (n < on_sale)

    sample = [Sampled(page(html(n), str(n)), f"Lamp {n}") for n in range(16)]
    wrappers = learn_wrappers(sample)
    prices = [apply_wrappers(wrappers, sampled.page, "").price_text for sampled in sample]
    assert prices == ["60"] * on_sale + ["90"] * (16 - on_sale)
