"""The whole method, run in memory."""

from collections import defaultdict
from itertools import combinations

from raf.discover.aliases import completed
from raf.discover.identify import identify_pages
from raf.discover.loop import discover
from raf.match.model import default_model
from raf.match.single_pairs import score_pair, seen_offers
from raf.offers.reading import page_offers
from raf.offers.wrappers import ProductWrappers
from raf.resolve.linkage import MIN_CONFIDENCE, resolve
from raf.resolve.matched import MatchParts, match
from raf.resolve.result import Corrections
from tests.discover.support import sources_of

NO_CORRECTIONS = Corrections()


class Linked:
    def __init__(self, pages, seeds=(), corrections=NO_CORRECTIONS, min_confidence=MIN_CONFIDENCE, **parts):
        identified, findings = identify_pages(discover(sources_of(pages), seeds), corrections.not_identifiers)
        titles = {page.ref: page.page.title for page in identified}
        ordered = sorted(pages, key=lambda page: page.ref)
        offers = [offer for page in ordered for offer in page_offers(page, titles[page.ref], ProductWrappers())]
        matched, self.scoring, graph = match(
            completed(identified), offers, default_model(), corrections, MatchParts(**parts)
        )
        self.sources = graph.with_communities(findings.sources)
        links = sorted(resolve(matched, corrections, min_confidence), key=lambda link: link.ref)
        self.pages = {page.name: page for page in links}

    def __getitem__(self, name):
        return self.pages[name]

    def compare(self, one, other):
        seen = list(seen_offers(self.scoring))
        return score_pair(self.scoring.matcher, seen[self[one].offer], seen[self[other].offer])

    def same(self, *names, level="product"):
        groups = {getattr(self[name], level) for name in names}
        return len(groups) == 1 and groups != {""}

    def pairs(self, level="product"):
        groups = defaultdict(list)
        for page in self.pages.values():
            groups[getattr(page, level) or page.name].append(page.name)
        return {pair for names in groups.values() for pair in combinations(names, 2)}

    def identifiers(self, name):
        return {(identifier.text, identifier.kind, identifier.scope) for identifier in self[name].identifiers}
