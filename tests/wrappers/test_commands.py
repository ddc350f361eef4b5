import csv
import json

import pytest

from raf.cli.main import main
from raf.tabular.read import read_table
from tests.wrappers.books import ATTRIBUTES, book, book_html
from tests.wrappers.helpers import value_by_xpath

SITES = ("rows.example", "terms.example", "lines.example", "sparse.example")


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    for site in SITES:
        (folder / site).mkdir()
        for number in range(10):
            (folder / site / f"{number}.html").write_text(book_html(site, number))
    return folder


def label_rows(sites=SITES[:2], count=6):
    return [(f"{s}/{n}.html", a, book(s, n)[a]) for s in sites for n in range(count) for a in ATTRIBUTES]


def train(crawl, folder, rows):
    with (folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("page", "attribute", "value"), *rows])
    return main(["train", str(crawl), "--labels", str(folder / "labels.csv"), "--model", str(folder / "model.json")])


def extract(crawl, model, out, workers=1):
    return main(["extract", str(crawl), "--model", str(model), "--out", str(out), "--workers", str(workers)])


@pytest.fixture(scope="module")
def model(crawl, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    assert train(crawl, folder, label_rows()) == 0
    return folder / "model.json"


def test_extract_writes_values_and_xpaths_that_give_them(crawl, model, tmp_path, capsys):
    assert extract(crawl, model, tmp_path, workers=2) == 0
    rows = read_table(tmp_path / "attributes.csv", ("page", "attribute", "value", "site"))
    assert {(r["page"], r["attribute"], r["value"]) for r in rows} >= set(label_rows(SITES[:3], 10))
    wrappers = read_table(tmp_path / "wrappers.csv", ("site", "attribute", "xpath", "note"))
    for row in rows:
        xpaths = [w["xpath"] for w in wrappers if (w["site"], w["attribute"]) == (row["site"], row["attribute"])]
        html = (crawl / row["page"]).read_text()
        assert next(filter(None, (value_by_xpath(html, xpath) for xpath in xpaths))) == row["value"]
    abstention = next(w["note"] for w in wrappers if (w["site"], w["attribute"]) == ("sparse.example", "isbn"))
    assert abstention.startswith("abstained")
    assert abstention in capsys.readouterr().out


def test_the_model_is_json_and_ignores_the_order_and_case_of_labels(crawl, model, tmp_path):
    assert sorted(json.loads(model.read_text())["taught"]) == sorted(SITES[:2])
    retyped = [(page.upper().replace("/", "\\"), name, value) for page, name, value in reversed(label_rows())]
    retyped[0] = (retyped[0][0], f"{retyped[0][1].upper()}.", retyped[0][2])
    assert train(crawl, tmp_path, retyped) == 0
    assert (tmp_path / "model.json").read_bytes() == model.read_bytes()


def test_an_output_folder_of_link_stands_for_its_crawl(crawl, model, tmp_path, monkeypatch, capsys):
    assert extract(crawl, model, tmp_path / "parsed") == 0
    assert main(["link", str(crawl), "--out", str(tmp_path / "linked"), "--workers", "1"]) == 0
    monkeypatch.setattr("raf.page.parse.parse_roots", lambda _: pytest.fail("A page was parsed again"))
    assert train(tmp_path / "linked", tmp_path, label_rows()) == 0
    assert extract(tmp_path / "linked", tmp_path / "model.json", tmp_path / "stored") == 0
    assert (tmp_path / "stored/attributes.csv").read_bytes() == (tmp_path / "parsed/attributes.csv").read_bytes()
    assert extract(crawl, model, tmp_path / "linked") == 1
    assert "holds the attributes.csv of `raf link`" in capsys.readouterr().err


def test_labels_that_cannot_be_used_are_reported_by_line(crawl, tmp_path, capsys):
    rows = [("rows.example/0.html", "author", "Nobody \x1b[31m"), ("gone.html", "title", "X"), *label_rows(count=3)]
    assert train(crawl, tmp_path, rows) == 0
    errors = capsys.readouterr().err
    assert "line 2: 'Nobody \\x1b[31m' is not on rows.example/0.html" in errors
    assert "line 3: the crawl has no page 'gone.html'" in errors


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "has no labels"),
        ([("gone.html", "title", "X")], "the crawl has no page 'gone.html'"),
        ([("rows.example/0.html", "title", "Not there")], "None of the labelled values is on its page"),
    ],
)
def test_nothing_to_learn_from(crawl, tmp_path, capsys, rows, message):
    assert train(crawl, tmp_path, rows) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "model.json").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"\x80\x04pickle", "is not a model"),
        (lambda data: data[:500], "is not a model"),
        (lambda data: data.replace(b'"transitions":[[', b'"transitions":[[1,'), "is damaged"),
        (lambda data: data.replace(b'"needs_digit":true', b'"rank":-1'), "is not a model"),
    ],
)
def test_a_bad_model_is_refused(crawl, model, tmp_path, capsys, damage, message):
    (tmp_path / "bad").write_bytes(damage(model.read_bytes()))
    assert extract(crawl, tmp_path / "bad", tmp_path / "out") == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_extract_replaces_its_own_files_and_no_others(crawl, model, tmp_path, capsys):
    (own := tmp_path / "attributes.csv").write_text(labels := "page,attribute,value,site\na,b,c,d\n")
    assert (extract(crawl, model, tmp_path), own.read_text()) == (1, labels)
    assert "would replace attributes.csv" in capsys.readouterr().err
    own.unlink()
    assert extract(crawl, model, tmp_path) == extract(crawl, model, tmp_path) == 0
