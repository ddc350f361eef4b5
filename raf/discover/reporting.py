"""What became of each source and extractor, in words for people."""

from collections.abc import Sequence

from raf.discover.extractors import Extracted, Extractor, extractor_key
from raf.discover.identified import IdentifiedPage
from raf.discover.reinforcement import BELIEVED
from raf.discover.report import ExtractorReport, SourceReport
from raf.page.sources import Source

SAMPLES = 5


def extractor_report(source: Source, extracted: Extracted, belief: float, is_compared: bool) -> ExtractorReport:
    extractor = extracted.extractor
    return ExtractorReport(
        key=extractor_key(source.key, extractor.place),
        source=source.key,
        site=source.site,
        xpath=extracted.xpath,
        label=extractor.place.label or extractor.place.kind,
        kept=belief > BELIEVED,
        reason=_extractor_reason(extractor, belief > BELIEVED, is_compared),
        belief=belief,
        coverage=round(extractor.coverage, 4),
        samples=tuple(dict.fromkeys(extracted.texts[: 4 * SAMPLES]))[:SAMPLES],
    )


def source_report(source: Source, pages: Sequence[IdentifiedPage], iteration: int | None) -> SourceReport:
    """`iteration` is the one that reached it."""
    if any(page.identifiers for page in pages):
        reason = ""
    elif not any(page.is_product for page in pages):
        reason = "its pages are listings or error pages"
    elif iteration is None:
        reason = "none of its pages has an identifier that another site or a seed has"
    else:
        reason = "no extractor was confirmed by another site"
    return SourceReport(source.key, source.site, source.category, len(pages), False, iteration, None, reason)


def _extractor_reason(extractor: Extractor, is_kept: bool, is_compared: bool) -> str:
    if extractor.flaw:
        return extractor.flaw
    if is_compared:
        return "confirmed by other sites" if is_kept else "other sites print its values on unrelated pages"
    return "its place or label holds identifiers on other sites" if is_kept else "no other site prints its values"
