import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.catalog.values import read_value
from raf.values.measures import usual_decimal_mark


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('24"', "61 cm"),
        ("21.5″", "54,6 cm"),
        ("27 Zoll", '68.6 cm (27")'),
        ("3.20 Kg", "7.05 lbs"),
        ("500 mW", "0,5W"),
        ("2 years", "24 Monate"),
        ("104 °F", "40°C"),
        ("250 cd/m²", "250 nits"),
        ("16.1 megapixel(s)", "16100000 pixels"),
        ("16.1 million", "16.1 MP"),
        ("3 metres", "300 centimeters"),
        ("3.0", "3 in"),
        ("1,000:1", "1000 : 1"),
        ("1.000.000:1", "1 000 000:1"),
        ("1920x1080", "1920 × 1080 Pixels"),
        ("10 x 20 cm", "100x200mm"),
        ("Yes", "ja"),
        ("Sì", "Yes, Yes"),
        ("N", "non"),
        ("SD, SDHC", "sdhc | SD"),
        ("TN+Film", "tn film"),
        ("Écran", "ECRAN"),
        ("< 0.5 W", "≤500mW"),
        (">= 48 dB", "＞48dB"),
        ("± 5 %", "+/- 5%"),
        ("1920 * 1080", "1920x1080"),
        ("30 - 83 kHz", "30KHz to 83KHz"),
        ("-5 - 20 °", "-5 to +20°"),
        ("178 °", "178Â°"),
        ("250 cd/m²", "250 cd/mÂ²"),
        ("less than 1 W", "<1W"),
        ("3+", "≥ 3"),
        ("1 1/2 lb", "680 г"),
    ],
)
def test_spellings_of_one_value_agree(one, other):
    assert read_value(one).agrees(read_value(other))
    assert read_value(other).agrees(read_value(one))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('24"', "24 cm"),
        ("2 ms", "2.4 ms"),
        ("5 W", "5 kg"),
        ("500 mW", "500 MW"),
        ("8 Gb", "8 GB"),
        ("0.5", "500 mm"),
        ("1920x1080", "1080x1920"),
        ("1920", "1921"),
        ("-20 °C", "20 °C"),
        ("4006381333931", "4006381333948"),
        ("1.2.3", "123"),
        ("A+", "A++"),
        ("< 5 W", "> 5 W"),
        ("≤ 5 W", "5 W"),
        ("3+", "3"),
        ("3+ years", "3 years"),
        ("±5%", "5%"),
        ("Standby<1W", "Standby 1W"),
        ("yes", "no"),
        ("SD, SDHC", "SD"),
    ],
)
def test_different_values_do_not_agree(one, other):
    assert not read_value(one).agrees(read_value(other))
    assert not read_value(other).agrees(read_value(one))


@pytest.mark.parametrize("text", ["", " - ", "N/A", "n.a.", "Does not apply", "unknown"])
def test_placeholders_say_nothing(text):
    assert read_value(text) is None


@pytest.mark.parametrize("text", ["30 fps", "1080p", "24 pins", "9 points", "5 at most", "3 stops", "205 Shot"])
def test_words_that_only_look_like_units_are_none(text):
    assert read_value(text).items[0].measures[0].unit.symbol == ""


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("1,250 kg", ",", 1.25),
        ("1,250 kg", ".", 1250),
        ("1.250 g", ",", 1250),
        ("0.277 mm", ",", 0.277),
        ("1.299,50", ".", 1299.5),
        ("1,299.50", ",", 1299.5),
        ("1 250 g", ",", 1250),
        (".5 W", ".", 0.5),
    ],
)
def test_only_ambiguous_numbers_follow_the_sites_decimal_mark(text, mark, number):
    assert read_value(text, mark).measure.number == number


def test_a_sites_decimal_mark_shows_in_its_unambiguous_numbers():
    assert usual_decimal_mark(["1,250 kg", "54,6 cm", "0,5 W", "USB 3.0"]) == ","
    assert usual_decimal_mark(["1,250 g", "1,000:1", "54.6 cm"]) == "."


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text("0123456789.,' -x/\"()°²٣inkgWmC", max_size=24) | st.text(max_size=24), st.sampled_from(".,"))
def test_any_text_is_read_and_agrees_with_itself(text, mark):
    value = read_value(text, mark)
    assert value is None or value.agrees(value)


def test_the_end_of_a_tag_is_no_bound():
    assert read_value("<li>2 x HDMI").items[0].skeleton == "li#xhdmi"
