"""Says which identifiers each page has, from what the loop found."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from raf.arrays import distinct, mask
from raf.discover.classify import Classifier, IdentifierPlace, PlacedValue, identifier_place, reporting_order
from raf.discover.extractors import Extracted, SharedCodes
from raf.discover.identified import IdentifiedPage
from raf.discover.loop import Loop
from raf.discover.non_products import Habits, mark_non_products
from raf.discover.report import ExtractorReport, SourceReport
from raf.discover.reporting import extractor_report, source_report
from raf.discover.survey import SurveyedSource
from raf.keys import TextSet
from raf.page.model import PageRef
from raf.page.places import Place
from raf.page.sources import TitleTemplate


class KnownSource(Struct, frozen=True, array_like=True):
    """What the loop learnt about a source."""

    key: str
    category: str
    is_records: bool
    title_template: TitleTemplate
    places: list[IdentifierPlace] = []
    tried: frozenset[Place] = frozenset()
    """The places of all its extractors, believed or not."""


class KnownSite(Struct, frozen=True, array_like=True):
    sources: list[KnownSource]
    habits: Habits | None = None


class IdentifierRules(Struct, frozen=True):
    """What a crawl as a whole teaches about its identifiers."""

    trusted_labels: frozenset[str]
    shared_codes: SharedCodes
    classifier: Classifier
    product_words: TextSet
    """Those of the titles of pages that print a number."""
    ruled_out: frozenset[str]
    """The values that reviewers have called no identifiers."""


class Findings(Struct, frozen=True):
    """What the loop found out about some sites."""

    sites: dict[str, KnownSite]
    sources: list[SourceReport]
    """As yet without their communities."""
    extractors: list[ExtractorReport]


def learn_rules(loop: Loop, ruled_out: frozenset[str] = frozenset()) -> IdentifierRules:
    """After the last iteration."""
    found, verdict, agreement = loop.sightings(), loop.verdict(), loop.agreement()
    places = [identifier_place("", *judged) for judged in zip(found.all_extractors, verdict.beliefs, strict=True)]
    is_used = mask((number for number, place in enumerate(places) if place), len(places))
    is_numbered = np.zeros(len(agreement.sites), bool)
    is_numbered[found.pages[is_used[found.extractors]]] = True
    words = distinct(agreement.titles.indices[np.repeat(is_numbered, np.diff(agreement.titles.indptr))])
    classifier = Classifier.learn(places, found, verdict.rejected, ruled_out)
    return IdentifierRules(verdict.labels, loop.shared_codes, classifier, TextSet(agreement.words[words]), ruled_out)


class Identification:
    """Applies the finished loop to its batches."""

    def __init__(self, loop: Loop, rules: IdentifierRules) -> None:
        self._loop, self._rules = loop, rules
        self._verdict, self._reached, self._are_head = loop.verdict(), loop.reached(), loop.outline.are_head()

    def identify(self, batch: int) -> tuple[list[IdentifiedPage], Findings]:
        """Every page, in the order of the sources. `raf.discover.aliases` completes them."""
        by_source, numbers = defaultdict(list), self._loop.outline.sources_of(batch)
        for own in self._loop.extracted(batch):
            by_source[own.extractor.source].append(own)
        pages, findings = [], Findings({}, [], [])
        sources = zip(numbers, self._loop.sources(batch), strict=True)
        for site, of_site in groupby(sources, key=lambda numbered: numbered[1].site):
            pages += self._site_pages(site, [(number, own, by_source[number]) for number, own in of_site], findings)
        return pages, findings

    def _site_pages(
        self, site: str, sources: Sequence[tuple[int, SurveyedSource, list[Extracted]]], findings: Findings
    ) -> list[IdentifiedPage]:
        pages, known = list[IdentifiedPage](), []
        for number, source, extracted in sources:
            placed = []
            for own, (belief, is_compared) in zip(extracted, self._verdict.of_source(number), strict=True):
                findings.extractors.append(extractor_report(source, own, belief, is_compared))
                if place := identifier_place(source.key, own.extractor, belief):
                    placed.append((place, own))
            placed.sort(key=lambda pair: reporting_order(pair[0]))
            pages += map(self._rules.classifier.classify, _bare_pages(source), _values(len(source.pages), placed))
            tried, places = frozenset(own.extractor.place for own in extracted), [place for place, _ in placed]
            known.append(
                KnownSource(source.key, source.category, source.is_records, source.title_template, places, tried)
            )
        findings.sites[site] = KnownSite(known, habits := Habits.learn(pages))
        pages = mark_non_products(pages, habits, self._rules.product_words)
        for (number, source, _), (_, own_pages) in zip(sources, groupby(pages, attrgetter("source")), strict=True):
            report = source_report(source, list(own_pages), self._reached.get(number))
            findings.sources.append(replace(report, is_head=self._are_head[number]))
        return pages


def identify_pages(loop: Loop, ruled_out: frozenset[str] = frozenset()) -> tuple[list[IdentifiedPage], Findings]:
    """Of a loop that `discover` has run."""
    return Identification(loop, learn_rules(loop, ruled_out)).identify(0)


def _bare_pages(source: SurveyedSource) -> Iterator[IdentifiedPage]:
    for page, reading in zip(source.pages, source.readings, strict=True):
        yield IdentifiedPage(source.key, source.site, PageRef(source.site, page.key), source.is_records, page, reading)


def _values(pages: int, placed: Sequence[tuple[IdentifierPlace, Extracted]]) -> list[list[PlacedValue]]:
    """For each page of a source."""
    by_page: list[list[PlacedValue]] = [[] for _ in range(pages)]
    for place, own in placed:
        for page, value, text in zip(own.pages, own.values, own.texts, strict=True):
            by_page[page].append((place, value, text))
    return by_page
