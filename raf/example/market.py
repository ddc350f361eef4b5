"""Ready-made sets of shops: the example crawl, and a chain that takes the loop several iterations."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from random import Random
from typing import Any

from raf.errors import RafError
from raf.example.categories import CATEGORIES
from raf.example.pages import shop_pages
from raf.example.products import PRODUCTS_PER_MODEL, Product, accessory_for, make_products
from raf.example.shops import Shop, make_shop
from raf.example.write import Form, TruthRow, write_crawl, write_truth

MODELS_PER_CATEGORY = 24
_ACCESSORY_EVERY = 6
_COPIED: dict[str, Any] = {"feed": "wholesaler", "error_rate": 0.2}

# The share of its categories' products that a shop sells, how many categories those are, and its habits.
_SHOPS: tuple[tuple[float, int, dict[str, Any]], ...] = (
    (0.8, 2, {"prints": {"gtin", "part", "sku"}, "markup": "json-ld", "language": "en", "layout": "table"}),
    (0.7, 5, {"prints": {"gtin", "part", "sku"}, "markup": "", "language": "de", "layout": "definitions"}),
    (0.7, 3, {"prints": {"part", "sku"}, "markup": "", "language": "en", "layout": "lines"}),
    (0.6, 3, {"prints": {"gtin", "sku"}, "markup": "microdata", "language": "fr", "layout": "cells"}),
    (0.6, 4, {"prints": {"title", "sku"}, "markup": "", "language": "en"}),
    (0.6, 3, {"prints": {"gtin", "part"}, "markup": "", "language": "en", **_COPIED}),
    (0.6, 3, {"prints": {"part", "sku"}, "markup": "", "language": "de", **_COPIED}),
    (0.6, 3, {"prints": {"gtin", "title"}, "markup": "", "language": "en", **_COPIED}),
    (0.5, 2, {"prints": {"gtin", "part", "sku"}, "markup": ""}),
    (0.4, 2, {"prints": {"sku"}, "markup": "", "language": "en"}),
    (0.15, 1, {"prints": {"gtin", "part", "sku"}, "markup": "", "language": "de"}),
    (0.1, 1, {"prints": {"part", "sku"}, "markup": "", "language": "en"}),
)
_FORMS: tuple[Form, ...] = ("folders", "warc.gz", "folders", "warc.gz", "jsonl", "records")

Stocked = tuple[Shop, list[Product]]


def example_shops(seed: int = 0, models: int = MODELS_PER_CATEGORY) -> list[Stocked]:
    """Twelve shops, large and small, each with what it sells. Three of them copy one faulty feed."""
    stocked = []
    for number, (share, breadth, habits) in enumerate(_SHOPS):
        random = Random(f"{seed}/stock/{number}")
        categories = [CATEGORIES[(number + step) % len(CATEGORIES)].key for step in range(breadth)]
        on_offer = [product for key in categories for product in make_products(models, category=key, seed=seed)]
        firsts = list({product.model: product for product in reversed(on_offer)}.values())
        on_offer += [
            accessory_for(product) for product in firsts if product.number // PRODUCTS_PER_MODEL % _ACCESSORY_EVERY == 0
        ]
        stock = [product for product in on_offer if random.random() < share]
        stocked.append((make_shop(number, seed, **habits), stock))
    return stocked


def chain_of_shops(length: int = 5, overlap: int = 20, seed: int = 0) -> list[Stocked]:
    """Each shop shares `overlap` products with the next, and none with any other. Only the first has markup."""
    return [
        (
            make_shop(number, seed, prints={"gtin", "part", "sku"}, markup="" if number else "json-ld"),
            make_products(2 * overlap, first=number * overlap, category=CATEGORIES[0].key, variants=False, seed=seed),
        )
        for number in range(length)
    ]


def write_example(folder: str | os.PathLike[str], seed: int = 0) -> Path:
    """Writes `folder/crawl`, in several formats, and `folder/truth.csv`. Gives the path of the crawl."""

    def write(crawl: Path) -> Iterable[TruthRow]:
        for shop, stock in example_shops(seed):
            yield from write_crawl(crawl, shop_pages(shop, stock), _FORMS[shop.number % len(_FORMS)])

    return write_once(Path(folder), {"seed": seed}, write)


def write_once(folder: Path, settings: Mapping[str, int], write: Callable[[Path], Iterable[TruthRow]]) -> Path:
    """Leaves a finished example with these settings as it is, and never writes over another crawl."""
    crawl, truth, note = folder / "crawl", folder / "truth.csv", folder / "example.json"
    stated = f"{json.dumps(settings)}\n"
    if (crawl.exists() or truth.exists()) and not (note.exists() and note.read_text() == stated):
        raise RafError(f"{folder} already holds another crawl or truth.csv. Choose a new folder for the example.")
    if not (crawl.exists() and truth.exists()):
        folder.mkdir(parents=True, exist_ok=True)
        note.write_text(stated)
        write_truth(truth, write(crawl))
    return crawl
