"""The offers stage: what each page offers, read with no labels and before any linking.

Offers are kept chunk by chunk, under a name that says what they were made from, so a later job reads only new chunks.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from functools import partial
from itertools import chain, islice, tee
from typing import NoReturn, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from raf.errors import RafError
from raf.offers.drift import Learnt
from raf.offers.model import Offer
from raf.offers.reading import READER_VERSION, page_offers
from raf.offers.wrappers import ProductWrappers
from raf.page.model import Page
from raf.page.sources import Membership, memberships
from raf.page.summary import summarise
from raf.pipeline import released_offers
from raf.pipeline.history import forget_other_sites, record_histories, sale_days
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState
from raf.pipeline.offer_wrappers import source_wrappers
from raf.pipeline.timelines import PageTimeline, read_timelines
from raf.store.bulk import site_groups
from raf.store.columns import decode, fingerprint
from raf.store.pages import Chunk, StoredPages
from raf.wrappers.export import WrapperRow, product_rows

T = TypeVar("T")

_PREFIX = "offers/"


class _Site(Struct, frozen=True):
    sources: dict[str, Learnt] = {}
    offers: dict[str, str] = {}
    """For each blob of offers, by its name, the id of the chunk that it was read from."""
    version: int = 0

    def was_read_from(self, chunks: Iterable[Chunk]) -> bool:
        return self.version == READER_VERSION and set(self.offers.values()) == {chunk.id for chunk in chunks}


class _Index(Struct, frozen=True):
    sites: list[str]
    blobs: list[str]


def follow_sites(job: Job, sizes: Mapping[str, int]) -> None:
    """Read these sites' offers and work out their histories. After the last sites comes `finish_offers`."""
    for sites in site_groups(sizes):
        timelines = read_timelines(job, sites)
        if undone := [site for site, saved in zip(sites, _saved_sites(job, job.id, sites), strict=True) if not saved]:
            _extract_sites(job, undone, timelines)
        record_histories(job, timelines, _read_sites(job, sites), partial(offer_reader, job))


def finish_offers(job: Job) -> None:
    """Make the job's offers readable, and drop those that neither it nor the last finished job has."""
    sites = list(job.pages.sites())
    blobs = [_index_name(job.id)]
    for site, saved in zip(sites, _saved_sites(job, job.id, sites), strict=True):
        blobs += [_site_name(job.id, site), *(saved or _missing(job)).offers]
    job.kept.put(_index_name(job.id), msgspec.msgpack.encode(_Index(sites, blobs)))
    earlier = job.collection.last_result()
    before = _load(job, _index_name(earlier.job_id), _Index) if earlier else None
    job.kept.delete(set(job.kept.names(_PREFIX)).difference(blobs, before.blobs if before else ()))
    forget_other_sites(job, sites)
    if before:
        released_offers.drop(job)


def site_offers(job: Job, site: str) -> list[Offer]:
    """In order of key. Every page has a main offer, even one that shows no product, and its variants follow it."""
    return list(offers_of_sites(job, [site]))


def offers_of_sites(job: Job, sites: Iterable[str]) -> Iterator[Offer]:
    """The `site_offers` of each in turn."""
    return chain.from_iterable(_read_sites(job, sites))


def chunk_offers(job: Job, site: str, chunks: Iterable[Chunk]) -> Iterator[Offer]:
    """Those of some of a site's chunks."""
    ids = {chunk.id for chunk in chunks}
    names = [name for name, chunk_id in _site(job, job.id, site).offers.items() if chunk_id in ids]
    return (offer for data in job.kept.get_each(names) for offer in decode(data or _missing(job), list[Offer]))


def offer_source(job: Job) -> Callable[[Iterable[str]], Iterator[Offer]]:
    """Gives the `site_offers` of each site in turn. From the seed stage on, a title may give the brand."""
    index, lexicon = _load(job, _index_name(job.id), _Index), LearntState(job).lexicon()

    def read(sites: Iterable[str]) -> Iterator[Offer]:
        if index is None:
            yield from released_offers.read(job, sites) or _missing(job)
            return
        for offer in offers_of_sites(job, sites):
            yield replace(offer, brand=lexicon.brand_in(offer.title)) if lexicon and not offer.brand else offer

    return read


def offer_reader(job: Job, site: str) -> Callable[[Page, date], list[Offer]]:
    """Reads any stored capture of the site, such as an older one of a page, with the job's wrappers, as of a day."""
    pages, sources = memberships(job.pages.summaries(site)), _site(job, job.id, site).sources

    def read(page: Page, day: date) -> list[Offer]:
        source, title = pages.get(page.key) or ("", summarise(page).title)
        return page_offers(page, title, sources[source].wrappers if source in sources else ProductWrappers(), day)

    return read


def site_wrappers(job: Job, site: str) -> list[ProductWrappers]:
    """The different ones of its sources, those of its largest template first."""
    found = [learnt.wrappers for _, learnt in sorted(_site(job, job.id, site).sources.items())]
    return [wrappers for at, wrappers in enumerate(found) if wrappers not in found[:at]]


def wrapper_rows(job: Job) -> Iterator[WrapperRow]:
    """Of the sources that have a product page."""
    selling = {link.source for link in job.result().brief_links() if link.product}
    sites = (_load(job, _index_name(job.id), _Index) or _missing(job)).sites
    for site, saved in zip(sites, _saved_sites(job, job.id, sites), strict=True):
        for source, learnt in sorted((saved or _Site()).sources.items()):
            if source in selling:
                yield from product_rows(site, source, learnt.wrappers)


def _extract_sites(job: Job, sites: list[str], timelines: Mapping[str, list[PageTimeline]]) -> None:
    last = job.collection.last_result()
    earlier = dict(zip(sites, _saved_sites(job, last.job_id, sites), strict=True)) if last else {}
    chunks, days = job.pages.chunks_of(sites), {site: sale_days(timelines[site]) for site in sites}
    same = {site: own for site, own in earlier.items() if own and not days[site] and own.was_read_from(chunks[site])}
    blobs = {_site_name(job.id, site): msgspec.msgpack.encode(own) for site, own in same.items()}
    others = [site for site in sites if site not in same]
    # A site that is alone in its group may be of any size.
    stored = job.pages.preloaded(chunk for site in others for chunk in chunks[site]) if len(sites) > 1 else job.pages
    for site, summaries in job.pages.summaries_of(others).items():
        found, new = _extract_site(stored, memberships(summaries), chunks[site], days[site], earlier.get(site))
        blobs |= {**new, _site_name(job.id, site): msgspec.msgpack.encode(found)}
    job.kept.put_many(blobs)


def _extract_site(
    stored: StoredPages, pages: dict[str, Membership], chunks: list[Chunk], days: dict[str, date], earlier: _Site | None
) -> tuple[_Site, dict[str, bytes]]:
    """With those of its blobs of offers that the earlier job does not have."""
    if earlier is None or earlier.version != READER_VERSION:
        earlier = _Site()
    read_before = set(earlier.offers.values())
    sources = source_wrappers(stored, pages, chunks, earlier.sources, [c for c in chunks if c.id not in read_before])
    digests = {source: fingerprint(repr(learnt.wrappers)) for source, learnt in sources.items()}
    offers, new = {}, {}
    for chunk in chunks:
        made_from = [(key, digests[pages[key].source], pages[key].title, days.get(key)) for key in chunk.keys]
        name = f"{_PREFIX}chunks/{chunk.id}/{fingerprint(repr((READER_VERSION, made_from))).hex()}"
        if name not in earlier.offers:
            new[name] = msgspec.msgpack.encode(_read_pages(stored.read(chunk), pages, sources, days))
        offers[name] = chunk.id
    return _Site(sources, offers, READER_VERSION), new


def _read_pages(
    parsed: Iterable[Page], pages: dict[str, Membership], sources: dict[str, Learnt], days: dict[str, date]
) -> list[Offer]:
    found: list[Offer] = []
    for page in parsed:
        source, title = pages[page.key]
        found += page_offers(page, title, sources[source].wrappers, days.get(page.key))
    return found


def _read_sites(job: Job, sites: Iterable[str]) -> Iterator[Iterator[Offer]]:
    """A site's offers stay encoded until their turn, so that sorting a large site takes little memory."""
    names, ahead = tee((saved or _missing(job)).offers for saved in _saved_sites(job, job.id, sites))
    blobs = job.kept.get_each(chain.from_iterable(ahead))
    for of_site in names:
        encoded: list[msgspec.Raw] = []
        for data in islice(blobs, len(of_site)):
            encoded += decode(data or _missing(job), list[msgspec.Raw])
        yield map(_decode_offer, sorted(encoded, key=lambda raw: _decode_ref(raw).ref))


class _Ref(Struct, gc=False):
    """One field of an `Offer`."""

    ref: tuple[str, str]


_decode_ref = msgspec.msgpack.Decoder(_Ref).decode
_decode_offer = msgspec.msgpack.Decoder(Offer).decode


def _site(job: Job, job_id: int, site: str) -> _Site:
    return _load(job, _site_name(job_id, site), _Site) or _Site()


def _saved_sites(job: Job, job_id: int, sites: Iterable[str]) -> Iterator[_Site | None]:
    blobs = job.kept.get_each(_site_name(job_id, site) for site in sites)
    return (None if data is None else decode(data, _Site) for data in blobs)


def _load(job: Job, name: str, kind: type[T]) -> T | None:
    data = job.kept.get(name)
    return None if data is None else msgspec.msgpack.decode(data, type=kind)


def _missing(job: Job) -> NoReturn:
    raise RafError(f"Job {job.id} has no offers: it has not reached that stage, or newer jobs have replaced them")


def _index_name(job_id: int) -> str:
    return f"{_PREFIX}jobs/{job_id}"


def _site_name(job_id: int, site: str) -> str:
    return f"{_PREFIX}jobs/{job_id}/{fingerprint(site).hex()}"
