"""The part of the offers stage that follows each offer over time.

The history is worked out anew in each job, from the captures that the job sees. So a backfill or a withdrawal needs no
repair of it. Only what each content offers is kept from job to job, since reading that is the costly part.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import groupby

import msgspec
from msgspec import Struct

from raf.catalog.history.offers import ALWAYS, Observation, OfferHistory, Terms, offer_histories
from raf.offers.model import Offer
from raf.offers.reading import READER_VERSION
from raf.offers.sale_periods import price_holds_until
from raf.page.model import Page
from raf.pipeline.job import Job
from raf.pipeline.timelines import PageTimeline
from raf.store.chunks import read_contents
from raf.store.columns import decode, fingerprint
from raf.store.histories import save_histories

_PREFIX = "history/"

Reader = Callable[[Page, date], list[Offer]]


class _Observations(Struct, frozen=True):
    version: int
    by_content: dict[int, Observation]


def record_histories(
    job: Job,
    timelines: Mapping[str, list[PageTimeline]],
    offers: Iterable[Iterable[Offer]],
    make_reader: Callable[[str], Reader],
) -> None:
    """For a group of sites, with each one's `offers` in this job. A reader is for older captures not yet read."""
    changed, histories = {}, {}
    stored = job.kept.get_each(map(_blob_name, timelines))
    for (site, pages), current, data in zip(timelines.items(), offers, stored, strict=True):
        kept = _kept(data)
        observations = _observations(job, pages, current, kept, partial(make_reader, site))
        if observations != kept:
            changed[_blob_name(site)] = msgspec.msgpack.encode(_Observations(READER_VERSION, observations))
        histories[site] = _histories(pages, observations)
    job.kept.put_many(changed)
    save_histories(job.record, histories.items())


def _observations(
    job: Job,
    pages: list[PageTimeline],
    current: Iterable[Offer],
    kept: dict[int, Observation],
    make_reader: Callable[[], Reader],
) -> dict[int, Observation]:
    """What each content of one site offers, by its id."""
    newest = {page.key: page.newest for page in pages}
    observations: dict[int, Observation] = {}
    for key, offers in groupby(current, key=lambda offer: offer.ref.key):
        if content := newest[key]:
            observations[content] = {ALWAYS: _terms(offers)}
    older = {spell.content for page in pages for spell in (*page.spells, *(page.known_spells or ())) if spell.content}
    older -= observations.keys()
    observations.update({content: kept[content] for content in older & kept.keys()})
    if unread := sorted(older - kept.keys()):
        read = make_reader()
        for content, page in read_contents(job.database, unread):
            observations[content] = _observe(page, read)
    return observations


def sale_days(pages: Iterable[PageTimeline]) -> dict[str, date]:
    """For each page whose price depends on the day, the day on which it was last seen."""
    return {
        page.key: datetime.fromtimestamp(max(seen) / 1000, UTC).date()
        for page in pages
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


def _kept(data: bytes | None) -> dict[int, Observation]:
    kept = decode(data, _Observations) if data else None
    return kept.by_content if kept and kept.version == READER_VERSION else {}


def _blob_name(site: str) -> str:
    return f"{_PREFIX}observations/{fingerprint(site).hex()}"
