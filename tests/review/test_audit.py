from collections import Counter
from itertools import combinations

import pytest
from scipy.stats import binomtest

import raf
from raf.cli.main import main
from raf.example.goods import write_goods
from raf.page.model import PageRef
from raf.resolve.result import Candidate, PageLink
from raf.review.audit import LINKS, Audit, AuditPair, draw_audit
from raf.review.estimates import estimate, exact_interval
from raf.tabular.read import read_table
from raf.tabular.write import write_csv


def ref(name):
    """Its first letter is its site."""
    return PageRef(name[0], name)


def link(name, product, confidence=0.9, **near):
    candidates = tuple(Candidate(ref(other), other, probability, False) for other, probability in near.items())
    return PageLink(ref(name), name, "", "", "", product, product, "text", confidence, (), (), (), candidates)


LINKED = [link(name, "p1") for name in ("a1", "a2", "a3", "b1", "c1")] + [link("a4", "p2"), link("b4", "p2", c1=0.3)]


def test_a_large_sample_is_every_pair_between_sites_once():
    audit = draw_audit(LINKED, 200, 1, job=1)
    pairs = [(one, other) for one, other in combinations(LINKED, 2) if one.ref.site != other.ref.site]
    expected = Counter((frozenset((a.ref, b.ref)), a.product == b.product) for a, b in pairs)
    assert Counter((pair.pair, pair.stratum == LINKS) for pair in audit.pairs) == expected
    assert audit.populations == [8, 6, 0, 0]


def test_every_link_is_equally_likely_to_be_drawn():
    counts = Counter(draw_audit(LINKED, 1, seed, job=1).pairs[0].pair for seed in range(1600))
    assert len(counts) == 8
    assert all(160 < count < 240 for count in counts.values())


@pytest.mark.parametrize(("right", "count"), [(0, 5), (3, 7), (117, 120), (120, 120)])
def test_the_interval_is_the_exact_one(right, count):
    assert exact_interval(right, count) == pytest.approx(tuple(binomtest(right, count).proportion_ci()))


def test_each_answer_stands_for_its_share_of_its_stratum():
    judged = (
        [(LINKS, 0.96, True)] * 30 + [(LINKS, 0.6, n < 5) for n in range(10)] + [(1, 0.35, n < 1) for n in range(4)]
    )
    pairs = [AuditPair(ref(f"a{n}"), ref(f"b{n}"), *row[:2]) for n, row in enumerate(judged)]
    audit = Audit(1, 1, [400, 200, 0, 0], pairs)
    answers = {pair.pair: row[2] for pair, row in zip(pairs, judged, strict=True)}
    findings = estimate(audit, answers, 0.55)
    assert (findings.current.precision, findings.current.recall) == (35 / 40, 350 / 400)
    assert (findings.advice(0.98).cut_off, findings.advice(0.98).recall) == (0.7, 300 / 400)
    assert findings.by_cut_off[0].precision == 400 / 600
    assert estimate(audit, {pairs[0].pair: True}, 0.55).current.recall is None
    assert estimate(audit, {pairs[0].pair: True}, 0.55).advice(0.98) is None


def test_the_command_draws_a_sample_and_reads_its_answers(tmp_path, capsys, database_url):
    def audit(*options):
        status = main(["audit", "--out", str(out), "--db", database_url, *map(str, options)])
        output = capsys.readouterr()
        return output.err if status else output.out

    raf.link(write_goods(tmp_path, products=30, shops=4), out := tmp_path / "out", db=database_url, workers=1)
    assert "No sample has been drawn" in audit("--answers", "answers.csv")
    assert "0 of 20 pairs are judged" in audit("--size", 20)
    rows = read_table(out / "audit-1.csv", ["page", "other_page", "verdict"])
    result = raf.open_result(out, db=database_url)
    products = [{result.named(row[side])[0].product for side in ("page", "other_page")} for row in rows]
    verdicts = ["Same" if len(both) == 1 else "" for both in products]
    answered = [(verdict, row["page"], row["other_page"]) for verdict, row in zip(verdicts, rows, strict=True)]
    write_csv(out / "audit-1.csv", ["verdict", "page", "other_page"], answered)
    report = audit("--answers", out / "audit-1.csv")
    assert f"Precision  1.000  95% interval {exact_interval(*[verdicts.count('Same')] * 2)[0]:.3f} to 1.000" in report
    assert audit() == report
    assert "Same" in (out / "audit-1.csv").read_text()
    assert "Add --new" in audit("--size", 5)
    assert "from 1 to 5,000 pairs" in audit("--new", "--size", 0)
    assert "Audit 2, of job" in audit("--new")
