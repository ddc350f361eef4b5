"""Small crawls written in place, and the loop run on them in memory."""

import random
from collections import defaultdict
from html import escape

from raf.crawl.model import Capture
from raf.discover.aliases import Aliases
from raf.discover.identify import Identification, learn_rules
from raf.discover.loop import LoopParts, discover
from raf.discover.new_page import SavedKnowledge
from raf.discover.survey import lexicon_of
from raf.page.parse import parse_capture
from raf.page.sources import group_sources
from raf.page.summary import summarise
from raf.values.gtin import check_digit

BRANDS = ("Velmora", "Quistan", "Orbelux", "Tandrik", "Pelvane")
SYLLABLES = ("ka", "lo", "mir", "ven", "tu", "sa", "dor", "pi", "len", "gro", "fa", "zu")


def gtin(number):
    digits = f"40{number * 7919 + 63811:010}"
    return digits + check_digit(digits)


def word(number):
    return "".join(random.Random(number).choices(SYLLABLES, k=4)).title()


def code(number):
    return f"{'KMRTX'[number % 5]}{'BDFHL'[number // 5 % 5]}{4000 + 13 * number}"


def title(number, kind="kettle"):
    """A title with a brand and words of its own, and no code."""
    return f"{BRANDS[number % 5]} {word(number)} {kind}"


def coded_title(number, kind="kettle"):
    return f"{BRANDS[number % 5]} {code(number)} {kind}"


def record(site, name, title, **fields):
    return parse_capture(Capture(site, str(name), f"{site}/{name}", "", None, b"", {"title": title, **fields}))


def html(site, name, title, fields=(), body="", head="", url=""):
    rows = "".join(
        f"<tr><th>{escape(label)}</th><td>{escape(value)}</td></tr>" for label, value in dict(fields).items()
    )
    text = (
        f"<html><head><title>{escape(title)} | {site}</title>{head}</head><body><p class='top'>Welcome</p>"
        f"<div class='main'><h1>{escape(title)}</h1><table>{rows}</table></div>{body}<p class='foot'>Contact</p>"
    )
    return parse_capture(Capture(site, str(name), f"{site}/{name}", url, None, b"", text))


def background(sites=("a", "b", "c"), count=20, make=record):
    """Products that all these shops print with a GTIN and a part number, from which the loop learns both labels."""

    def page(site, number):
        fields = {"ean": gtin(number), "mpn": f"{code(number)}-77{number:02}"}
        if make is record:
            return record(site, f"bg{number}", coded_title(number), **fields)
        return html(site, f"bg{number}", coded_title(number), fields)

    return [page(site, number) for site in sites for number in range(count)]


def sources_of(pages):
    sites = defaultdict(list)
    for page in sorted(pages, key=lambda page: page.ref):
        sites[page.site].append(summarise(page))
    return [source for summaries in sites.values() for source in group_sources(summaries)]


def run_loop(pages, seeds=(), not_identifiers=frozenset(), **parts):
    return LoopRun(sources_of(pages), seeds, LoopParts(**parts), not_identifiers)


class LoopRun:
    """What the loop made of a crawl. Pages go by their names, as in `a/7`."""

    def __init__(self, sources, seeds, parts, not_identifiers):
        loop, self._sources = discover(sources, seeds, parts), sources
        self._rules = learn_rules(loop, not_identifiers)
        pages, self._findings = Identification(loop, self._rules).identify(0)
        self.aliases, self.sources, self.extractors = (
            Aliases.learn(pages),
            self._findings.sources,
            self._findings.extractors,
        )
        self.pages = list(map(self.aliases.complete, pages))
        self._by_name = {page.page.name: page for page in self.pages}

    @property
    def saved(self):
        return SavedKnowledge(lexicon_of(self._sources), self._rules, self._findings.sites)

    def __getitem__(self, name):
        return self._by_name[name]

    def identifiers(self, name):
        page = self[name]
        return {(found.text, found.kind, found.scope) for found in page.identifiers + page.stock_numbers}

    def shared(self, *names):
        """The global identifiers that all these pages have."""
        return set.intersection(*({found.value for found in self[name].identifiers} for name in names))

    def believed(self, label):
        """The sites on which an extractor with this label is believed."""
        return {extractor.site for extractor in self.extractors if extractor.label == label and extractor.kept}
