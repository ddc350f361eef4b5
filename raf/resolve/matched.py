"""The match stage as one pure function: from the loop's pages and the offers to scored pairs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from raf.discover.identified import IdentifiedPage
from raf.discover.loop import Discovery
from raf.discover.report import ExtractorReport, SourceReport
from raf.discover.reporting import extractor_reports, source_reports
from raf.match.adaptation import KnownPairs
from raf.match.matcher import ScoredPairs, Scoring, score_candidates
from raf.match.model import MatchModel
from raf.match.passes import conflict_in_words
from raf.match.search import search
from raf.meter import Meter
from raf.offers.model import Offer
from raf.page.model import PageRef
from raf.resolve.communities import Communities
from raf.resolve.identified_offers import IdentifiedOffer, identify_offers
from raf.resolve.result import Corrections
from raf.work import ALONE, Work


class MatchedOffer(Struct, frozen=True, array_like=True, gc=False):
    """What grouping needs to know of an offer. Offers are numbered as in the scored pairs."""

    page: int
    variant: str
    gtins: tuple[str, ...]
    """Its own, and those that other pages print beside them."""
    amounts: str
    """Equal for offers that name the same amounts."""


class Matched(Struct, frozen=True):
    pages: list[IdentifiedPage]
    offers: list[MatchedOffer]
    pairs: ScoredPairs
    conflicts: list[str]
    """In words, for each of the model's ceilings."""
    sources: list[SourceReport]
    extractors: list[ExtractorReport]
    similarities: list[tuple[str, str, float]]

    def numbers(self) -> dict[PageRef, int]:
        return main_offer_numbers(self.pages, self.offers)


class MatchParts(NamedTuple):
    """Switches that leave parts out, to measure what they add."""

    use_communities: bool = True
    use_barcodes_to_adapt: bool = True


ALL_PARTS = MatchParts()


def match(
    discovery: Discovery,
    pages: list[IdentifiedPage],
    offers: Iterable[Offer],
    model: MatchModel,
    corrections: Corrections,
    parts: MatchParts = ALL_PARTS,
    work: Work = ALONE,
) -> tuple[Matched, Scoring]:
    joined = {ref for pair in corrections.same for ref in pair}
    pages = [replace(page, is_product=True) if page.ref in joined else page for page in pages]
    offers = _metered(offers, len(pages), work.meter)
    identified = list(identify_offers(pages, offers, corrections.not_identifiers, work.spread))
    matched = list(map(_matched, identified))
    found = search([offer.description for offer in identified], work)
    work.meter("counting the words", 0, 0)
    sources = np.array([pages[offer.page].source for offer in identified], np.int64)
    communities = Communities(found.shared_goods(sources, len(discovery.sources)))
    scopes = communities.markets()[sources] * parts.use_communities
    numbers = main_offer_numbers(pages, matched)
    known = KnownPairs(known_pairs(corrections.same, numbers), known_pairs(corrections.different, numbers))
    scoring = score_candidates(found, scopes, model, known, use_barcodes=parts.use_barcodes_to_adapt, work=work)
    keys = [source.key for source in discovery.sources]
    edges = zip(*(side.tolist() for side in communities.edges), strict=True)
    result = Matched(
        pages,
        matched,
        scoring.pairs,
        conflicts=list(map(conflict_in_words, model.ceilings)),
        sources=source_reports(discovery.sources, discovery.reached, pages, communities.of_source),
        extractors=extractor_reports(discovery),
        similarities=[(keys[one], keys[other], weight) for one, other, weight in edges],
    )
    return result, scoring


def main_offer_numbers(pages: Sequence[IdentifiedPage], offers: Sequence[MatchedOffer]) -> dict[PageRef, int]:
    return {pages[offer.page].ref: number for number, offer in enumerate(offers) if not offer.variant}


def known_pairs(pairs: Iterable[tuple[PageRef, PageRef]], numbers: dict[PageRef, int]) -> list[tuple[int, int]]:
    """Decisions about pages that are gone wait for them to come back."""
    return [(numbers[one], numbers[other]) for one, other in pairs if one in numbers and other in numbers]


def _metered(offers: Iterable[Offer], pages: int, meter: Meter) -> Iterator[Offer]:
    """Every page has one main offer."""
    done = 0
    meter("pages described", done, pages)
    for offer in offers:
        yield offer
        if not offer.variant:
            meter("pages described", done := done + 1, pages)


def _matched(offer: IdentifiedOffer) -> MatchedOffer:
    said = offer.description
    amounts = (
        f"{sorted(said.amounts)} {said.net_quantity} {said.pack_count or 1}" if said.amounts or said.pack_count else ""
    )
    return MatchedOffer(offer.page, offer.variant, said.believed.gtins + said.believed.twin_gtins, amounts)
