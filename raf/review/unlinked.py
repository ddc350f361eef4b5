"""Why a page is linked to no other site."""

from enum import StrEnum

from raf.resolve.evidence import NEAR_MISS
from raf.resolve.result import Candidate, PageLink


class Unlinked(StrEnum):
    """The first that holds is the reason."""

    NO_PRODUCT = "no product found"
    NEAR_MISS = "a near miss"
    NO_IDENTIFIER = "no identifier"
    NOWHERE_ELSE = "no other shop has the product"


def why_unlinked(link: PageLink) -> Unlinked:
    if not link.product:
        return Unlinked.NO_PRODUCT
    if (nearest := nearest_miss(link)) and nearest.probability >= NEAR_MISS:
        return Unlinked.NEAR_MISS
    has_identifier = any(identifier.scope == "global" for identifier in link.identifiers)
    return Unlinked.NOWHERE_ELSE if has_identifier else Unlinked.NO_IDENTIFIER


def nearest_miss(link: PageLink) -> Candidate | None:
    """Of those that no reviewer has set apart."""
    decided = {evidence.other for evidence in link.evidence if evidence.kind == "decision"}
    return next((one for one in link.candidates if not one.is_linked and one.ref not in decided), None)
