"""What became of each source and extractor, in words for people."""

from collections.abc import Mapping, Sequence

from raf.discover.extractors import Extractor, extractor_key
from raf.discover.identified import IdentifiedPage
from raf.discover.loop import Discovery
from raf.discover.reinforcement import BELIEVED
from raf.discover.report import ExtractorReport, SourceReport
from raf.discover.survey import SurveyedSource

SAMPLES = 5


def extractor_reports(discovery: Discovery) -> list[ExtractorReport]:
    filtered = discovery.filtered
    return [
        ExtractorReport(
            key=extractor_key(discovery.sources[extractor.source].key, extractor.place),
            source=discovery.sources[extractor.source].key,
            site=discovery.sources[extractor.source].site,
            xpath=extractor.xpath,
            label=extractor.place.label or extractor.place.kind,
            kept=belief > BELIEVED,
            reason=_extractor_reason(extractor, belief > BELIEVED, is_compared),
            belief=belief,
            coverage=round(extractor.coverage, 4),
            samples=tuple(dict.fromkeys(extractor.texts[: 4 * SAMPLES]))[:SAMPLES],
        )
        for extractor, belief, is_compared in zip(
            discovery.extractors, filtered.beliefs, filtered.is_compared, strict=True
        )
    ]


def source_reports(
    sources: Sequence[SurveyedSource],
    reached: Mapping[int, int],
    pages: Sequence[IdentifiedPage],
    communities: Sequence[int],
) -> list[SourceReport]:
    fruitful = {page.source for page in pages if page.identifiers}
    with_products = {page.source for page in pages if page.is_product}
    numbers = {community: n for n, community in enumerate(dict.fromkeys(communities[s] for s in sorted(fruitful)))}

    def reason(number: int) -> str:
        if number not in with_products:
            return "its pages are listings or error pages"
        if number not in reached:
            return "none of its pages has an identifier that another site or a seed has"
        return "no extractor was confirmed by another site"

    return [
        SourceReport(
            key=source.key,
            site=source.site,
            category=source.category,
            pages=len(source.readings),
            is_head=source.is_head,
            iteration=reached.get(number),
            community=numbers[communities[number]] if number in fruitful else None,
            reason="" if number in fruitful else reason(number),
        )
        for number, source in enumerate(sources)
    ]


def _extractor_reason(extractor: Extractor, is_kept: bool, is_compared: bool) -> str:
    if extractor.flaw:
        return extractor.flaw
    if is_compared:
        return "confirmed by other sites" if is_kept else "other sites print its values on unrelated pages"
    return "its place or label holds identifiers on other sites" if is_kept else "no other site prints its values"
