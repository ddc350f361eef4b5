"""A site's pages as sources: pages of one template and one local category (Definition 2.1)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from sys import intern
from typing import NamedTuple

from msgspec import Struct

from raf.page.cells import Cell
from raf.page.places import Place
from raf.page.summary import SKETCH_SIZE, MarkedAs, Summary
from raf.page.titles import TITLE

SAME_TEMPLATE = 0.4
"""The share of paths that two pages of one template have in common, at least. Optional blocks make up the rest."""

MOST_TEMPLATES = 30
"""A site with more has pages made one by one, and they join the nearest template."""

SMALLEST_CATEGORY = 10
"""Fewer pages teach no extractor, so smaller categories of a template stay together."""

CATEGORISED = 0.5
"""If fewer pages than this share are in such categories, they are none: many addresses start with a product's name."""

LABEL_PAGES = 3
"""The text before a region is its label if it stands before a code on this many pages."""

BOILERPLATE = 0.5
"""A title, or its first or last part, belongs to the template if this share of the pages has it."""

_split_title = re.compile(r"( [-–—|•·»:]+ |: | \| ?|\| ?)").split


class SourcePage(Struct, frozen=True, array_like=True, gc=False):
    key: str
    name: str
    url: str
    title: str
    """Without the parts that the site puts on every page."""
    brand: str
    teasers: int
    variant_group: str
    marked_as: MarkedAs


class Column(Struct, frozen=True, array_like=True, gc=False):
    """What one place holds across a source. Applying an extractor is reading its column."""

    place: Place
    xpath: str
    pages: list[int]
    """Indexes into the source's pages, ascending. A page with several texts in the place appears several times."""
    texts: list[str]


class TitleTemplate(Struct, frozen=True, array_like=True, gc=False):
    """Tells a product's title from what its site writes on every page."""

    static_texts: frozenset[str] = frozenset()
    static_parts: frozenset[str] = frozenset()

    @staticmethod
    def learn(summaries: Sequence[Summary]) -> "TitleTemplate":
        common = max(2, BOILERPLATE * len(summaries))
        texts = Counter(title.text for summary in summaries for title in summary.titles)
        static = frozenset(text for text, count in texts.items() if count >= common and not re.search(r"\d{3}", text))
        chosen = {title.text for title in map(TitleTemplate(static).choose, summaries) if title}
        parts = Counter(part for text in chosen for part in set(_split_title(text)[::2]))
        common = max(LABEL_PAGES, BOILERPLATE * len(chosen))
        return TitleTemplate(static, frozenset(part for part, count in parts.items() if count >= common))

    def choose(self, summary: Summary) -> Cell | None:
        for title in summary.titles:
            if summary.is_record or title.text not in self.static_texts:
                return title
        return None

    def trim(self, text: str) -> str:
        if not self.static_parts:
            return text
        pieces = _split_title(text)
        own = [index for index in range(0, len(pieces), 2) if pieces[index] not in self.static_parts]
        return "".join(pieces[own[0] : own[-1] + 1]) if own else text


class Source(Struct, frozen=True, array_like=True, gc=False):
    key: str
    site: str
    category: str
    is_records: bool
    pages: list[SourcePage]
    columns: list[Column]
    title_template: TitleTemplate = TitleTemplate()


class Membership(NamedTuple):
    """What a page has from being one of its site's pages."""

    source: str
    title: str
    """Without the parts that the site puts on every page."""


def group_sources(summaries: Sequence[Summary]) -> list[Source]:
    """The sources of one site, from its summaries in order of key."""
    titles = TitleTemplate.learn(summaries)
    return [_source(key, category, members, titles) for key, category, members in _groups(summaries)]


def memberships(summaries: Sequence[Summary]) -> dict[str, Membership]:
    """By key, as `group_sources` would have them."""
    titles = TitleTemplate.learn(summaries)
    return {
        page.key: Membership(source, titles.trim(title.text) if (title := titles.choose(page)) else "")
        for source, _, members in _groups(summaries)
        for page in members
    }


def _groups(summaries: Sequence[Summary]) -> Iterator[tuple[str, str, list[Summary]]]:
    """The key, category and pages of each source."""
    for number, template in enumerate(_templates(summaries), start=1):
        sizes = Counter(summary.category for summary in template)
        large = {category for category, size in sizes.items() if category and size >= SMALLEST_CATEGORY}
        if sum(sizes[category] for category in large) < CATEGORISED * len(template):
            large.clear()
        by_category = defaultdict(list)
        for summary in template:
            by_category[summary.category if summary.category in large else ""].append(summary)
        for category, members in sorted(by_category.items()):
            yield f"{members[0].site}/{number}" + (f"/{category}" if category else ""), category, members


def _templates(summaries: Sequence[Summary]) -> list[list[Summary]]:
    """Each page joins the commonest sketch that is like its own. The largest template comes first."""
    leaders: list[frozenset[int]] = []
    leader_of = {}
    for sketch, _ in Counter(summary.sketch for summary in summaries).most_common():
        own = frozenset(sketch)
        likeness = [_likeness(own, leader) for leader in leaders]
        if max(likeness, default=0) < SAME_TEMPLATE and len(leaders) < MOST_TEMPLATES:
            leaders.append(own)
            likeness.append(1.0)
        leader_of[sketch] = next((n for n, value in enumerate(likeness) if value >= SAME_TEMPLATE), 0)
    templates: list[list[Summary]] = [[] for _ in leaders]
    for summary in summaries:
        templates[leader_of[summary.sketch]].append(summary)
    return sorted(templates, key=lambda template: -len(template))


def _likeness(one: frozenset[int], other: frozenset[int]) -> float:
    """Estimates the Jaccard index of two pages' paths from their smallest hashes."""
    sample = sorted(one | other)[:SKETCH_SIZE]
    return len(one.intersection(other, sample)) / len(sample) if sample else 1.0


def lone_source(summary: Summary, titles: TitleTemplate) -> Source:
    """One page as a source of its own, with the title template of its site."""
    return _source(summary.site, summary.category, [summary], titles)


def _source(key: str, category: str, summaries: list[Summary], titles: TitleTemplate) -> Source:
    label_counts = Counter(cell.place for summary in summaries for cell in summary.cells if cell.fallback)
    is_small = len(summaries) <= SMALLEST_CATEGORY
    pages: list[SourcePage] = []
    columns: dict[Place, Column] = {}

    def add(number: int, place: Place, xpath: str, text: str) -> None:
        column = columns.get(place) or columns.setdefault(place, Column(place, xpath, [], []))
        column.pages.append(number)
        column.texts.append(text)

    for number, summary in enumerate(summaries):
        title = titles.choose(summary)
        text = titles.trim(title.text) if title else ""
        if title:
            add(number, TITLE, title.xpath, text)
        for cell in summary.cells:
            is_unlabelled = cell.fallback and not is_small and label_counts[cell.place] < LABEL_PAGES
            add(number, cell.fallback if cell.fallback and is_unlabelled else cell.place, cell.xpath, cell.text)
        pages.append(
            SourcePage(
                *_without_copies(summary.key, summary.name, summary.url),
                text,
                intern(summary.brand),
                summary.teasers,
                summary.variant_group,
                summary.marked_as,
            )
        )
    first = summaries[0]
    ordered = [columns[place] for place in sorted(columns)]
    return Source(key, first.site, category, first.is_record, pages, ordered, titles)


def _without_copies(key: str, name: str, url: str) -> tuple[str, str, str]:
    """These are often equal, and long. One string for them all saves a tenth of a large crawl's memory."""
    name = key if name == key else name
    return key, name, name if url == name else url
