"""The attributes stage: each product page's title, brand, price and specifications, with no labels.

Values are kept chunk by chunk, under a name that says what they were made from, so a later job reads only new chunks.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from raf.errors import RafError
from raf.offers.attributes import PageAttributes
from raf.offers.brands import brand_in_title, known_brands, stated_brands
from raf.offers.drift import Learnt
from raf.offers.records import record_attributes
from raf.offers.wrappers import apply_wrappers
from raf.pipeline.attribute_wrappers import ProductPage, product_pages, source_wrappers
from raf.pipeline.job import Job
from raf.store.columns import fingerprint
from raf.store.pages import Chunk
from raf.wrappers.export import WrapperRow, product_rows

T = TypeVar("T")

_PREFIX = "attributes/"


class _Values(Struct, frozen=True):
    """What is known of a chunk's values without reading them."""

    chunk: str
    brands: dict[str, int]


class _Site(Struct, frozen=True):
    sources: dict[str, Learnt] = {}
    values: dict[str, _Values] = {}
    """By the name of their blob."""


class _Index(Struct, frozen=True):
    sites: list[str]
    brands: list[str]
    blobs: list[str]


class _Task(NamedTuple):
    site: str
    earlier_job: int | None


def extract_attributes(job: Job) -> None:
    earlier = job.result().previous()
    spans = job.result().site_positions
    largest_first = sorted(spans, key=lambda site: -len(spans[site]))
    brands: Counter[str] = Counter()
    blobs = [_index_name(job.id)]
    tasks = [_Task(site, earlier.job_id if earlier else None) for site in largest_first]
    extracted = job.map(_extract_site, tasks, sum(map(len, spans.values())))
    for site, values in zip(largest_first, extracted, strict=True):
        blobs += [_site_name(job.id, site), *values]
        for chunk in values.values():
            brands.update(chunk.brands)
    index = _Index(sorted(spans), sorted(known_brands(brands)), blobs)
    job.kept.put(_index_name(job.id), msgspec.msgpack.encode(index))
    # Until this job has finished, readers still use the values of the one before.
    before = _load(job, _index_name(earlier.job_id), _Index) if earlier else None
    job.kept.delete(set(job.kept.names(_PREFIX)).difference(blobs, before.blobs if before else ()))


def read_attributes(job: Job) -> Iterator[PageAttributes]:
    """Every product page, in order of site and key."""
    index = _index(job)
    brands = frozenset(index.brands)
    for site in index.sites:
        yield from _read_site(job, site, brands)


def wrapper_rows(job: Job) -> Iterator[WrapperRow]:
    for site in _index(job).sites:
        for source, learnt in sorted(_site(job, job.id, site).sources.items()):
            yield from product_rows(site, source, learnt.wrappers)


def _extract_site(job: Job, task: _Task) -> dict[str, _Values]:
    if done := _load(job, _site_name(job.id, task.site), _Site):
        return done.values
    earlier = _site(job, task.earlier_job, task.site)
    pages, chunks = product_pages(job, task.site), job.pages.chunks(task.site)
    read_before = {values.chunk for values in earlier.values.values()}
    sources = source_wrappers(job, pages, chunks, earlier.sources, [c for c in chunks if c.id not in read_before])
    digests = {source: fingerprint(repr(learnt.wrappers)) for source, learnt in sources.items()}
    values = {}
    for chunk in chunks:
        made_from = [(key, digests[page.source], page.title) for key in chunk.keys if (page := pages.get(key))]
        name = f"{_PREFIX}values/{chunk.id}/{fingerprint(repr(made_from)).hex()}"
        values[name] = earlier.values.get(name) or _extract_chunk(job, chunk, name, pages, sources)
    job.kept.put(_site_name(job.id, task.site), msgspec.msgpack.encode(_Site(sources, values)))
    return values


def _extract_chunk(
    job: Job, chunk: Chunk, name: str, pages: dict[str, ProductPage], sources: dict[str, Learnt]
) -> _Values:
    found = [
        record_attributes(page, pages[page.key].title)
        if page.is_record
        else apply_wrappers(sources[pages[page.key].source].wrappers, page, pages[page.key].title)
        for page in job.pages.read(chunk, pages)
    ]
    job.kept.put(name, msgspec.msgpack.encode(found))
    return _Values(chunk.id, stated_brands(found))


def _read_site(job: Job, site: str, brands: frozenset[str]) -> Iterator[PageAttributes]:
    """The site's values stay encoded until their turn, so that sorting a large site takes little memory."""
    encoded: list[msgspec.Raw] = []
    for name in _site(job, job.id, site).values:
        encoded += msgspec.msgpack.decode(job.kept.get(name) or _missing(job), type=list[msgspec.Raw])
    for raw in sorted(encoded, key=lambda raw: _read_ref(raw).ref):
        page = _read_page(raw)
        yield page if page.brand else replace(page, brand=brand_in_title(page.title, brands))


class _Ref(Struct, array_like=True, gc=False):
    """The first field of `PageAttributes`."""

    ref: tuple[str, str]


_read_ref = msgspec.msgpack.Decoder(_Ref).decode
_read_page = msgspec.msgpack.Decoder(PageAttributes).decode


def _index(job: Job) -> _Index:
    return msgspec.msgpack.decode(job.kept.get(_index_name(job.id)) or _missing(job), type=_Index)


def _site(job: Job, job_id: int | None, site: str) -> _Site:
    return (_load(job, _site_name(job_id, site), _Site) if job_id is not None else None) or _Site()


def _load(job: Job, name: str, kind: type[T]) -> T | None:
    data = job.kept.get(name)
    return None if data is None else msgspec.msgpack.decode(data, type=kind)


def _missing(job: Job) -> bytes:
    raise RafError(f"Job {job.id} has no attributes: it has not reached that stage, or newer jobs have replaced them")


def _index_name(job_id: int) -> str:
    return f"{_PREFIX}jobs/{job_id}"


def _site_name(job_id: int, site: str) -> str:
    return f"{_PREFIX}jobs/{job_id}/{fingerprint(site).hex()}"
