import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from raf.values.gtin import any_gtin, check_digit, long_gtin, names_a_trade_item
from raf.values.numbers import without_number_format
from raf.values.tokens import is_quantity, normalise_identifier

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
digits = st.text("0123456789", min_size=11, max_size=11)


@seeded
@given(st.text())
def test_normalising_twice_changes_nothing(text):
    once = normalise_identifier(text)
    assert normalise_identifier(once) == once


@seeded
@given(st.lists(st.text("abcXYZ0189", min_size=1), min_size=1), st.sampled_from(["-", " ", "/", ".", "–", "#"]))
def test_case_width_and_punctuation_do_not_matter(atoms, separator):
    assume(not re.fullmatch(r"\d{8,}\.00?", separator.join(atoms)))  # A whole number, as a data frame writes it.
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "".join(atoms))
    assert normalise_identifier(separator.join(atoms).swapcase()) == normalise_identifier(wide)


@seeded
@given(digits, st.integers(0, 11), st.integers(1, 9))
def test_a_gtin_has_one_value_and_a_typo_is_no_gtin(body, place, error):
    upc = body + check_digit(body)
    typo = f"{upc[:place]}{(int(upc[place]) + error) % 10}{upc[place + 1 :]}"

    assert {normalise_identifier(zeros + upc) for zeros in ("", "0", "00")} == {"00" + upc}
    assert long_gtin(typo) is None


@pytest.mark.parametrize(
    "text",
    [
        "1299.00",
        "128,256,512",
        "1.512.600.100.0",
        "12345678.01",
        "1,200.300,400",
        "A12345678.0",
        "4.0063813E12",
        "4.00638133393E+12",
        "4.0063813339E8",
        "12499000.00",
        "4006381333932.0",
        "4.00638133393E12",
        "X-4006381333931.0",
        "4006381333931.0.1",
    ],
)
def test_what_is_no_formatted_gtin_keeps_its_marks(text):
    assert without_number_format(text) == text


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("04252614", "00042100005264"),
        ("01234531", "00012300000451"),
        ("01234543", "00012340000053"),
        ("01234565", "00012345000065"),
        ("96385074", "00000096385074"),
        ("080442957X", "09780804429573"),
        ("96385075", None),
    ],
)
def test_short_forms(short, long):
    assert any_gtin(short) == long


@pytest.mark.parametrize("gtin", ["04006381333931", "00027242776579", "09780306406157", "00000096385074"])
def test_real_gtins_name_trade_items(gtin):
    assert names_a_trade_item(gtin)


@pytest.mark.parametrize(
    "token", ["18-55MM", "1920X1080", "12.1", "16GB", "F/2.8", "18-200/3.5-5.6", "9-CYCLE", "10X", "4.00638E"]
)
def test_quantities(token):
    assert is_quantity(token)


@pytest.mark.parametrize("token", ["1915L", "1703FPS", "D90", "997-6958-00", "9H.LLMLA.TPE", "F75A", "4218B001"])
def test_codes_are_no_quantities(token):
    assert not is_quantity(token)
