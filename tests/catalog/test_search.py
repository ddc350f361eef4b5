import pytest

from raf.catalog.sampling import GROUPS_PER_SITE, PAGES_PER_SITE, Member, sample_groups
from raf.pipeline import browse
from tests.store.helpers import Workbench

TITLES = {
    "a/1": "Acme Écran 27",
    "a/2": "Acme Kettle 2700",
    "b/1": "Acme Écran 27",
    "b/2": "ソニー液晶モニター",
    "c/1": "Acme Écran 27",
    "c/2": "Acme Kettle 2700",
    "c/3": "Acmeware Drill",
}


@pytest.fixture
def titles_found(tmp_path, database_url, monkeypatch):
    monkeypatch.setattr(browse, "PAGES_PER_SEGMENT", 3)
    bench = Workbench(tmp_path, database_url, "main")
    bench.run(bench.feed("feed.jsonl", TITLES))
    result = bench.collection.result()

    def find(query, window=slice(None)):
        _, hits = browse.search(result, query, window)
        return [(result.at([hit.position])[0].title, hit.sites) for hit in hits]

    return find


def test_whole_words_come_before_beginnings_and_then_the_most_widely_sold(titles_found):
    assert titles_found("acme") == [("Acme Écran 27", 3), ("Acme Kettle 2700", 2), ("Acmeware Drill", 1)]
    assert titles_found("acme", slice(1, 2)) == [("Acme Kettle 2700", 2)]
    assert titles_found("27 ECRAN") == [("Acme Écran 27", 3)]
    assert titles_found("液晶") == [("ソニー液晶モニター", 1)]
    assert len(titles_found("")) == 4
    assert titles_found("kettle drill") == titles_found("?!") == []


def test_a_sample_is_bounded_and_still_reaches_a_small_site():
    def group(*sites):
        return [Member(position, site, 1) for position, site in enumerate(sites)]

    groups = [group(*"aaaaab")] * (GROUPS_PER_SITE + 50) + [group("c"), group("a", "c")]
    sample = list(sample_groups(groups))
    assert len(sample) == GROUPS_PER_SITE + 1
    assert (len(sample[0]), sample[-1]) == (PAGES_PER_SITE + 1, [0, 1])
