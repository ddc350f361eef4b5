"""What samples of two files' offers say about whether one shop made both.

A shop divides its goods among its feeds, or repeats them under its own numbers and in its own words. Rival shops offer
the same goods, each under numbers of its own.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from raf.crawl.model import Capture
from raf.values.goods import Goods, same_goods
from raf.values.tokens import has_digit

SAMPLE_FEEDS = 8
SAMPLE_RECORDS = 2_000
RIVAL_SHARE = 0.1
"""Of the smaller feed. One shop's feeds may have a few goods with equal titles."""
RIVAL_SHARE_OF_TOPS = 0.02
"""The tops of two large feeds share few goods, however many the feeds do."""
FEWEST_RIVALS = 2
"""A shop may be crawled into one file for each offer, and list an offer twice."""
SHORTEST_OWN_ID = 4
"""Any two shops may count their rows from 1."""
FEWEST_ROWS_ALIKE = 20
"""But they hardly have the same titles in so many of the same rows."""


class SampledOffer(NamedTuple):
    key: str
    goods: Goods
    """Only what other shops would say too."""
    own_number: str
    wording: str
    """Its title, or else a digest of its values."""
    is_record: bool
    has_id: bool

    @classmethod
    def of(cls, key: str, goods: Goods, is_record: bool = True) -> "SampledOffer":
        has_id = is_record and key.zfill(len(goods.gtin)) != goods.gtin and key != goods.digest
        own_number = goods.sku or (key if has_id and len(key) >= SHORTEST_OWN_ID else "")
        wording = goods.title or goods.details
        return cls(key, Goods(goods.gtin, title=goods.title), own_number, wording, is_record, has_id)


Sample = Sequence[SampledOffer]


def sample_of_records(captures: Iterable[Capture]) -> Sample:
    return [SampledOffer.of(capture.key, capture.goods) for capture in captures if capture.goods]


def has_rivals(samples: Sequence[Sample]) -> bool:
    """Whether any two of the feeds that lie side by side are those of different shops."""
    return any(_are_rivals(one, other) for one, other in combinations(samples, 2))


def repeats_and_clashes(later: Sample, earlier: Sample) -> tuple[int, int]:
    """Of two files with one name: how many offers go on as a shop's own would, and how many do not.

    An offer clashes if its id stood for other goods or other words, or if its goods stood under another id.
    """
    worded = {(offer.key if offer.is_record else "", offer.wording) for offer in earlier}
    keys, by_clue = {offer.key for offer in earlier}, _by_clue(earlier)
    repeats = clashes = 0
    for offer in later:
        same = _with_same_goods(offer, by_clue)
        # A crawler may number its HTML files anew each time, so their titles alone count.
        if (offer.key if offer.is_record else "", offer.wording) in worded or _has_own_number(offer, same):
            repeats += 1
        elif same or offer.key in keys:
            clashes += 1
    return repeats, clashes


def shares_numbering(later: Sample, earlier: Sample) -> bool:
    """Whether the files number their goods alike, as only one shop would. Titles may be the maker's."""
    by_clue = _by_clue(earlier)
    if any(_has_own_number(offer, _with_same_goods(offer, by_clue)) for offer in later):
        return True
    rows, earlier_rows = ({(o.key, o.wording) for o in sample if o.has_id} for sample in (later, earlier))
    return len(rows & earlier_rows) >= FEWEST_ROWS_ALIKE


def _are_rivals(one: Sample, other: Sample) -> bool:
    by_clue = _by_clue(other)
    rival = repeated = 0
    for offer in one:
        if same := _with_same_goods(offer, by_clue):
            is_repeated = _has_own_number(offer, same)
            rival, repeated = rival + (not is_repeated), repeated + is_repeated
    share = RIVAL_SHARE_OF_TOPS if max(len(one), len(other)) >= SAMPLE_RECORDS else RIVAL_SHARE
    return rival > repeated and rival >= max(FEWEST_RIVALS, share * min(len(one), len(other)))


def _has_own_number(offer: SampledOffer, others: Sample) -> bool:
    return bool(offer.own_number) and any(other.own_number == offer.own_number for other in others)


def _by_clue(sample: Sample) -> dict[str, SampledOffer]:
    return {clue: offer for offer in sample for clue in _clues(offer.goods)}


def _with_same_goods(offer: SampledOffer, by_clue: dict[str, SampledOffer]) -> list[SampledOffer]:
    alike = (by_clue[clue] for clue in _clues(offer.goods) if clue in by_clue)
    return [found for found in alike if same_goods(offer.goods, found.goods)]


def _clues(goods: Goods) -> Iterator[str]:
    return filter(None, (goods.gtin, goods.title, *filter(has_digit, goods.title.split())))
