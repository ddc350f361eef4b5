import json

import pytest

from raf.cli.main import main

LINKS = "page,site,product,model,confidence\n" + "".join(
    f"{page},{page[0]},{product},m1,{confidence}\n"
    for page, product, confidence in [
        *(("a1", "p1", 0.99), ("b1", "p1", 0.99), ("a2", "p2", 0.6), ("b2", "p2", 0.6)),
        *(("a3", "p3", ""), ("b3", "p4", "")),
    ]
)
CANDIDATES = "page,site,other_page,other_site,probability,linked\na3,a,b3,b,0.35,False\nb3,b,a3,a,0.35,False\n"
PAIRS = "page,other_page,same\na1,b1,1\nb1,a1,1\na2,b2,0\na3,b3,1\n"
GROUPS = "page,product\na1,x\nb1,x\na2,y\nb2,z\na3,w\nb3,w\n"


@pytest.fixture
def evaluate(tmp_path, capsys):
    def evaluate(truth, *options):
        for name, text in {"links": LINKS, "candidates": CANDIDATES, "truth": truth}.items():
            (tmp_path / f"{name}.csv").write_text(text)
        status = main(["evaluate", str(tmp_path / "truth.csv"), "--out", str(tmp_path), *map(str, options)])
        output = capsys.readouterr()
        return output.err if status else output.out

    return evaluate


@pytest.mark.parametrize("truth", [PAIRS, GROUPS])
def test_pairs_and_groups_are_scored_by_cut_off(evaluate, truth):
    figures = json.loads(evaluate(truth, "--json"))
    by_cut_off = {row["cut_off"]: (row["precision"], row["recall"]) for row in figures["cut_offs"]}
    assert (figures["precision"], figures["recall"]) == (0.5, 0.5)
    assert [by_cut_off[cut_off] for cut_off in (0.3, 0.4, 0.7)] == [(0.6667, 1), (0.5, 0.5), (1, 0.5)]


def test_faulty_pairs_are_listed(evaluate, tmp_path):
    report = evaluate(PAIRS + "a1,gone,1\n", "--errors", tmp_path / "errors.csv")
    assert "Wrong links\n  a2  b2" in report and "such as gone" in report
    assert (tmp_path / "errors.csv").read_text().splitlines()[1:] == [
        "wrong,a2,a,b2,b",
        "missed,a3,a,b3,b",
        "missed,a1,a,gone,",
    ]


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        (PAIRS + "b2,a2,1\n", "line 6: b2 and a2 have the other label"),
        (PAIRS + "a1,b2,perhaps\n", "line 6: the verdict `perhaps`"),
        ("page,other_page,same\nx,y,1\n", "No page of"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(evaluate, truth, cause):
    assert cause in evaluate(truth)
