from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.values.money import as_price, find_money, read_declared_money, read_money


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$1,299.00", "1299.00", "$"),
        ("US $15.50", "15.50", "USD"),
        ("1.299,00 € *", "1299.00", "EUR"),
        ("1 299,90 zł", "1299.90", "PLN"),
        ("1\xa0299,50\xa0€", "1299.50", "EUR"),
        ("1\u202f299,50 €", "1299.50", "EUR"),
        ("12 990,- Kč", "12990", "CZK"),
        ("CHF 1'299.–", "1299", "CHF"),
        ("Fr. 19.90", "19.90", "Fr"),
        ("₹1,29,999", "129999", "INR"),
        ("Rp 1.250.000", "1250000", "IDR"),
        ("R$ 1.299,90", "1299.90", "BRL"),
        ("1 990 руб.", "1990", "RUB"),
        ("€ 178, 99", "178.99", "EUR"),
        ("£ 12 50", "12.50", "GBP"),
        ("35€ 99", "35.99", "EUR"),
        ("1 299€95", "1299.95", "EUR"),
        ("49 € 12 Monate", "49", "EUR"),
        ("£0.499", "0.499", "GBP"),
        ("£1.190", "1.190", "GBP"),
        ("0,499 €", "0.499", "EUR"),
        ("1.190 €", "1190", "EUR"),
        ("$3.499", "3499", "$"),
        ("KWD 12.500", "12.500", "KWD"),
        (",41 €", "0.41", "EUR"),
        ("$.75", "0.75", "$"),
        ("Rs.75", "75", "Rs"),
        ("2 for EUR 9,99", "9.99", "EUR"),
        ("Pack of 2 $49", "49", "$"),
        ("Gr. 2 € 49,99", "49.99", "EUR"),
        ("TOP 10 for 5 €", "5", "EUR"),
        ("UVP 29,00 €", "29.00", "EUR"),
        ("12,800円", "12800", "JPY"),
        ("١٢٩ ر.س", "129", "SAR"),
        ("399", "399", ""),
        ("￥１，２９９", "1299", "¥"),
        ("1万2800円", "12800", "JPY"),
        ("1.5만원", "15000", "KRW"),
        ("99p", "0.99", "GBP"),
        ("5¢", "0.05", "$"),
        ("1 299:-", "1299", "kr"),
        ("$12.99 CAD", "12.99", "CAD"),
        ("AUD $49", "49", "AUD"),
        ("$49 TOP deal", "49", "$"),
        ("R 1 299.00", "1299.00", "ZAR"),
        ("EOS R5", "5", ""),
        ("S/ 129.90", "129.90", "PEN"),
        ("KD 12.500", "12.500", "KWD"),
        ("1 299 р.", "1299", "RUB"),
        ("RMB 129", "129", "CNY"),
    ],
)
def test_printed_money(text, amount, currency):
    money = read_money(text)
    assert (str(money.amount), money.currency) == (amount, currency)


@pytest.mark.parametrize("text", ["49,90 € 39,90 €", "49,90€ 39,90€", "€49.90 €39.90", "$49.90 - $39.90"])
def test_two_amounts_keep_their_own_signs(text):
    assert [str(found.money.amount) for found in find_money(text)] == ["49.90", "39.90"]


def test_the_shops_habit_decides_three_digits_after_a_point():
    assert [read_money("$1.190", mark).amount for mark in ".,"] == [Decimal("1.19"), 1190]
    assert [read_declared_money("1.190", mark).amount for mark in ("", ",")] == [Decimal("1.19"), 1190]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text("0123456789.,' €$E+-٣", max_size=20))
def test_any_text_gives_a_price_that_fits_its_column_or_none(text):
    money = read_declared_money(text)
    price = money and as_price(money.amount)
    assert price is None or (0 < price < 10**14 and price == round(price, 4))
