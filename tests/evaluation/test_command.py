import json

import pytest

from raf.cli.main import main
from raf.tabular.read import read_table

LINKS = """page,site,product,model
https://a.example/1?utm_source=x,a.example,p1,m1
https://b.example/1,b.example,p1,m1
7,c,p1,m1
7,d,p2,m1
'=8,d,,
"""
TRUTH = """page,site,product,model
https://a.example/1,a.example,red,kettle
https://b.example/1,b.example,red,kettle
7,c,blue,kettle
7,d,blue,kettle
=8,d,,
"""


@pytest.fixture
def evaluate(tmp_path, capsys):
    def evaluate(truth, *options):
        (tmp_path / "links.csv").write_text(LINKS)
        (tmp_path / "truth.csv").write_text(truth)
        status = main(["evaluate", str(tmp_path / "truth.csv"), "--out", str(tmp_path), *options])
        output = capsys.readouterr()
        return output.err if status else output.out

    return evaluate


def test_either_level_is_scored(evaluate):
    products, models = (json.loads(evaluate(TRUTH, "--json", "--level", level)) for level in ("product", "model"))
    assert (products["precision"], products["recall"], products["f1"], products["absent_pages"]) == (
        0.3333,
        0.5,
        0.4,
        0,
    )
    assert (models["f1"], models["true_pairs"], models["largest_group"]) == (1, 6, 4)


def test_a_truth_with_one_column_of_labels_serves_both_levels(evaluate):
    truth = "Page;Product\nhttps://a.example/1;x\nhttps://b.example/1;x\nhttps://e.example/1;x\n"
    figures = json.loads(evaluate(truth, "--json", "--level", "model"))
    assert (figures["right_pairs"], figures["true_pairs"], figures["absent_pages"]) == (1, 3, 1)
    assert json.loads(evaluate(truth.replace("Product", "Model"), "--json"))["level"] == "model"


def test_errors_are_shown_and_written(evaluate, tmp_path):
    report = evaluate(TRUTH, "--errors", str(tmp_path / "errors.csv"))
    assert "1 of 3 linked pairs are right" in report
    assert "p1: 2 pairs\n    https://a.example/1?utm_source=x  (truly red)\n    7  (truly blue)" in report
    rows = read_table(tmp_path / "errors.csv", ["error", "group"])
    assert [tuple(row.values()) for row in rows] == [("wrong", "p1")] * 3 + [("missed", "blue")] * 2


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        ("page,group\n7,x\n", "a column named product or model"),
        ("page,product\n7,x\n", "line 2: c and d both have a page 7"),
        ("page,product\nshop/9.html,x\n", "such as shop/9.html"),
        (f"{TRUTH}7,c,green,kettle\n", "line 7: 7 is in the group 'green', but earlier in 'blue'"),
    ],
)
def test_an_unusable_truth_gets_its_cause(evaluate, truth, message):
    assert message in evaluate(truth)


def test_the_truth_is_never_written_over(evaluate, tmp_path):
    assert "would write over" in evaluate(TRUTH, "--errors", str(tmp_path / "truth.csv"))
    assert (tmp_path / "truth.csv").read_text() == TRUTH
