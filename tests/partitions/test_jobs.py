"""A collection of several partitions is one collection to its users."""

import shutil
from collections import Counter

import raf
from raf.evaluation.scoring import score
from raf.evaluation.truth import compare
from raf.pipeline.folder import find_collection
from raf.pipeline.lookup import Lookup
from raf.pipeline.review import import_decisions
from tests.partitions.conftest import SMALL_SIZES, as_if_large
from tests.partitions.support import agreement, links, partition_of, records
from tests.pipeline.jobs import output, run_raf


def test_partitions_are_bounded_and_find_what_one_partition_does(market, tmp_path):
    raf.link(market.crawl, tmp_path, workers=1)
    sizes = Counter(map(partition_of, links(market.out).values()))

    assert len(sizes) >= 3
    assert max(sizes.values()) <= SMALL_SIZES["raf.partitions.cutting.PARTITION_PAGES"]
    assert agreement(links(market.out), links(tmp_path)) > 0.93
    whole, in_partitions = (
        score(compare(out / "links.csv", market.truth, "product").pages) for out in (tmp_path, market.out)
    )
    assert in_partitions.f1 > whole.f1 - 0.02
    assert in_partitions.precision > whole.precision - 0.02


def test_pages_with_one_gtin_share_a_partition(market):
    holders = {
        (found.value, partition_of(link))
        for link in links(market.out).values()
        for found in link.identifiers
        if found.kind == "gtin"
    }
    assert len(holders) == len(dict(holders)) > 300


def test_workers_and_postgres_change_nothing(market, tmp_path, postgres_url, monkeypatch):
    as_if_large(monkeypatch)
    monkeypatch.setattr("raf.pipeline.job.PAGES_A_WORKER", 1)
    raf.link(market.crawl, tmp_path, db=postgres_url, workers=2)
    assert output(tmp_path) == output(market.out)


def test_a_look_up_finds_the_partition_of_its_product(market):
    offers, linked = (
        records(market.crawl),
        [link for link in links(market.out).values() if link.basis == "identifier"][::10],
    )
    asked = [{"title": link.title, "spec": offers[link.name]["spec"]} for link in linked]

    answers = raf.open_result(market.out).match(asked)

    assert len(set(map(partition_of, linked))) >= 3
    assert sum(answer.product == link.product for answer, link in zip(answers, linked, strict=True)) > 0.95 * len(
        linked
    )


def test_a_look_up_holds_few_partitions_however_many_its_offers_lead_to(market, monkeypatch):
    for module in ("lookup", "lookup_partitions"):
        monkeypatch.setattr(f"raf.pipeline.{module}.PARTITIONS_AT_HAND", 2)
    lookup = Lookup(raf.open_result(market.out))

    batches = list(lookup._in_batches([{"title": link.title} for link in list(links(market.out).values())[::40]]))

    assert len(batches) > 1
    assert max(len({id(offers[0].partition) for *_, offers in batch}) for batch in batches) == 2


def two_pages_of_different_partitions(out):
    alone = [link for link in links(out).values() if link.basis == "unmatched"]
    return alone[0], next(
        link for link in alone if partition_of(link) != partition_of(alone[0]) and link.ref.site != alone[0].ref.site
    )


def test_pages_of_two_partitions_can_be_compared(market):
    one, other = two_pages_of_different_partitions(market.out)
    done = run_raf("explain", one.name, other.name, "--out", market.out)
    assert (done.returncode, done.stderr) == (0, "")
    assert "probability" in done.stdout


def test_a_decision_joins_pages_of_two_partitions(out, tmp_path):
    one, other = two_pages_of_different_partitions(out)
    (tmp_path / "same.csv").write_text(f"page,other_page,same\n{one.name},{other.name},1\n")
    import_decisions(find_collection(out), tmp_path / "same.csv", "Ann")

    assert raf.link([], out, workers=1).fitted_by is None
    assert links(out)[one.name].product == links(out)[other.name].product


def test_the_catalogue_is_the_same_from_many_shards_as_from_one(out, tmp_path, monkeypatch):
    from raf.cli.main import main

    whole = shutil.copytree(out, tmp_path / "whole")
    assert run_raf("catalog", "--out", whole).returncode == 0
    monkeypatch.setattr("raf.pipeline.job.PAGES_A_WORKER", 1)
    assert not main(["catalog", "--out", str(out), "--workers", "2"])
    for name in ("catalog.jsonl", "attribute_map.csv"):
        assert (out / name).read_text() == (whole / name).read_text()
