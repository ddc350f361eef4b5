import json

import pytest

import raf
from raf.discover.aliases import Aliases
from raf.discover.new_page import identify_page
from raf.page.summary import summarise
from raf.pipeline.folder import find_collection
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState
from tests.discover.support import background, code, coded_title, gtin, html, record, run_loop, title


def found(saved, page):
    page = identify_page(saved, summarise(page))
    return {(identifier.text, identifier.kind) for identifier in page.identifiers + page.stock_numbers}


@pytest.fixture(scope="module")
def saved():
    own_references = [record(s, n, title(n + 100 * ord(s)), mpn=f"REF{7000 + n}") for s in "xy" for n in range(20)]
    return run_loop(background() + own_references, not_identifiers=frozenset({"PQ99812"})).saved


@pytest.mark.parametrize("make", [record, html])
def test_the_pages_of_a_crawl_are_identified_alone_as_they_were_together(make):
    pages = background(make=make)
    run = run_loop(pages)
    saved = run.saved
    for page in pages:
        expected = run[page.name]
        assert run.aliases.complete(identify_page(saved, summarise(page))) == expected
        assert expected.gtins and expected.parts and expected.model_name


@pytest.mark.parametrize("site", ["a", "new"])
def test_a_new_product_is_read_by_believed_extractors_or_trusted_labels(saved, site):
    page = record(site, 1, coded_title(77), ean=gtin(77), mpn="ZZ-90210", shelf="B-5512")
    assert found(saved, page) == {(code(77), "model"), (gtin(77), "gtin"), ("ZZ-90210", "part")}


def test_a_labelled_gtin_needs_no_trusted_label(saved):
    assert found(saved, record("new", 1, title(1), isbn="0-306-40615-2", upc="12345")) == {("0-306-40615-2", "gtin")}


def test_a_trusted_label_does_not_count_on_the_site_that_misuses_it(saved):
    assert found(saved, record("x", 99, title(1), mpn="REF7099")) == {("REF7099", "sku")}


@pytest.mark.parametrize("value", ["PQ-99812", "0000000", "Does not apply"])
def test_placeholders_and_values_that_reviewers_ruled_out_are_no_identifiers(saved, value):
    assert found(saved, record("a", 99, title(1), mpn=value)) == set()


def test_the_last_two_jobs_keep_what_they_learnt(tmp_path):
    rows = [{"id": f"{s}{n}", "site": s, "title": coded_title(n), "ean": gtin(n)} for s in "ab" for n in range(9)]
    (tmp_path / "feed.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for _ in range(3):
        raf.link(tmp_path / "feed.jsonl", tmp_path / "out", workers=1)

    job = Job.last_finished(find_collection(tmp_path / "out"))

    page = identify_page(LearntState(job).knowledge(), summarise(record("c", 1, f"{code(3)} kettle", ean=gtin(3))))
    page = LearntState(job).partition(0).get("aliases", Aliases).complete(page)
    assert (page.model_name, page.gtins) == (f"TANDRIK {code(3)}", ("0" + gtin(3),))
    assert {name.split("/")[1] for name in job.kept.names("learnt/")} == {"2", "3"}
