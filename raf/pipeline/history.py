"""The part of the offers stage that follows each offer over time.

The history is worked out anew in each job, from the captures that the job sees. So a backfill or a withdrawal needs no
repair of it. Only what each content offers is kept from job to job, since reading that is the costly part.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby

import msgspec
from msgspec import Struct

from raf.catalog.history.offers import ALWAYS, Observation, OfferHistory, Terms, offer_histories
from raf.offers.model import Offer
from raf.offers.reading import READER_VERSION
from raf.offers.sale_periods import price_holds_until
from raf.page.model import Page
from raf.pipeline.job import Job
from raf.pipeline.timelines import PageTimeline, read_timelines
from raf.store.chunks import read_contents
from raf.store.columns import decode, fingerprint
from raf.store.histories import save_histories

_PREFIX = "history/"

Reader = Callable[[Page, date], list[Offer]]


class _Observations(Struct, frozen=True):
    version: int
    by_content: dict[int, Observation]


def record_history(job: Job, site: str, current: Iterable[Offer], make_reader: Callable[[], Reader]) -> None:
    """`current` are the site's offers in this job. The reader is for older captures that no job has read yet."""
    pages = read_timelines(job, site)
    newest = {page.key: page.newest for page in pages}
    observations: dict[int, Observation] = {}
    for key, offers in groupby(current, key=lambda offer: offer.ref.key):
        if content := newest[key]:
            observations[content] = {ALWAYS: _terms(offers)}
    kept = _kept(job, site)
    older = {spell.content for page in pages for spell in (*page.spells, *(page.known_spells or ())) if spell.content}
    older -= observations.keys()
    observations.update({content: kept[content] for content in older & kept.keys()})
    if unread := sorted(older - kept.keys()):
        read = make_reader()
        for content, page in read_contents(job.database, unread):
            observations[content] = _observe(page, read)
    if observations != kept:
        job.kept.put(_blob_name(site), msgspec.msgpack.encode(_Observations(READER_VERSION, observations)))
    save_histories(job.record, site, _histories(pages, observations))


def sale_days(job: Job, site: str) -> dict[str, date]:
    """For each page whose price depends on the day, the day on which it was last seen."""
    return {
        page.key: datetime.fromtimestamp(max(seen) / 1000, UTC).date()
        for page in read_timelines(job, site)
        if page.newest is None and (seen := [spell.last for spell in page.spells if spell.content])
    }


def forget_other_sites(job: Job, sites: Iterable[str]) -> None:
    job.kept.delete(set(job.kept.names(_PREFIX)).difference(map(_blob_name, sites)))


def _observe(page: Page, read: Reader) -> Observation:
    day = datetime.fromtimestamp(ALWAYS, UTC).date()
    observation = {ALWAYS: _terms(read(page, day))}
    while (last_day := price_holds_until(page, day)) and last_day < date.max:
        day = last_day + timedelta(days=1)
        observation[int(datetime.combine(day, time(), UTC).timestamp()) * 1000] = _terms(read(page, day))
    return observation


def _terms(offers: Iterable[Offer]) -> dict[str, Terms]:
    return {offer.variant: Terms.of(offer) for offer in offers}


def _histories(pages: list[PageTimeline], observations: dict[int, Observation]) -> Iterator[OfferHistory]:
    for page in pages:
        known = page.spells if page.known_spells is None else page.known_spells
        yield from offer_histories(page.key, page.spells, known, observations)


def _kept(job: Job, site: str) -> dict[int, Observation]:
    kept = decode(data, _Observations) if (data := job.kept.get(_blob_name(site))) else None
    return kept.by_content if kept and kept.version == READER_VERSION else {}


def _blob_name(site: str) -> str:
    return f"{_PREFIX}observations/{fingerprint(site).hex()}"
