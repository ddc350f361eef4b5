import shutil
from types import SimpleNamespace

import pytest

import raf
from raf.example import write_large_example

SMALL_SIZES = {
    "raf.partitions.cutting.PARTITION_PAGES": 700,
    "raf.pipeline.batches.BATCH_PAGES": 300,
    "raf.pipeline.seed.LEXICON_PAGES": 1200,
    "raf.pipeline.refit.SMALL_COLLECTION": 1000,
}


def as_if_large(patch):
    for name, size in SMALL_SIZES.items():
        patch.setattr(name, size)


@pytest.fixture(scope="session")
def market(tmp_path_factory):
    """Feeds of 2,000 offers, and a folder in which all but a few `later` ones are linked in several partitions."""
    folder = tmp_path_factory.mktemp("market")
    crawl = write_large_example(folder, 2000, as_feeds=True, later_share=0.03)
    with pytest.MonkeyPatch.context() as patch:
        as_if_large(patch)
        raf.link(crawl, folder / "out", workers=1)
    return SimpleNamespace(crawl=crawl, later=folder / "later", out=folder / "out", truth=folder / "truth.csv")


@pytest.fixture
def out(market, tmp_path, monkeypatch):
    """A copy of that folder, for further jobs."""
    as_if_large(monkeypatch)
    return shutil.copytree(market.out, tmp_path / "out")
