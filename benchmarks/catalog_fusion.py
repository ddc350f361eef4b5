"""Fusion against a majority vote, on generated shops with known values, errors and copiers."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.measure import measure_raf
from raf.example import (
    Product,
    Shop,
    make_products,
    make_shop,
    product_page,
    specifications,
    stated_values,
    write_crawl,
)
from raf.example.categories import Value
from raf.tabular.read import read_table

INDEPENDENT_ERROR_RATES = (0.05, 0.1, 0.15, 0.2)
FEED_ERROR_RATE = 0.25
COPIERS = 5
SHARE_STOCKED = 0.7

Offers = dict[str, tuple[Shop, Product]]
"""By the name of the page."""


class Errors(NamedTuple):
    facts: int
    fused: int
    """A fact that the catalogue lacks, or splits into one right and one wrong, counts as an error."""
    majority: float
    """Of a vote that is given the true links, names and units. A tie counts by its chance of a wrong pick."""


def fusion_errors(folder: Path, models: int, seed: int = 0) -> Errors:
    """From HTML, through `raf link` and `raf catalog`. The shops differ in language, names and units."""
    offers = _write_shops(folder / "crawl", models, seed)
    measure_raf("link", folder / "crawl", "--out", folder / "out", "--workers", 1)
    measure_raf("catalog", "--out", folder / "out")
    votes: defaultdict[tuple[str, str], Counter[Value]] = defaultdict(Counter)
    truth = {}
    for shop, product in offers.values():
        for key, value in stated_values(shop, product).items():
            votes[product.key, key][value] += 1
            truth[product.key, key] = product.values[key]
    fused = defaultdict(set)
    for fact, value in _fused_values(folder / "out", offers):
        fused[fact].add(value)
    return Errors(
        facts=len(truth),
        fused=sum(fused[fact] != {value} for fact, value in truth.items()),
        majority=sum(_chance_of_error(votes[fact], value) for fact, value in truth.items()),
    )


def _write_shops(crawl: Path, models: int, seed: int) -> Offers:
    shops = [make_shop(n, seed, error_rate=rate) for n, rate in enumerate(INDEPENDENT_ERROR_RATES)]
    shops += [make_shop(len(shops) + n, seed, error_rate=FEED_ERROR_RATE, feed="wholesaler") for n in range(COPIERS)]
    random, products = Random(seed), make_products(models, seed=seed)
    offers: Offers = {}
    for shop in shops:
        stock = [product for product in products if random.random() < SHARE_STOCKED]
        pages = [product_page(shop, product) for product in stock]
        write_crawl(crawl, pages, "warc.gz")
        offers |= {page.url: (shop, product) for page, product in zip(pages, stock, strict=True)}
    return offers


def _fused_values(out: Path, offers: Offers) -> Iterator[tuple[tuple[str, str], Value]]:
    """Each fused value in the generator's own terms: what the pages that support it believe."""
    rows = read_table(out / "attribute_map.csv", ("site", "name", "facet"))
    facets = {(row["site"], row["name"]): row["facet"] for row in rows}
    for line in (out / "catalog.jsonl").read_bytes().splitlines():
        for fact in json.loads(line)["attributes"]:
            for shop, product in map(offers.__getitem__, fact["pages"]):
                stated = stated_values(shop, product)
                for key, name, _ in specifications(shop, product):
                    if key in stated and facets.get((shop.site, name)) == fact["facet"]:
                        yield (product.key, key), stated[key]


def _chance_of_error(votes: Counter[Value], true: Value) -> float:
    winners = [value for value in votes if votes[value] == max(votes.values())]
    return 1 - (true in winners) / len(winners)
