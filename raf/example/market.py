"""Ready-made sets of shops: the example crawl, and a chain that takes the loop several iterations."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

from raf.example.categories import CATEGORIES
from raf.example.days import known_changes, listed
from raf.example.goods.families import Good, make_family
from raf.example.goods.vocabulary import KINDS
from raf.example.master import write_master
from raf.example.pages import shop_pages
from raf.example.products import PRODUCTS_PER_MODEL, Product, accessory_for, make_products
from raf.example.shops import Shop, make_shop
from raf.example.write import DEFAULT_DATE, Form, page_name, write_crawl, write_once, write_truth
from raf.tabular.write import write_csv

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
_GENERAL_STORES: tuple[tuple[float, dict[str, Any]], ...] = (
    (0.7, {"prints": {"gtin", "sku"}, "markup": "json-ld", "language": "en"}),
    (0.7, {"prints": {"sku"}, "markup": "", "language": "en"}),
    (0.6, {"prints": {"sku"}, "markup": "", "language": "en"}),
    (0.4, {"prints": {"gtin", "sku"}, "markup": "", "language": "de"}),
)
_KINDS = ("drinks", "pet-food", "shoes", "phones", "books")
_FAMILIES_PER_KIND = 4
_EXCLUSIVE_MODELS = 10
"""They are in the master catalogue alone."""
_SECOND_DATE = "2026-01-16"
CRAWL_DATES = {"crawl": DEFAULT_DATE, "day2": _SECOND_DATE}
"""By the name of each day's folder."""
_OUTPUTS = ("crawl", "truth.csv", "day2", "day2-truth.csv", "day2-changes.csv", "master.csv", "master-truth.csv")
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


def general_stores(seed: int = 0) -> list[tuple[Shop, list[Good]]]:
    """Four shops that sell packs, sizes and accessories. Most of their offers have no identifier."""
    goods = [
        good for key in _KINDS for rank in range(_FAMILIES_PER_KIND) for good in make_family(KINDS[key], rank, seed)
    ]
    stocked = []
    for number, (share, habits) in enumerate(_GENERAL_STORES, len(_SHOPS)):
        random = Random(f"{seed}/stock/{number}")
        stocked.append((make_shop(number, seed, **habits), [good for good in goods if random.random() < share]))
    return stocked


def write_example(folder: str | os.PathLike[str], seed: int = 0) -> Path:
    """Writes two days' crawls in several formats, a master catalogue, and their truth. Gives the first crawl's path."""
    return write_once(Path(folder), {"seed": seed}, _OUTPUTS, partial(_write_example, Path(folder), seed))


def _write_example(folder: Path, seed: int) -> None:
    stocked: list[tuple[Shop, Sequence[Product | Good]]] = [*example_shops(seed), *general_stores(seed)]
    truth, later_truth, changes = [], [], []
    for shop, stock in stocked:
        form, later = _FORMS[shop.number % len(_FORMS)], replace(shop, day=1)
        truth += write_crawl(folder / "crawl", shop_pages(shop, listed(shop, stock)), form)
        later_truth += write_crawl(folder / "day2", shop_pages(later, listed(later, stock)), form, _SECOND_DATE)
        changes += [(page_name(page, form), shop.site, *rest) for page, *rest in known_changes(shop, later, stock)]
    sold = {product.key: product for shop, stock in stocked for product in listed(shop, stock)}
    exclusives = make_products(_EXCLUSIVE_MODELS, first=MODELS_PER_CATEGORY * len(CATEGORIES), seed=seed)
    write_master(folder, sold.values(), exclusives, seed)
    write_csv(folder / "day2-changes.csv", ("page", "site", "change", "old", "new"), changes)
    write_truth(folder / "day2-truth.csv", dict.fromkeys(truth + later_truth))
    write_truth(folder / "truth.csv", truth)
