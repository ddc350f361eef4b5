import pytest

from raf.crawl.model import Capture
from raf.page.parse import parse_capture
from tests.discover.support import background, code, gtin, record, run_loop, title

MEASURES = {
    "year": lambda n: str(1990 + n),
    "Gewicht (g)": lambda n: str(1200 + 37 * n),
    "Inhalt": lambda n: str(1200 + 37 * n),
    "weight": lambda n: f"{211 + 2 * n}g",
    "Breite": lambda n: f"{5308 + 211 * n},00",
    "input": lambda n: f"{100 + n} - 240 V",
    "pages": lambda n: str(1000 + 48 * n if n < 8 else 100 + n),
    "msrp": lambda n: str(1249900 + 3100 * n),
}


@pytest.mark.parametrize("label", MEASURES)
def test_a_measure_that_shops_agree_on_is_no_identifier(label):
    fields = [{label: MEASURES[label](n), "mpn": code(n)} for n in range(20)]
    run = run_loop([record(site, n, title(n), **fields[n]) for site in "abc" for n in range(20)])

    assert {extractor.label for extractor in run.extractors if extractor.kept} == {"mpn"}


@pytest.mark.parametrize(
    "text",
    [
        "Velmora mustard 215G",
        "Velmora cleaner 500мл",
        "Velmora cleaner 750 мл",
        "Velmora charger 100 - 240 V",
        "Velmora charger 110-230 V",
        "Velmora calendar 2021",
        "Diaries 1953-1964",
    ],
)
def test_a_measure_in_a_title_is_no_identifier(text):
    assert not run_loop([*background(), *(record(site, "x", text) for site in "ab")]).identifiers("a/x")


def test_a_volume_is_no_identifier():
    assert not run_loop([*background(), record("a", "x", "Diaries Vol.2"), record("b", "x", "Dune Vol.2")]).shared(
        "a/x"
    )


@pytest.mark.parametrize("model", ["1909W", "2007", "550D", "2401LM"])
def test_a_model_may_look_like_a_measure(model):
    run = run_loop([*background(), *(record(site, "x", f"Velmora {model} screen") for site in "ab")])
    assert run["a/x"].model_name == f"VELMORA {model}"


def test_tables_without_titles_give_their_identifiers_and_no_specification():
    def table(site, n, **fields):
        specifications = {"Eingang": "Netz 100 bis 240", "Akku": f"NB-{60 + n % 4}LH", **fields}
        return parse_capture(Capture(site, str(n), f"{site}/{n}", "", None, b"", {"spec": specifications}))

    pages = [table("a", n, EAN=gtin(n), Teil=code(n)) for n in range(20)]
    run = run_loop(pages + [table("b", n, Nummer=code(n)) for n in range(20)])

    assert run.shared("a/3", "b/3") == {code(3)}
    assert {extractor.label for extractor in run.extractors if extractor.kept} == {"ean", "teil", "nummer"}
