"""What decisions promise, on generated crawls. The reviewer answers at random, so the model is taught nonsense."""

import shutil
from collections import defaultdict
from contextlib import suppress
from random import Random
from statistics import mean

import pytest

import raf
from raf.example.goods import write_goods
from raf.pipeline.folder import find_collection
from raf.pipeline.review import enter_decisions, export_decisions, import_decisions, now
from raf.review.decisions import Contradiction, Decision, NamedPage, Verdict
from raf.store.review import DecisionLog


@pytest.fixture(scope="module", params=[1, 2])
def linked(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("promises")
    crawl = write_goods(folder, request.param, products=40, shops=5, gtin_share=0.4, coverage=0.8)
    raf.link(crawl, folder / "out", workers=1)
    return folder / "out"


class Reviewer:
    def __init__(self, linked, out):
        self.out, self.random = shutil.copytree(linked, out), Random(0)
        self.collection = find_collection(self.out)
        self.log = DecisionLog(self.collection)
        self.look()

    def look(self):
        self.links = {link.ref: link for link in self.collection.result().links()}
        members = defaultdict(set)
        for link in self.links.values():
            members[link.product].add(link.ref)
        self.product = {ref: frozenset(members[link.product]) for ref, link in self.links.items()}
        self.groups = set(self.product.values())
        self.shared = sorted(sorted(group) for group in self.groups if len(group) > 2)

    def apply(self):
        raf.link((), self.out, workers=1)
        self.look()

    def decide(self, verdict, page, *others):
        pairs = tuple(tuple(NamedPage(ref, self.links[ref].name) for ref in (page, other)) for other in others)
        enter_decisions(self.collection, [Decision(verdict, "ann", now(), pairs)], "ann")

    def decide_at_random(self, count):
        for _ in range(count):
            page, *rest = self.random.sample(group := self.random.choice(self.shared), len(group))
            stranger = self.random.choice(sorted(self.links.keys() - {page}))
            others = self.random.choice([rest[:1], [stranger]])
            choices = [(Verdict.SAME, others), (Verdict.DIFFERENT, others), (Verdict.DIFFERENT, rest)]
            verdict, others = self.random.choice(choices)
            with suppress(Contradiction):
                self.decide(verdict, page, *others)


@pytest.fixture
def reviewer(linked, tmp_path):
    return Reviewer(linked, tmp_path / "out")


def test_every_decision_holds_and_an_export_gives_the_same_decisions_and_groups(reviewer, linked, tmp_path):
    for _ in range(2):
        reviewer.decide_at_random(15)
        reviewer.apply()
        for decision in reviewer.log.holding():
            for page, other in decision.pairs:
                assert (other.ref in reviewer.product[page.ref]) == (decision.verdict is Verdict.SAME)
    export_decisions(reviewer.collection, tmp_path / "decisions.csv")
    second = Reviewer(linked, tmp_path / "second")
    import_decisions(second.collection, tmp_path / "decisions.csv", "bo")
    second.apply()
    assert any(len(decision.pairs) > 1 for decision in second.log.holding())
    assert second.log.holding() == reviewer.log.holding()
    assert second.groups == reviewer.groups


def test_joined_and_accepted_products_stay_whole_whatever_the_model_is_taught(reviewer):
    groups = reviewer.random.sample(reviewer.shared, len(reviewer.shared))
    wholes = []
    for one, other, accepted in (groups[:3], groups[3:6]):
        reviewer.decide(Verdict.SAME, one[0], other[-1])
        reviewer.decide(Verdict.SAME, *accepted[:2])
        wholes += [{*one, *other}, set(accepted)]
    for page, *rest in groups[6:]:  # This teaches that likely pairs are none.
        reviewer.decide(Verdict.DIFFERENT, page, *rest)
    raf.link((), reviewer.out, workers=1, min_confidence=0.999)
    reviewer.look()
    assert not any(set(rest) <= reviewer.product[rest[0]] for _, *rest in groups[6:] if len(rest) > 3)
    assert all(whole <= reviewer.product[min(whole)] for whole in wholes)


def test_an_imported_pair_joins_products_with_different_barcodes_until_it_is_undone(reviewer, tmp_path):
    def has_barcode(group):
        return any(one.kind == "gtin" for ref in group for one in reviewer.links[ref].identifiers)

    one, *_, other = filter(has_barcode, reviewer.shared)
    names = (reviewer.links[ref].name for ref in (one[0], other[0]))
    (path := tmp_path / "pairs.csv").write_text(f"page,other_page,same\n{','.join(names)},1\n")
    import_decisions(reviewer.collection, path, "ann")
    reviewer.apply()
    assert {*one, *other} <= reviewer.product[one[0]]

    reviewer.decide(Verdict.SAME, *one[1:3])  # It confirms the merged product, but not the join that made it.
    reviewer.log.undo(1, "ann")
    reviewer.apply()
    assert set(one) <= reviewer.product[one[0]]
    assert reviewer.product[one[0]].isdisjoint(other)


def test_a_page_can_still_leave_a_confirmed_product(reviewer):
    first, second, *_, leaver = group = max(reviewer.shared, key=len)
    reviewer.decide(Verdict.SAME, first, second)
    reviewer.decide(Verdict.DIFFERENT, leaver, *group[:-1])
    reviewer.apply()
    assert second in reviewer.product[first]
    assert reviewer.product[leaver].isdisjoint(group[:-1])


def test_decisions_change_the_probabilities_of_like_pairs_that_nobody_judged(reviewer):
    judged = reviewer.shared[::2]
    seen = {ref for group in judged for ref in group}

    def unjudged():
        links = (link for link in reviewer.links.values() if link.ref not in seen)
        return {
            (link.ref, one.ref): one.probability for link in links for one in link.candidates if one.ref not in seen
        }

    before = unjudged()
    for page, *rest in judged:
        reviewer.decide(Verdict.DIFFERENT, page, *rest)
    reviewer.apply()
    after = unjudged()
    assert mean(after.get(pair, 0) - was for pair, was in before.items() if was > 0.5) < -0.05
