import json

import pytest

import raf
from raf.cli.main import main
from tests.discover.support import coded_title, gtin


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    records = [
        {
            "id": f"{site}{n}",
            "site": site,
            "title": coded_title(n),
            "ean": gtin(n),
            "sku": f"{1000 + (n + ord(site)) % 12}",
        }
        for site in "abc"
        for n in range(12)
    ]
    records += [
        {"id": "red", "site": "a", "title": "Velmora W370 red \x1b[2J", "ean": gtin(70)},
        {"id": "blue", "site": "b", "title": "Velmora W370 blue", "ean": gtin(71)},
        *({"id": "twice", "site": site, "title": f"Thing of {site}"} for site in "ab"),
    ]
    (folder / "crawl").mkdir()
    (folder / "crawl" / "feed.jsonl").write_text("\n".join(map(json.dumps, records)))
    raf.link(folder / "crawl", folder / "out", workers=1)
    return folder / "out"


@pytest.fixture
def explain(out, capsys):
    def run(*pages):
        status = main(["explain", *pages, "--out", str(out)])
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    return run


def test_one_page(explain):
    text = explain("a3")
    for expected in (
        f"{gtin(3)}  (barcode, global)",
        "Selects       /ean",
        "Confirmed by  b, c",
        "community 0",
        "local",
    ):
        assert expected in text


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        (("b3", "c3"), ["Linked: both are product", f"Both print {gtin(3)}", f"the barcode {gtin(3)}"]),
        (
            ("red", "blue"),
            ["Different products of one model", f"different barcodes: {gtin(70)} and {gtin(71)}", "red | blue"],
        ),
        (("a3", "b2"), ["Not linked.", "a shop's own stock number"]),
        (("a:twice", "b3"), ["Not linked.", "Most against it: "]),
        (("twice",), ["Write a:twice or b:twice"]),
        (("nowhere",), ["The result has no page nowhere"]),
    ],
)
def test_answers(explain, pages, expected):
    text = explain(*pages)
    assert [part for part in expected if part not in text] == []


def test_two_products_are_compared_by_their_ids(explain, out):
    red, blue = (raf.open_result(out).named(name)[0].product for name in ("red", "blue"))
    assert explain(red, blue) == explain("red", "blue")


def test_crawled_text_cannot_drive_the_terminal(explain):
    assert "red \\x1b[2J" in explain("red")
