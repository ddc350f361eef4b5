"""Small crawls written in place, and the method run on them in memory."""

import random
from collections import defaultdict
from html import escape
from itertools import combinations

from raf.crawl.model import Capture
from raf.discover.agreement import PageAgreement
from raf.discover.loop import discover
from raf.discover.survey import survey
from raf.page.parse import parse_capture
from raf.page.sources import group_sources
from raf.page.summary import summarise
from raf.resolve.linkage import NO_CORRECTIONS, resolve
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


def sheets_of(pages):
    sites = defaultdict(list)
    for page in sorted(pages, key=lambda page: page.ref):
        sites[page.site].append(summarise(page))
    return survey([source for summaries in sites.values() for source in group_sources(summaries)])


class Linked:
    def __init__(self, pages, seeds=(), corrections=NO_CORRECTIONS, **switches):
        sources = sheets_of(pages)
        self.linkage = resolve(discover(sources, seeds), PageAgreement(sources).titles, corrections, **switches)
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
