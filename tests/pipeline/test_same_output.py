"""The same pages give the same result, however they arrive and wherever they are stored."""

import os
from collections import defaultdict
from random import Random

import pytest

import raf
from raf.example import example_shops, shop_pages, write_crawl
from tests.pipeline.jobs import output, run_raf


def groups(result, level):
    found = defaultdict(set)
    for link in result.links():
        found[getattr(link, level)].add(link.ref)
    return set(map(frozenset, found.values()))


@pytest.mark.parametrize("seed", [1, 2])
def test_whatever_the_hash_seed_and_the_workers(crawls, undisturbed, tmp_path, seed):
    environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
    done = run_raf("link", *crawls[::-1], "--out", tmp_path, "--workers", seed + 1, env=environment)
    assert done.returncode == 0, done.stderr
    assert output(tmp_path) == output(undisturbed)


def test_whatever_the_database_with_workers_in_every_stage(crawls, undisturbed, tmp_path, database_url, monkeypatch):
    monkeypatch.setattr("raf.pipeline.job.PAGES_A_WORKER", 1)
    monkeypatch.setattr("raf.pipeline.batches.BATCH_PAGES", 50)
    monkeypatch.setattr("raf.pipeline.state.PIECE_BYTES", 5000)
    raf.link(crawls, tmp_path, db=database_url, workers=2)
    assert output(tmp_path) == output(undisturbed)


def test_whatever_the_order_of_pages_and_their_files(undisturbed, tmp_path):
    pages = [page for shop, products in example_shops(0, 24)[:6] for page in shop_pages(shop, products)]
    Random(0).shuffle(pages)
    for part in range(3):
        write_crawl(tmp_path / f"part{part}", pages[part::3])
    raf.link(sorted(tmp_path.iterdir()), tmp_path / "out", workers=1)
    assert output(tmp_path / "out") == output(undisturbed)


def test_a_continued_store_has_the_groups_of_a_fresh_one_and_keeps_its_ids(crawls, undisturbed, tmp_path):
    raf.link(crawls[1:], tmp_path, workers=1)
    before = {link.ref: link.product for link in raf.open_result(tmp_path).links()}
    summary = raf.link(crawls[0], tmp_path, workers=1)
    result = raf.open_result(tmp_path)
    for level in ("product", "model"):
        assert groups(result, level) == groups(raf.open_result(undisturbed), level)
    changed = sum(before.get(link.ref, link.product) != link.product for link in result.links())
    assert changed <= summary.changes.get("merged", 0) + summary.changes.get("split", 0) < len(before) / 2


def test_withdrawing_every_crawl_leaves_an_empty_result(crawls, tmp_path):
    pages = raf.link(crawls[:2], tmp_path, workers=1).counts.pages
    assert raf.withdraw(crawls[:2], tmp_path, workers=1).changes == {"removed": pages}
    assert (tmp_path / "links.csv").read_text().count("\n") == 1
