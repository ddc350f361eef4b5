"""The list of sites, a site's own page, and the map of communities."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from fastapi import APIRouter, Response

from raf.discover.report import SourceReport
from raf.pipeline.browse import overview
from raf.review.unlinked import Unlinked, nearest_miss
from raf.store.catalog import read_attribute_map, read_summary
from raf.web.explorer.drawings import draw_sources
from raf.web.explorer.visit import Pager, Start, Visit, not_found

SITES_PER_VIEW = 100
SOURCES_PER_VIEW = 20
PAGES_PER_VIEW = 50
FIELDS_SHOWN = 200
COMMUNITIES_SHOWN = 50
NAMES_PER_COMMUNITY = 6

router = APIRouter()


class Community(NamedTuple):
    number: int
    sources: int
    pages: int
    sites: list[str]
    categories: list[str]


@router.get("/sites")
def site_list(visit: Visit, name: str = "", start: Start = 0) -> Response:
    wanted = name.strip().casefold()
    found = [item for item in overview(visit.result).coverage.items() if wanted in item[0].casefold()]
    pager = Pager(start, SITES_PER_VIEW, len(found))
    sites = sorted(found, key=lambda item: -item[1].pages)[pager.window]
    return visit.render("sites", name=name, sites=sites, pager=pager, catalog=read_summary(visit.result))


@router.get("/site")
def site_page(visit: Visit, name: str, start: Start = 0) -> Response:
    if (coverage := overview(visit.result).coverage.get(name)) is None:
        raise not_found(f"The last result has no site {name}.")
    sources = sorted((source for source in visit.result.sources() if source.site == name), key=lambda s: -s.pages)
    extractors = defaultdict(list)
    for extractor in visit.result.extractors():
        if extractor.site == name:
            extractors[extractor.source].append(extractor)
    fields = sorted((row for row in read_attribute_map(visit.result) if row.site == name), key=lambda row: -row.pages)
    pager = Pager(start, SOURCES_PER_VIEW, len(sources))
    return visit.render(
        "site",
        name=name,
        coverage=coverage,
        unlinked=visit.worked_out.unlinked(name),
        sources=sources[pager.window],
        extractors=extractors,
        fields=fields[:FIELDS_SHOWN],
        field_count=len(fields),
        catalog=read_summary(visit.result),
        pager=pager,
    )


@router.get("/unlinked")
def unlinked_pages(visit: Visit, name: str, reason: Unlinked, start: Start = 0) -> Response:
    if name not in visit.result.site_positions:
        raise not_found(f"The last result has no site {name}.")
    positions = visit.worked_out.unlinked(name)[reason]
    pager = Pager(start, PAGES_PER_VIEW, len(positions))
    misses = ((link, nearest_miss(link)) for link in visit.result.at(positions[pager.window]))
    rows = [(link, miss, visit.result.page(miss.ref) if miss else None) for link, miss in misses]
    return visit.render("unlinked", name=name, reason=reason, rows=rows, pager=pager)


@router.get("/map")
def community_map(visit: Visit) -> Response:
    sources = visit.result.sources()
    members = defaultdict(list)
    for source in sorted(sources, key=lambda source: -source.pages):
        if source.community is not None:
            members[source.community].append(source)
    communities = sorted((_community(*item) for item in members.items()), key=lambda community: -community.pages)
    return visit.render(
        "map",
        map=draw_sources([members[community.number] for community in communities], visit.result.similarities()),
        communities=communities[:COMMUNITIES_SHOWN],
        ranks={community.number: rank for rank, community in enumerate(communities)},
        source_count=len(sources),
    )


def _community(number: int, sources: list[SourceReport]) -> Community:
    def largest(names: Iterable[str]) -> list[str]:
        pages: Counter[str] = Counter()
        for name, source in zip(names, sources, strict=True):
            pages[name] += source.pages
        return [name for name, _ in pages.most_common(NAMES_PER_COMMUNITY) if name]

    sites, categories = largest(s.site for s in sources), largest(s.category for s in sources)
    return Community(number, len(sources), sum(source.pages for source in sources), sites, categories)
