"""What takes the explorer a while to work out from a result. A result never changes, so it is kept between requests."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property, lru_cache

from sqlalchemy import URL

from raf.pipeline.browse import overview
from raf.pipeline.compare import PageComparer
from raf.pipeline.job import Job
from raf.pipeline.review_queue import review_queue
from raf.review.queue import Question
from raf.review.unlinked import Unlinked, why_unlinked
from raf.store.result import Result

RESULTS_KEPT = 4


class WorkedOut:
    def __init__(self, job: Job) -> None:
        self._result = job.result()
        self._unlinked: dict[str, dict[Unlinked, list[int]]] = {}
        self.comparer = PageComparer(job)

    @cached_property
    def queue(self) -> list[Question]:
        return review_queue(self._result)

    def unlinked(self, site: str) -> dict[Unlinked, list[int]]:
        """The positions of the site's pages whose product is on no other site, by the reason."""
        if site not in self._unlinked:
            found, sites = defaultdict(list), overview(self._result).sites_by_position()
            for position, link in zip(self._result.site_positions[site], self._result.links(site), strict=True):
                if sites[position] == 1:
                    found[why_unlinked(link)].append(position)
            self._unlinked[site] = {reason: found[reason] for reason in Unlinked}
        return self._unlinked[site]


def worked_out(result: Result) -> WorkedOut:
    url = result.database.url
    return _kept(url, result.job_id, Job.open(url, result.job_id).status().created)


@lru_cache(RESULTS_KEPT)
def _kept(url: URL, job_id: int, _created: datetime) -> WorkedOut:
    """The time tells a job from one of the same number in a store that was deleted and made again."""
    return WorkedOut(Job.open(url, job_id))
