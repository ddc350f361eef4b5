"""The whole method, run in memory."""

from collections import defaultdict
from itertools import combinations

from raf.discover.identify import identify_pages
from raf.discover.loop import discover
from raf.resolve.linkage import NO_CORRECTIONS, resolve
from tests.discover.support import sources_of


class Linked:
    def __init__(self, pages, seeds=(), corrections=NO_CORRECTIONS, **switches):
        discovery = discover(sources_of(pages), seeds)
        identified = identify_pages(discovery, corrections.not_identifiers)
        self.linkage = resolve(discovery, identified, corrections, **switches)
        self.pages = {page.name: page for page in self.linkage.pages}

    def __getitem__(self, name):
        return self.pages[name]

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
