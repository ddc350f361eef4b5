import pytest

from tests.catalog.support import Catalog, page


def fused(one, other, *more_pages):
    return Catalog([page("a", "x", {"Fact": one}), page("b", "x", {"Fact": other}), *more_pages]).values("x")["fact"]


def relation(one, other):
    """As two sites state it, with products beside it that show the field to be one."""
    fact = fused(one, other, *(page(site, n, {"Fact": text}) for site in "ab" for n, text in enumerate(("7", "q"))))
    return "conflict" if fact["conflicts"] else "other" if fact["others"] else "support"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Klasse E", "E"),
        ("Dell, Inc", "Dell"),
        ("SD, SDHC", "SD"),
        ("16:9", "Widescreen - 16:9"),
        ("1920 x 1080", "1920 x 1080 at 60 Hz"),
        ("1,000:1", "1000:1 / 5000000:1 (dynamic)"),
        ("27 in", 'LED monitor - 27"'),
        ("3 years", "3 years warranty"),
    ],
)
def test_a_fuller_wording_supports_the_value(one, other):
    assert relation(one, other) == "support"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("IPS", "LCD"),
        ("USB hub, speakers", "USB hub, camera"),
        ("with stand", "without stand"),
        ("LED", "non-LED"),
        ("21.5 in", "22 in"),
        ("503.5 mm", "502.9 mm"),
        ("16:9", "1.78:1"),
        ("< 0.5 W", "0.3 W"),
        ("3+", "3"),
        ("60 Hz", "50 - 75 Hz"),
        ("17 W", "0.3 W (standby)"),
        ("Depth: 23 in", "Width: 19 in"),
        ("yes", "100 x 100 mm"),
        ("1000:1", "20,000,000:1 (1000:1)"),
        ("Black", "Mattschwarz"),
    ],
)
def test_values_that_can_both_be_right_stand_side_by_side(one, other):
    assert relation(one, other) == "other"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1 ms", "4 ms"),
        ("178°", "176°"),
        ("1920 x 1080", "1920 x 1200 at 60 Hz"),
        ("1000:1", "3000:1"),
        ("2 x HDMI, 1 x VGA, 1 x DVI", "1 x HDMI, 1 x VGA, 1 x DVI"),
        ("1 yr", "3 years warranty"),
        ("< 5 W", "> 5 W"),
        ("< 0.5 W", "1 W"),
        ("3+", "6+"),
        ("85 Hz", "50 - 75 Hz"),
        ("yes", "no"),
        ("no", "2 x 3 W"),
        ("A+", "A"),
        ("E", "A"),
        ("black", "weiß"),
        ("4006381333931", "4006381333948"),
    ],
)
def test_values_that_cannot_both_be_right_conflict(one, other):
    assert relation(one, other) == "conflict"


def test_words_conflict_once_a_shop_tells_products_apart_by_them():
    assert not fused("cotton", "linen")["conflicts"]
    assert fused("cotton", "linen", page("a", 2, {"Fact": "linen"}), page("b", 2, {"Fact": "linen"}))["conflicts"]


def test_words_that_often_meet_on_one_product_do_not_conflict():
    usual = [page(site, n, {"Fact": "LCD"}) for site in "ab" for n in range(10)]
    usual += [page(site, "ips", {"Fact": "IPS"}) for site in "ab"]
    meetings = [page(site, f"m{n}", {"Fact": text}) for site, text in (("a", "LCD"), ("b", "IPS")) for n in range(3)]
    assert fused("LCD", "IPS", *usual)["conflicts"]
    assert not fused("LCD", "IPS", *usual, *meetings)["conflicts"]


def test_amounts_that_one_page_prints_as_two_facts_do_not_conflict():
    pages = [page("a", 1, {"Weight": "4 kg"}), page("b", 1, {"Weight": "5 kg"})]
    assert Catalog(pages).values(1)["weight"]["conflicts"]
    both = page("c", 1, {"Weight": "4 kg", "Weight with stand": "5 kg"})
    assert not Catalog([*pages, both]).values(1)["weight"]["conflicts"]


def test_an_ambiguous_number_is_read_as_another_site_confirms():
    catalog = Catalog([page("a", 1, {"Width": "476,600 mm", "Depth": "5.5 cm"}), page("b", 1, {"Width": "47.66 cm"})])
    assert catalog.values(1)["width"]["pages"] == ["a/1", "b/1"]
