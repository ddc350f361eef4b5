"""The offers stage: what each page offers, read with no labels and before any linking.

Offers are kept chunk by chunk, under a name that says what they were made from, so a later job reads only new chunks.
"""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from heapq import heapreplace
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
from raf.pipeline.history import forget_other_sites, record_history, sale_days
from raf.pipeline.job import Job
from raf.pipeline.learnt import load_lexicon
from raf.pipeline.offer_wrappers import source_wrappers
from raf.store.columns import fingerprint
from raf.store.pages import Chunk
from raf.wrappers.export import WrapperRow, product_rows

T = TypeVar("T")

BATCH_PAGES = 10_000
MOST_BATCHES = 32
"""A batch of sites is worth a task of its own from this many pages on. Airflow maps one task over each."""

_PREFIX = "offers/"


class _Site(Struct, frozen=True):
    sources: dict[str, Learnt] = {}
    offers: dict[str, str] = {}
    """For each blob of offers, by its name, the id of the chunk that it was read from."""
    version: int = 0


class _Index(Struct, frozen=True):
    sites: list[str]
    blobs: list[str]


def extract_offers(job: Job) -> None:
    """The whole stage, on the job's workers."""
    sizes = job.pages.sites()
    list(job.map(_follow_site, sorted(sizes, key=lambda site: -sizes[site]), sum(sizes.values())))
    finish_offers(job)


def offer_batches(job: Job) -> list[list[str]]:
    """The job's sites in batches of about equal size. There is always one."""
    sizes = job.pages.sites()
    count = max(1, min(MOST_BATCHES, len(sizes), sum(sizes.values()) // BATCH_PAGES))
    batches: list[list[str]] = [[] for _ in range(count)]
    loads = [(0, number) for number in range(count)]
    for site in sorted(sizes, key=lambda site: -sizes[site]):
        pages, smallest = loads[0]
        batches[smallest].append(site)
        heapreplace(loads, (pages + sizes[site], smallest))
    return batches


def extract_batch(job: Job, number: int) -> None:
    """One of the `offer_batches`. After the last comes `finish_offers`."""
    for site in offer_batches(job)[number]:
        _follow_site(job, site)


def finish_offers(job: Job) -> None:
    """Make the job's offers readable, and drop those that neither it nor the last finished job has."""
    sites = list(job.pages.sites())
    blobs = [_index_name(job.id)]
    for site in sites:
        offers = (_load(job, _site_name(job.id, site), _Site) or _missing(job)).offers
        blobs += [_site_name(job.id, site), *offers]
    job.kept.put(_index_name(job.id), msgspec.msgpack.encode(_Index(sites, blobs)))
    earlier = job.collection.last_result()
    before = _load(job, _index_name(earlier.job_id), _Index) if earlier else None
    job.kept.delete(set(job.kept.names(_PREFIX)).difference(blobs, before.blobs if before else ()))
    forget_other_sites(job, sites)
    if before:
        released_offers.drop(job)


def site_offers(job: Job, site: str) -> list[Offer]:
    """In order of key. Every page has a main offer, even one that shows no product, and its variants follow it."""
    return list(_read_site(job, site))


def read_offers(job: Job) -> Iterator[Offer]:
    """The `site_offers` of each site in turn. From the seed stage on, a title gives the brand that its page omits."""
    index, lexicon = _load(job, _index_name(job.id), _Index), load_lexicon(job)
    if index is None:
        yield from released_offers.read(job) or _missing(job)
        return
    for site in index.sites:
        for offer in _read_site(job, site):
            yield replace(offer, brand=lexicon.brand_in(offer.title)) if lexicon and not offer.brand else offer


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
    selling = {link.source for link in job.result().links() if link.product}
    for site in (_load(job, _index_name(job.id), _Index) or _missing(job)).sites:
        for source, learnt in sorted(_site(job, job.id, site).sources.items()):
            if source in selling:
                yield from product_rows(site, source, learnt.wrappers)


def _follow_site(job: Job, site: str) -> None:
    _extract_site(job, site)
    record_history(job, site, _read_site(job, site), partial(offer_reader, job, site))


def _extract_site(job: Job, site: str) -> None:
    if job.kept.get(_site_name(job.id, site)) is not None:
        return
    last = job.collection.last_result()
    earlier = _site(job, last.job_id, site) if last else _Site()
    if earlier.version != READER_VERSION:
        earlier = _Site()
    pages, chunks = memberships(job.pages.summaries(site)), job.pages.chunks(site)
    days, read_before = sale_days(job, site), set(earlier.offers.values())
    sources = source_wrappers(job, pages, chunks, earlier.sources, [c for c in chunks if c.id not in read_before])
    digests = {source: fingerprint(repr(learnt.wrappers)) for source, learnt in sources.items()}
    offers = {}
    for chunk in chunks:
        made_from = [(key, digests[pages[key].source], pages[key].title, days.get(key)) for key in chunk.keys]
        name = f"{_PREFIX}chunks/{chunk.id}/{fingerprint(repr((READER_VERSION, made_from))).hex()}"
        if name not in earlier.offers:
            job.kept.put(name, msgspec.msgpack.encode(_chunk_offers(job, chunk, pages, sources, days)))
        offers[name] = chunk.id
    job.kept.put(_site_name(job.id, site), msgspec.msgpack.encode(_Site(sources, offers, READER_VERSION)))


def _chunk_offers(
    job: Job, chunk: Chunk, pages: dict[str, Membership], sources: dict[str, Learnt], days: dict[str, date]
) -> list[Offer]:
    found: list[Offer] = []
    for page in job.pages.read(chunk):
        source, title = pages[page.key]
        found += page_offers(page, title, sources[source].wrappers, days.get(page.key))
    return found


def _read_site(job: Job, site: str) -> Iterator[Offer]:
    """The site's offers stay encoded until their turn, so that sorting a large site takes little memory."""
    encoded: list[msgspec.Raw] = []
    for name in (_load(job, _site_name(job.id, site), _Site) or _missing(job)).offers:
        encoded += msgspec.msgpack.decode(job.kept.get(name) or _missing(job), type=list[msgspec.Raw])
    return map(_decode_offer, sorted(encoded, key=lambda raw: _decode_ref(raw).ref))


class _Ref(Struct, gc=False):
    """One field of an `Offer`."""

    ref: tuple[str, str]


_decode_ref = msgspec.msgpack.Decoder(_Ref).decode
_decode_offer = msgspec.msgpack.Decoder(Offer).decode


def _site(job: Job, job_id: int, site: str) -> _Site:
    return _load(job, _site_name(job_id, site), _Site) or _Site()


def _load(job: Job, name: str, kind: type[T]) -> T | None:
    data = job.kept.get(name)
    return None if data is None else msgspec.msgpack.decode(data, type=kind)


def _missing(job: Job) -> NoReturn:
    raise RafError(f"Job {job.id} has no offers: it has not reached that stage, or newer jobs have replaced them")


def _index_name(job_id: int) -> str:
    return f"{_PREFIX}jobs/{job_id}"


def _site_name(job_id: int, site: str) -> str:
    return f"{_PREFIX}jobs/{job_id}/{fingerprint(site).hex()}"
