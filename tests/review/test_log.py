from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from raf.errors import RafError
from raf.pipeline.review import (
    decision_states,
    export_decisions,
    has_waiting_decisions,
    import_decisions,
    read_corrections,
)
from raf.pipeline.run import write_result
from raf.review.decisions import Contradiction, Verdict
from raf.store.review import DecisionLog
from tests.review.test_decisions import different, not_identifier, same
from tests.store.helpers import Workbench

TITLES = {"a.example/1": "Acme One", "b.example/=2": "Acme One", "c.example/3": "Acme Two"}


@pytest.fixture
def bench(tmp_path, database_url):
    return Workbench(tmp_path, database_url, "main")


@pytest.fixture
def linked(tmp_path):
    bench = Workbench(tmp_path)
    bench.run(bench.feed("feed.jsonl", TITLES))
    return bench


def run_with_corrections(bench):
    job = bench.resolve(bench.feed("feed.jsonl", TITLES))
    found = read_corrections(job)
    assert has_waiting_decisions(bench.collection), "until the result is published"
    write_result(job)
    return found


def test_a_decision_and_its_undoing_each_wait_for_a_run(bench):
    log = DecisionLog(bench.collection)
    log.add([not_identifier("X1")], "ann")
    assert run_with_corrections(bench).not_identifiers == {"X1"}
    assert not has_waiting_decisions(bench.collection)
    log.undo(1, "bo")
    assert run_with_corrections(bench).not_identifiers == set()
    [entry] = log.entries()
    assert (entry.holds, entry.undone_by, entry.is_waiting) == (False, "bo", False)


def test_a_decision_undone_before_any_run_waits_for_nothing(bench):
    log = DecisionLog(bench.collection)
    log.add([same("ab")], "ann")
    log.undo(1, "ann")
    assert not has_waiting_decisions(bench.collection)
    assert log.add([different("ab")], "ann") == 1
    with pytest.raises(RafError, match="undone already"):
        log.undo(1, "ann")


def test_a_refused_batch_stores_nothing_and_collections_do_not_mix(bench, tmp_path, database_url):
    log = DecisionLog(bench.collection)
    log.add([same("ab")], "ann")
    with pytest.raises(Contradiction):
        log.add([not_identifier("X1"), different("ab")], "bo")
    assert log.holding() == [same("ab")]
    assert DecisionLog(Workbench(tmp_path, database_url, "other").collection).entries() == []


def test_of_two_reviewers_who_contradict_each_other_at_once_only_one_is_stored(bench):
    log = DecisionLog(bench.collection)
    with ThreadPoolExecutor(4) as pool:
        tries = [
            pool.submit(log.add, [verdict((f"a{n}", f"b{n}"))], "ann")
            for n in range(10)
            for verdict in (same, different)
        ]
    assert sum(isinstance(one.exception(), Contradiction) for one in tries) == len(log.holding()) == 10


def import_text(bench, text):
    (path := bench.folder / "decisions.csv").write_text(text, encoding="utf-8")
    return import_decisions(bench.collection, path, "importer")


def test_an_export_carries_decisions_to_a_store_that_has_no_result_yet(linked, tmp_path):
    import_text(
        linked,
        "verdict,page,other_page,identifier,who,when\n"
        "different products,a.example/1,b.example/=2,,=ann,2026-05-31T14:00:00Z\n"
        "not an identifier,,,4006381333931,bo,2026-06-01T09:30:00Z\n",
    )
    fresh = Workbench(tmp_path, name="fresh")
    assert export_decisions(linked.collection, path := tmp_path / "export.csv") == 2
    assert ",'=ann," in path.read_text()
    assert [import_decisions(fresh.collection, path, "cy") for _ in range(2)] == [2, 0]
    assert DecisionLog(fresh.collection).holding() == DecisionLog(linked.collection).holding()


def test_a_file_as_a_spreadsheet_saves_it(linked):
    text = "\ufeffReview;;;\r\n\r\nVerdict;Page;Other Page;When\r\nSAME;a.example/1;c.example/3;2026/05/31 14:00\r\n"
    assert import_text(linked, text) == 1
    [decision] = DecisionLog(linked.collection).holding()
    assert (decision.verdict, decision.who) == (Verdict.SAME, "importer")
    assert decision.when == datetime(2026, 5, 31, 14, tzinfo=UTC)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("maybe,a.example/1,c.example/3,,", "the verdict `maybe` is none of"),
        ("same,a.example/1,gone,,", "has no page gone"),
        ("same,a.example/1,,,", "`other_page` must name a page"),
        ("not an identifier,,,--,", "`identifier` must say"),
        ("same,a.example/1,c.example/3,,01/02/2026", "year first"),
    ],
)
def test_a_bad_row_is_named_and_stops_the_whole_import(linked, row, cause):
    with pytest.raises(RafError, match=f"line 3: .*{cause}"):
        import_text(linked, f"verdict,page,other_page,identifier,when\nnot an identifier,,,X1,\n{row}\n")
    assert DecisionLog(linked.collection).entries() == []


@pytest.mark.parametrize(
    ("column", "yes", "no"),
    [("same", "1", "0"), ("same", "1.00", "-1"), ("Match", "TRUE", "FALSE"), ("label", "yes", "non-match")],
)
def test_known_matches_and_non_matches_import_as_decisions(linked, column, yes, no):
    import_text(linked, f"page,other_page,{column}\na.example/1,c.example/3,{yes}\na.example/1,b.example/=2,{no}\n")
    assert [made.verdict for made in DecisionLog(linked.collection).holding()] == [Verdict.SAME, Verdict.DIFFERENT]


def test_a_file_with_no_verdicts_is_refused(linked):
    with pytest.raises(RafError, match="has no column verdict"):
        import_text(linked, "page,other_page\na.example/1,c.example/3\n")


def test_a_split_that_release_0_1_exported_is_one_decision_and_rests_without_its_pages(linked):
    rows = (f"different products,x,{key},,ann,2026-05-31T14:00:00Z,s,x,s,{key}\n" for key in "yz")
    header = "verdict,page,other_page,identifier,who,when,site,key,other_site,other_key\n"
    assert import_text(linked, header + "".join(rows)) == 1
    run_with_corrections(linked)
    assert decision_states(linked.collection, DecisionLog(linked.collection).entries()) == {
        1: "rests: a page is missing"
    }
