"""Matching as one pure function: from some identified pages and their offers to scored pairs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from raf.arrays import numbering
from raf.discover.identified import IdentifiedPage
from raf.match.adaptation import KnownPairs
from raf.match.matcher import Matcher, ScoredPairs, Scoring, score_candidates
from raf.match.model import MatchModel
from raf.match.passes import conflict_in_words
from raf.match.search import search
from raf.match.sets import hashes_of
from raf.offers.model import Offer
from raf.page.model import PageRef
from raf.resolve.communities import Communities
from raf.resolve.identified_offers import IdentifiedOffer, identify_offers
from raf.resolve.result import Corrections
from raf.resolve.source_graph import SourceGraph


class MatchedOffer(Struct, frozen=True, array_like=True, gc=False):
    """What grouping needs to know of an offer. Offers are numbered as in the scored pairs."""

    page: int
    variant: str
    gtins: tuple[str, ...]
    """Its own, and those that other pages print beside them."""
    amounts: str
    """Equal for offers that name the same amounts."""
    group: str
    """See `variant_group`."""
    site_repeats: float
    """The share of its offers that its site lists twice."""

    @staticmethod
    def of(offer: IdentifiedOffer, page: IdentifiedPage, site_repeats: float) -> "MatchedOffer":
        said, gtins = offer.description, offer.description.believed.gtins + offer.description.believed.twin_gtins
        has_amounts = said.amounts or said.pack_count
        amounts = f"{sorted(said.amounts)} {said.net_quantity} {said.pack_count or 1}" if has_amounts else ""
        return MatchedOffer(offer.page, offer.variant, gtins, amounts, variant_group(page), site_repeats)


class Matched(Struct, frozen=True):
    pages: list[IdentifiedPage]
    offers: list[MatchedOffer]
    pairs: ScoredPairs
    conflicts: list[str]
    """In words, for each of the model's ceilings."""

    def numbers(self) -> dict[PageRef, int]:
        return main_offer_numbers(self.pages, self.offers)


class MatchParts(NamedTuple):
    """Switches that leave parts of the method out, to measure what they add."""

    use_communities: bool = True
    use_barcodes_to_adapt: bool = True


ALL_PARTS = MatchParts()


def match(
    pages: Sequence[IdentifiedPage],
    offers: Iterable[Offer],
    model: MatchModel,
    corrections: Corrections,
    parts: MatchParts = ALL_PARTS,
) -> tuple[Matched, Scoring, SourceGraph]:
    """The pages must have been completed with their aliases."""
    joined = {ref for pair in corrections.same for ref in pair}
    pages = [replace(page, is_product=True) if page.ref in joined else page for page in pages]
    identified = identify_offers(pages, offers, corrections.not_identifiers)
    found, keys = search([offer.description for offer in identified]), numbering()
    sources = np.array([keys[page.source] for page in pages], np.int64)[[offer.page for offer in identified]]
    communities = Communities(goods := found.shared_goods(sources, len(keys)))
    scopes = communities.markets()[sources] * parts.use_communities
    numbers = main_offer_numbers(pages, identified)
    known = KnownPairs(known_pairs(corrections.same, numbers), known_pairs(corrections.different, numbers))
    scoring = score_candidates(found, scopes, model, known, use_barcodes=parts.use_barcodes_to_adapt)
    matched = matched_offers(pages, identified, scoring.matcher)
    conflicts = list(map(conflict_in_words, model.ceilings))
    return Matched(pages, matched, scoring.pairs, conflicts), scoring, SourceGraph.of(list(keys), goods, communities)


def matched_offers(
    pages: Sequence[IdentifiedPage], offers: Sequence[IdentifiedOffer], matcher: Matcher
) -> list[MatchedOffer]:
    repeats = matcher.lessons.repeats(hashes_of(offer.description.site for offer in offers)).tolist()
    return [MatchedOffer.of(offer, pages[offer.page], share) for offer, share in zip(offers, repeats, strict=True)]


def variant_group(page: IdentifiedPage) -> str:
    """The name of the page's `ProductGroup`, if it has one."""
    return f"{page.site} {page.page.variant_group}" if page.page.variant_group else ""


def main_offer_numbers(
    pages: Sequence[IdentifiedPage], offers: Sequence[MatchedOffer | IdentifiedOffer]
) -> dict[PageRef, int]:
    return {pages[offer.page].ref: number for number, offer in enumerate(offers) if not offer.variant}


def known_pairs(pairs: Iterable[tuple[PageRef, PageRef]], numbers: dict[PageRef, int]) -> list[tuple[int, int]]:
    """Decisions about pages that are gone wait for them to come back."""
    return [(numbers[one], numbers[other]) for one, other in pairs if one in numbers and other in numbers]
