"""The attributes that RAF 0.1.0 stored, read as offers. A store has them until two newer jobs have run."""

from collections.abc import Iterator
from decimal import Decimal

import msgspec
from msgspec import Struct

from raf.offers.model import Offer
from raf.page.model import PageRef
from raf.pipeline.job import Job
from raf.store.columns import fingerprint
from raf.values.money import as_price

_PREFIX = "attributes/"


class _Index(Struct):
    sites: list[str]
    brands: list[str]


class _Site(Struct):
    values: dict[str, msgspec.Raw]
    """By the name of a blob of `_Attributes`."""


class _Attributes(Struct, array_like=True):
    ref: PageRef
    name: str
    title: str
    brand: str
    price: str
    currency: str
    specifications: tuple[tuple[str, str], ...]


def read(job: Job) -> tuple[frozenset[str], Iterator[Offer]] | None:
    """The crawl's brands, and the offers of its product pages. None unless 0.1.0 ran the job."""
    if (data := job.kept.get(f"{_PREFIX}jobs/{job.id}")) is None:
        return None
    index = msgspec.msgpack.decode(data, type=_Index)
    return frozenset(index.brands), (offer for site in index.sites for offer in _site_offers(job, site))


def drop(job: Job) -> None:
    job.kept.delete(job.kept.names(_PREFIX))


def _site_offers(job: Job, site: str) -> list[Offer]:
    data = job.kept.get(f"{_PREFIX}jobs/{job.id}/{fingerprint(site).hex()}") or b""
    blobs = job.kept.get_many(msgspec.msgpack.decode(data, type=_Site).values).values()
    pages = [page for blob in blobs for page in msgspec.msgpack.decode(blob, type=list[_Attributes])]
    return [_offer(page) for page in sorted(pages, key=lambda page: page.ref)]


def _offer(page: _Attributes) -> Offer:
    return Offer(
        page.ref,
        page.name,
        title=page.title,
        brand=page.brand,
        specifications=page.specifications,
        price=as_price(Decimal(page.price)) if page.price else None,
        currency=page.currency,
    )
