"""Comparing any two pages of a finished job, as that job would have."""

from functools import cached_property

from raf.match.matcher import Matcher
from raf.match.single_pairs import ScoredPair, score_pair
from raf.pipeline.job import Job
from raf.pipeline.learnt import load_matcher, load_seen_offers
from raf.resolve.result import PageLink


class PageComparer:
    """Keep one for many pairs: it loads the job's matcher once."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def compare(self, one: PageLink, other: PageLink) -> ScoredPair | None:
        """None if a page shows no product, or if the job was of a release that had no matcher."""
        if one.offer is None or other.offer is None or self._matcher is None:
            return None
        return score_pair(self._matcher, *load_seen_offers(self._job, [one.offer, other.offer]))

    @cached_property
    def _matcher(self) -> Matcher | None:
        return load_matcher(self._job)
