"""What became of each source and extractor, in words for people."""

from collections.abc import Mapping, Sequence

from raf.discover.extractors import Extractor
from raf.discover.loop import Discovery
from raf.discover.reinforcement import BELIEVED
from raf.discover.report import ExtractorReport, SourceReport
from raf.discover.survey import Sheet
from raf.resolve.items import Item, extractor_key

SAMPLES = 5


def extractor_reports(discovery: Discovery) -> list[ExtractorReport]:
    verdict = discovery.verdict
    return [
        ExtractorReport(
            key=extractor_key(discovery.sheets, extractor),
            source=discovery.sheets[extractor.source].source.key,
            site=discovery.sheets[extractor.source].source.site,
            xpath=extractor.xpath,
            label=extractor.place.label or extractor.place.kind,
            kept=belief > BELIEVED,
            reason=_extractor_reason(extractor, belief > BELIEVED, is_compared),
            belief=belief,
            coverage=round(extractor.coverage, 4),
            samples=tuple(dict.fromkeys(extractor.texts[: 4 * SAMPLES]))[:SAMPLES],
        )
        for extractor, belief, is_compared in zip(
            discovery.extractors, verdict.beliefs, verdict.is_compared, strict=True
        )
    ]


def source_reports(
    sheets: Sequence[Sheet], reached: Mapping[int, int], items: Sequence[Item], communities: Sequence[int]
) -> list[SourceReport]:
    fruitful = {item.source for item in items if item.identifiers}
    with_products = {item.source for item in items if item.is_product}
    numbers = {community: n for n, community in enumerate(dict.fromkeys(communities[s] for s in sorted(fruitful)))}

    def reason(number: int) -> str:
        if number not in with_products:
            return "its pages are listings or error pages"
        if number not in reached:
            return "none of its pages has an identifier that another site or a seed has"
        return "no extractor was confirmed by another site"

    return [
        SourceReport(
            key=sheet.source.key,
            site=sheet.source.site,
            category=sheet.source.category,
            pages=len(sheet.readings),
            is_head=sheet.is_head,
            iteration=reached.get(number),
            community=numbers[communities[number]] if number in fruitful else None,
            reason="" if number in fruitful else reason(number),
        )
        for number, sheet in enumerate(sheets)
    ]


def _extractor_reason(extractor: Extractor, is_kept: bool, is_compared: bool) -> str:
    if extractor.flaw:
        return extractor.flaw
    if is_compared:
        return "confirmed by other sites" if is_kept else "other sites print its values on unrelated pages"
    return "its place or label holds identifiers on other sites" if is_kept else "no other site prints its values"
