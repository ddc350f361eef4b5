"""The attributes that RAF 0.1.0 stored, read as offers. A store has them until two newer jobs have run."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

import msgspec
from msgspec import Struct

from raf.offers.model import Offer
from raf.offers.titles.brands import spelt_brand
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


def read(job: Job, sites: Iterable[str]) -> Iterator[Offer] | None:
    """The offers of the product pages of these sites. None unless 0.1.0 ran the job."""
    if (data := job.kept.get(f"{_PREFIX}jobs/{job.id}")) is None:
        return None
    index = msgspec.msgpack.decode(data, type=_Index)
    brands = {brand.upper() for brand in index.brands}
    wanted = filter(set(index.sites).__contains__, sites)
    return (_offer(page, brands) for site in wanted for page in _site_pages(job, site))


def drop(job: Job) -> None:
    job.kept.delete(job.kept.names(_PREFIX))


def _site_pages(job: Job, site: str) -> list[_Attributes]:
    data = job.kept.get(f"{_PREFIX}jobs/{job.id}/{fingerprint(site).hex()}") or b""
    blobs = job.kept.get_many(msgspec.msgpack.decode(data, type=_Site).values).values()
    pages = [page for blob in blobs for page in msgspec.msgpack.decode(blob, type=list[_Attributes])]
    return sorted(pages, key=lambda page: page.ref)


def _offer(page: _Attributes, brands: set[str]) -> Offer:
    return Offer(
        page.ref,
        page.name,
        title=page.title,
        brand=page.brand or spelt_brand(page.title, brands),
        specifications=page.specifications,
        price=as_price(Decimal(page.price)) if page.price else None,
        currency=page.currency,
    )
