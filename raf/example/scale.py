"""Crawls of any size, with sources as uneven as those of a real one. One shop is in memory at a time."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from random import Random

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from raf.errors import RafError
from raf.example.categories import CATEGORIES
from raf.example.goods.families import Good, make_family
from raf.example.goods.vocabulary import KINDS
from raf.example.pages import ExamplePage, product_page, shop_pages
from raf.example.products import Product, accessory_for, model_number, model_products
from raf.example.shops import Shop, make_shop
from raf.example.write import Form, TruthRow, write_crawl, write_once, write_truth

PAGES_PER_SOURCE = 266
"""The paper's crawl has 1.9 million pages in 7,145 sources."""
LARGEST_SHARE = 19
"""One page in so many is of the largest source: 100,000 of 1.9 million."""
PAGES_PER_FAMILY = 12
SOURCES_PER_SHOP = 2
LATER_DATE = "2026-01-16"
_LEAST_SOURCES = 20
_LEAST_SOURCES_PER_DEPARTMENT = 4
_ACCESSORY_EVERY = 20
_SIBLING_SHARE = 0.7
_DEVICES = [category.key for category in CATEGORIES]
_DEPARTMENTS = [key for pair in zip_longest(_DEVICES, KINDS) for key in pair if key]


class Scale(Struct, frozen=True, omit_defaults=True):
    pages: int
    sources: int
    largest: int
    repeats: int
    padding: int
    seed: int
    as_feeds: bool = False
    later_share: float = 0


def write_large_example(
    folder: str | os.PathLike[str],
    pages: int,
    *,
    sources: int | None = None,
    largest: int | None = None,
    repeats: int = 0,
    padding: int = 0,
    seed: int = 0,
    as_feeds: bool = False,
    later_share: float = 0,
    workers: int | None = 1,
) -> Path:
    """Writes `folder/crawl`, with a WARC or a feed for each shop, and `folder/truth.csv`. Gives the crawl's path.

    `largest` is the number of pages of the largest source. `repeats` of them list one and the same product.
    The `later_share` of each shop's pages goes to a crawl of the next day, `folder/later`.
    With `workers=None` every core writes.
    """
    sources = sources or max(_LEAST_SOURCES, pages // PAGES_PER_SOURCE)
    largest = largest or max(pages // LARGEST_SHARE, -(-2 * pages // (sources + 1)), repeats)
    if not 0 <= repeats <= largest or not largest + sources - 1 <= pages <= largest * sources:
        raise RafError(f"{pages:,} pages do not fit {sources:,} sources of which the largest has {largest:,}.")
    scale = Scale(pages, sources, largest, repeats, padding, seed, as_feeds, later_share)
    truth = _write_shops(scale, workers, Path(folder, "crawl"))
    write = partial(write_truth, Path(folder, "truth.csv"), truth)
    return write_once(Path(folder), to_builtins(scale), ("crawl", "truth.csv"), write)


def source_sizes(pages: int, sources: int, largest: int) -> list[int]:
    """A power law from `largest` down, with the exponent that makes the sizes add up to `pages`."""

    def sizes(exponent: float) -> list[int]:
        return [max(1, int(largest / rank**exponent)) for rank in range(1, sources + 1)]

    low, high = 0.0, 64.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if sum(sizes(middle)) > pages else (low, middle)
    found = sizes(high)
    for step in range(pages - sum(found)):
        found[-1 - step % (sources - 1)] += 1
    return found


def _write_shops(scale: Scale, workers: int | None, crawl: Path) -> Iterator[TruthRow]:
    sizes = source_sizes(scale.pages, scale.sources, scale.largest)
    count = -(-scale.sources // SOURCES_PER_SHOP)
    shops = range(count), (sizes[number::count] for number in range(count))
    write = partial(_write_shop, scale, crawl)
    if workers == 1:
        yield from chain.from_iterable(map(write, *shops))
    else:
        with ProcessPoolExecutor(workers) as pool:
            yield from chain.from_iterable(pool.map(write, *shops))


def _write_shop(scale: Scale, crawl: Path, number: int, sizes: list[int]) -> list[TruthRow]:
    shop = make_shop(number, scale.seed, padding=scale.padding)
    if number % 2:
        shop = replace(shop, prints=frozenset({"sku"}))
    elif "gtin" not in shop.prints:  # Many goods have no part number to print.
        shop = replace(shop, prints=frozenset({"gtin", *shop.prints}))
    sources = (_source(scale, shop, place, size) for place, size in enumerate(sizes))
    pages, later, random = chain.from_iterable(sources), list[ExamplePage](), Random(number)
    form: Form = "records" if scale.as_feeds else "warc.gz"

    def first_day() -> Iterator[ExamplePage]:
        for page in pages:
            if random.random() < scale.later_share:
                later.append(page)
            else:
                yield page

    truth = write_crawl(crawl, first_day(), form)
    return truth + write_crawl(crawl.with_name("later"), later, form, LATER_DATE) if later else truth


def _source(scale: Scale, shop: Shop, place: int, size: int) -> Iterator[ExamplePage]:
    """Two neighbouring shops, of which only the first prints identifiers, have the same departments."""
    departments = _DEPARTMENTS[: max(SOURCES_PER_SHOP, scale.sources // _LEAST_SOURCES_PER_DEPARTMENT)]
    department = departments[(shop.number // 2 + place) % len(departments)]
    repeats = scale.repeats if shop.number == place == 0 else 0
    best_seller = _family(department, 0, scale.seed)[0]
    yield from (product_page(shop, best_seller, repeat) for repeat in range(1, repeats + 1))
    families = max(scale.pages // PAGES_PER_FAMILY // len(departments), size // 2)
    pages = shop_pages(shop, _stock(shop, department, families), clutter=not scale.as_feeds)
    yield from islice((page for page in pages if page.status == 200), size - repeats)


def _stock(shop: Shop, department: str, families: int) -> Iterator[Product | Good]:
    """Products without end. Families of low rank are the popular ones, which even small shops sell."""
    random = Random(f"{shop.seed}/stock/{shop.number}/{department}")
    sold: set[int] = set()
    while True:
        rank = int(max(families, len(sold) * 5 // 4 + 1) * random.random() ** 2)
        if rank not in sold:
            sold.add(rank)
            yield from (product for product in _family(department, rank, shop.seed) if random.random() < _SIBLING_SHARE)


def _family(department: str, rank: int, seed: int) -> Sequence[Product | Good]:
    if department in KINDS:
        return make_family(KINDS[department], rank, seed)
    colours = model_products(model_number(_DEVICES.index(department), rank), seed)
    return colours if rank % _ACCESSORY_EVERY else [*colours, accessory_for(colours[0])]
