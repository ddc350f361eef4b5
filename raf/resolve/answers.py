"""What a look-up says about one offer. The endpoint's description is made from these."""

from msgspec import Struct


class Reason(Struct, frozen=True):
    """What was found on one topic. Its weight is in log-odds, and positive where it speaks for a match."""

    topic: str
    finding: str
    offer_says: str
    partner_says: str
    weight: float


class NearProduct(Struct, frozen=True):
    """A product that the offer was compared with, and the one of its pages that is most like the offer."""

    product: str | None
    model: str | None
    master_id: str | None
    probability: float
    page: str
    site: str
    title: str
    obstacle: str | None = None


class Match(Struct, frozen=True):
    """The answer for one offer. With no match, product, master_id and probability are all null."""

    index: int
    page: str
    site: str
    variant: str | None = None
    product: str | None = None
    model: str | None = None
    master_id: str | None = None
    probability: float | None = None
    partner: NearProduct | None = None
    runners_up: tuple[NearProduct, ...] = ()
    reasons: tuple[Reason, ...] = ()
    problem: str | None = None
