import pytest

from raf.discover.cell_codes import cell_codes
from raf.page.cells import may_hold_identifier
from raf.values.gtin import long_gtin
from tests.discover.support import background, gtin, html, record, run_loop, title


@pytest.mark.parametrize("seed", ["036000291452", "36000291452", "0036000291452", "36000291452.0"])
def test_a_seed_finds_its_gtin_in_any_spelling(seed):
    pages = [record(site, 1, title(1), upc="036000291452") for site in "ab"]
    assert run_loop(pages, seeds=[seed]).shared("a/1", "b/1")


NUMBER_FORMATS = {
    "data frame": lambda number: f"{number}.0",
    "six decimals": lambda number: f"{number:f}",
    "long exponent": lambda number: f"{number:.15E}",
    "decimal comma": lambda number: f"{number},00",
    "exponent": lambda number: f"{number:.12E}",
    "shortest exponent": lambda number: f"{number / 10**12}E12",
    "commas": lambda number: f"{number:,}",
    "commas and decimals": lambda number: f"{number:,}.00",
    "points": lambda number: f"{number:,}".replace(",", "."),
    "spaces": lambda number: f"{number:,}".replace(",", "\N{NO-BREAK SPACE}"),
}


@pytest.mark.parametrize("formatted", ["a", "ab"])
@pytest.mark.parametrize("number_format", NUMBER_FORMATS.values(), ids=NUMBER_FORMATS)
def test_gtins_that_were_formatted_as_numbers_are_read_as_plain_ones_are(number_format, formatted):
    def gtins(sites):
        written = {site: number_format if site in sites else str for site in "ab"}
        pages = [record(s, n, title(n), ean=written[s](int(gtin(n)))) for s in "ab" for n in range(20)]
        return [page.gtins for page in run_loop(pages).pages]

    assert gtins(formatted) == gtins("")
    assert all(gtins(""))


WITH_EXPONENT = ["4.00{}38E+12", "4,00{}38E+12", "4.00{}38e+12", "4.00{}38E+012", "4.00{}3813E12", "4.{}1E12", "{}E+12"]
MANGLED = ["4.00{}38 E+12", "EAN-4.00{}38E+12", "04.00{}38E+12"]


@pytest.mark.parametrize("make", [record, html])
@pytest.mark.parametrize(
    "rounded", [*WITH_EXPONENT, "400{}380000000", "400{}380000000.0", "4,00{},380,000,000", *MANGLED]
)
def test_a_gtin_that_a_shop_has_rounded_links_nothing(rounded, make):
    def page(site, number, name):
        fields = {"ean": rounded.format(number)}
        return record(site, number, name, **fields) if make is record else html(site, number, name, fields)

    pages = [page(site, n, title(n + offset)) for site, offset in (("a", 100), ("b", 200)) for n in range(1, 9)]
    run = run_loop([*background(make=make), *pages])

    assert run.shared("a/bg1", "b/bg1")
    assert not run.shared("a/1", "b/1")
    assert not run.identifiers("a/1")


def test_a_list_of_numbers_is_no_gtin_whatever_its_last_digit():
    assert long_gtin("100200400805")
    assert cell_codes("100,200,400,805", are_gtins=False) == cell_codes("100; 200; 400; 805", are_gtins=False)


@pytest.mark.parametrize("rounded", ["4,00638E+12", "4.00638E+12", "4.006E+12", "4.00638E12"])
def test_a_rounded_gtin_in_a_title_is_no_code(rounded):
    names = {"a": "Stabilo Boss highlighter", "b": "Stabilo Point fineliner"}
    pages = [record(site, 1, f"{name} {rounded}") for site, name in names.items()]
    run = run_loop([*background(), *pages])

    assert not run.shared("a/1", "b/1")
    assert not run.identifiers("a/1")


@pytest.mark.parametrize("label", ["price", "sale_price", "Harga"])
@pytest.mark.parametrize("price_format", ["{}", "{}.00"])
def test_a_long_price_is_no_identifier(price_format, label):
    def page(site, name, price):
        return record(site, price, f"Asus {name} laptop silver", **{label: price_format.format(price)})

    pages = [page(site, name, 12499000) for site, name in (("a", "Vivobook"), ("b", "Zenbook"))]
    assert not run_loop(pages).shared("a/12499000", "b/12499000")


@pytest.mark.parametrize(
    ("cell", "values"),
    [
        ("4006381333931.0, 4006381333948.0", ["04006381333931", "04006381333948"]),
        ("4006381333931.0,4006381333948.0,036000291452.0", ["04006381333931", "04006381333948", "00036000291452"]),
        ("KT-2001, 4.00638E+12", ["KT2001"]),
        ("EAN 4006381333931.0", ["04006381333931"]),
        ("UPC: 036000291452", ["00036000291452"]),
        ("6.4130E2", ["64130E2"]),
        ("12499000.00", []),
    ],
)
def test_each_number_of_a_cell_is_read_by_itself(cell, values):
    assert [entry[0].value for entry in cell_codes(cell, are_gtins=False)] == values
    assert may_hold_identifier(cell) or not values
