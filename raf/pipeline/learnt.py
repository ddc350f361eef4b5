"""What a job learnt about titles, identifiers and matches. It is kept for look-ups and for the next job."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import msgspec

from raf.discover.identify import IdentifierRules, KnownSite
from raf.discover.new_page import SavedKnowledge
from raf.errors import RafError
from raf.match.single_pairs import SeenOffer
from raf.offers.titles.lexicon import Lexicon
from raf.pipeline.codec import decode, encode
from raf.pipeline.job import Job
from raf.pipeline.state import MissingState, SavedState
from raf.work import batched

T = TypeVar("T")

_PREFIX = "learnt/"

OFFERS_A_BLOCK = 16
"""Enough to compress well, and few enough that one is quick to get at."""
BLOCKS_AT_ONCE = 256

_decode_offer = msgspec.msgpack.Decoder(SeenOffer).decode


class LearntState(SavedState):
    """Of one job, or with `partition` of one of its partitions."""

    def __init__(self, job: Job, job_id: int | None = None, partition: int | None = None) -> None:
        self._job, self.job_id = job, job_id or job.id
        super().__init__(job.kept, f"{_PREFIX}{self.job_id}/{'' if partition is None else f'{partition}/'}", job.out)

    def partition(self, number: int) -> "LearntState":
        return LearntState(self._job, self.job_id, number)

    def get(self, name: str, kind: type[T]) -> T:
        try:
            return super().get(name, kind)
        except (MissingState, msgspec.ValidationError):
            raise self._not_kept() from None

    def lexicon(self) -> Lexicon | None:
        """None before the job's seed stage, and for a job of a release that saved none."""
        return self.get("lexicon", Lexicon) if self.has("lexicon") else None

    def knowledge(self) -> SavedKnowledge:
        """All that `raf.discover.new_page` needs. Load it once for many pages."""
        rules, sites = self.get("rules", IdentifierRules), self.get("sites", dict[str, KnownSite])
        return SavedKnowledge(self.get("lexicon", Lexicon), rules, sites)

    def save_offers(self, offers: Iterable[SeenOffer]) -> None:
        """All of a partition's, in order."""
        for blocks in batched(enumerate(batched(offers, OFFERS_A_BLOCK)), BLOCKS_AT_ONCE):
            self.blobs.put_many({self._block(number): encode(block) for number, block in blocks})

    def renew_offers(self, earlier: "LearntState", count: int, renewed: Sequence[SeenOffer]) -> None:
        """Take over so many offers of a partition. The `renewed` ones, in order, replace some or follow them."""
        old = range(-(-count // OFFERS_A_BLOCK))
        blocks = earlier._blocks({offer.number // OFFERS_A_BLOCK for offer in renewed}.intersection(old))
        for offer in renewed:
            number, place = divmod(offer.number, OFFERS_A_BLOCK)
            blocks.setdefault(number, [])[place : place + 1] = [msgspec.Raw(encode(offer))]
        self.blobs.copy({earlier._block(number): self._block(number) for number in old if number not in blocks})
        self.blobs.put_many({self._block(number): encode(block) for number, block in blocks.items()})

    def offers(self, numbers: Sequence[int]) -> list[SeenOffer]:
        """By their numbers in a partition."""
        blocks = self._blocks({number // OFFERS_A_BLOCK for number in numbers})
        try:
            return [_decode_offer(blocks[number // OFFERS_A_BLOCK][number % OFFERS_A_BLOCK]) for number in numbers]
        except msgspec.ValidationError:
            raise self._not_kept() from None

    def _blocks(self, numbers: set[int]) -> dict[int, list[msgspec.Raw]]:
        if len(blobs := self.blobs.get_many(map(self._block, numbers))) < len(numbers):
            raise self._not_kept()
        return {number: decode(blobs[self._block(number)], list[msgspec.Raw]) for number in numbers}

    def _block(self, number: int) -> str:
        return f"{self.prefix}offers/{number}"

    def _not_kept(self) -> RafError:
        last = self._job.collection.last_result()
        if last and last.job_id != self.job_id:
            return RafError(f"Newer jobs have replaced what job {self.job_id} learnt: open the result again")
        return RafError(
            "An earlier release made this result, and kept no matcher that this one can use: "
            "run `raf link` again, with no crawl"
        )


def learnt_before(job: Job) -> LearntState:
    """By the job whose result this one follows."""
    return LearntState(job, job.collection.result().job_id)


def forget_older(job: Job) -> None:
    """Until this job has finished, readers still use what the last finished one saved. Anything older goes."""
    last = job.collection.last_result()
    wanted = (LearntState(job).prefix, LearntState(job, last.job_id if last else None).prefix)
    job.kept.delete(name for name in job.kept.names(_PREFIX) if not name.startswith(wanted))
