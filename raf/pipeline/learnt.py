"""What a job learnt about titles, identifiers and matches, kept with its result to read and compare pages later."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec

from raf.discover.identify import IdentifierRules
from raf.discover.new_page import SavedKnowledge
from raf.errors import RafError
from raf.match.lookup_index import OfferIndex
from raf.match.matcher import Matcher, Scoring
from raf.match.single_pairs import SeenOffer, seen_offers
from raf.offers.titles.lexicon import Lexicon
from raf.pipeline.codec import decode, encode
from raf.pipeline.job import Job
from raf.resolve.lookup import OfferGroups
from raf.work import batched

T = TypeVar("T")

_LEXICONS, _RULES = "learnt/lexicon/", "learnt/identifiers/"
_MATCHERS, _OFFERS = "learnt/matcher/", "learnt/offers/"
_INDEXES, _GROUPS = "learnt/index/", "learnt/groups/"

OFFERS_A_BLOCK = 16
"""Enough to compress well, and few enough that one is quick to get at."""
BLOCKS_AT_ONCE = 256

_decode_offer = msgspec.msgpack.Decoder(SeenOffer).decode


def save_lexicon(job: Job, lexicon: Lexicon) -> None:
    _save(job, _LEXICONS, lexicon)


def save_rules(job: Job, rules: IdentifierRules) -> None:
    _save(job, _RULES, rules)


def load_lexicon(job: Job) -> Lexicon | None:
    """None before the job's seed stage, and for a job of a release that saved none."""
    return _load(job, _LEXICONS, Lexicon)


def load_knowledge(job: Job) -> SavedKnowledge:
    """All that `raf.discover.new_page.identify_page` needs. Load it once for many pages."""
    lexicon, rules = load_lexicon(job), _load(job, _RULES, IdentifierRules)
    if lexicon is None or rules is None:
        raise _not_kept(job)
    return SavedKnowledge(lexicon, rules)


def save_matcher(job: Job, scoring: Scoring) -> None:
    _save(job, _MATCHERS, scoring.matcher)
    _save(job, _INDEXES, OfferIndex.of(scoring.corpus.table))
    for blocks in batched(enumerate(batched(seen_offers(scoring), OFFERS_A_BLOCK)), BLOCKS_AT_ONCE):
        job.kept.put_many({f"{_OFFERS}{job.id}/{number}": encode(block) for number, block in blocks})
    _forget_older(job, _OFFERS)


def load_matcher(job: Job) -> Matcher | None:
    """None for a job of a release that saved none."""
    return _load(job, _MATCHERS, Matcher)


def save_groups(job: Job, groups: OfferGroups) -> None:
    _save(job, _GROUPS, groups)


def load_for_lookups(job: Job) -> tuple[Matcher, OfferIndex, OfferGroups]:
    matcher, index, groups = load_matcher(job), _load(job, _INDEXES, OfferIndex), _load(job, _GROUPS, OfferGroups)
    if matcher is None or index is None or groups is None:
        raise _not_kept(job)
    return matcher, index, groups


def load_seen_offers(job: Job, numbers: Sequence[int]) -> list[SeenOffer]:
    """By `PageLink.offer`."""
    places = [(f"{_OFFERS}{job.id}/{number // OFFERS_A_BLOCK}", number % OFFERS_A_BLOCK) for number in numbers]
    blobs = job.kept.get_many({name for name, _ in places})
    if any(name not in blobs for name, _ in places):
        raise _not_kept(job)
    blocks = {name: decode(data, list[msgspec.Raw]) for name, data in blobs.items()}
    return [_decode_offer(blocks[name][index]) for name, index in places]


def _not_kept(job: Job) -> RafError:
    last = job.collection.last_result()
    if last and last.job_id != job.id:
        return RafError(f"Newer jobs have replaced what job {job.id} learnt: open the result again")
    return RafError("An earlier release made this result, and kept no matcher: run `raf link` again, with no crawl")


def _save(job: Job, prefix: str, value: object) -> None:
    job.kept.put(f"{prefix}{job.id}", encode(value))
    _forget_older(job, prefix)


def _forget_older(job: Job, prefix: str) -> None:
    """Until this job has finished, readers still use what the last finished one saved. Anything older goes."""
    last = job.collection.last_result()
    wanted = {str(job.id), str(last.job_id if last else job.id)}
    job.kept.delete(name for name in job.kept.names(prefix) if name[len(prefix) :].partition("/")[0] not in wanted)


def _load(job: Job, prefix: str, kind: type[T]) -> T | None:
    data = job.kept.get(f"{prefix}{job.id}")
    return None if data is None else decode(data, kind)
