"""The cost of resolution for many sources: `python -m benchmarks.resolution`.

It makes up what the loop would have found: a million identifiers on 1.9 million pages, as in the paper's crawl.
Sources and products are skewed and fall into ten categories. Some part numbers stand for two unrelated products.
All of `raf.resolve.linkage.resolve` is timed, from the extractors' values to each page's product, model and evidence.
"""

import argparse
import json
import sys
import time
from functools import cache
from sys import intern

import numpy as np
from scipy.sparse import csr_array

from benchmarks.measure import Targets, Usage, measure
from raf.arrays import Indexes, incidence, numbered
from raf.discover.chance import Chance
from raf.discover.extractors import Extractor, SharedCodes
from raf.discover.filtering import keep_all
from raf.discover.identify import identify_pages
from raf.discover.loop import Discovery
from raf.discover.survey import SurveyedSource
from raf.offers.titles.lexicon import learn_lexicon
from raf.offers.titles.reading import TitleReading
from raf.page.places import Place
from raf.page.sources import SourcePage
from raf.pipeline.workers import no_garbage_collection
from raf.resolve.linkage import resolve
from raf.values.gtin import check_digit

CATEGORIES = 10
PAGES_A_PRODUCT = 1.9
COLLISIONS = 100
"""One product in so many has the part number of a product in another category."""

SIBLINGS = 5
"""One product in so many has another's title but for one word. Two in five then have a near title, as in real sets."""

VOCABULARY = 200_000

_LETTERS = str.maketrans("0123456789", "ABCDEFGHIJ")


def make_stock(sources: int, products: int) -> csr_array:
    """Sources by products."""
    generator = np.random.default_rng(0)
    repeats = (products * generator.random(round((PAGES_A_PRODUCT - 1) * products)) ** 2.5).astype(np.int64)
    columns = np.concatenate([np.arange(products), repeats])
    ranks = (sources // CATEGORIES * generator.random(len(columns)) ** 2).astype(np.int64)
    rows = np.concatenate([ranks * CATEGORIES + columns % CATEGORIES, np.arange(sources)])
    return incidence(rows, np.concatenate([columns, np.arange(sources)]), (sources, products))


def identifier(product: int) -> str:
    """Even categories print GTINs, and odd ones part numbers."""
    if product % 2 == 0:
        digits = f"040{product:010}"
        return intern(digits + check_digit(digits))
    return intern(f"PART{product - 2 * (product % COLLISIONS == 3)}X")


def make_titles(products: int) -> Indexes:
    """For each product the numbers of nine words: brand, category, and seven that are as unevenly used as real ones."""
    generator, numbers = np.random.default_rng(1), np.arange(products)
    described = (VOCABULARY ** generator.random((products, 7))).astype(np.int64)
    titles = np.column_stack([generator.integers(2000, size=products), numbers % CATEGORIES, described])
    siblings = numbers[numbers // CATEGORIES % SIBLINGS == 1]
    titles[siblings, :-1] = titles[siblings - CATEGORIES, :-1]
    return titles


@cache
def word(kind: str, number: int) -> str:
    return f"{kind}{number}".translate(_LETTERS)


def title_words(numbers: list[int], source: int) -> tuple[str, ...]:
    """With a word that the shop adds."""
    brand, category, *described = numbers
    words = word("BRAND", brand), word("KIND", category), *(word("WORD", number) for number in described)
    return *dict.fromkeys(words), word("SHOP", source % 50)


def make_discovery(stock: csr_array) -> Discovery:
    sources, extractors, all_titles = [], [], make_titles(stock.shape[1])
    for number in range(stock.shape[0]):
        first, last = stock.indptr[number : number + 2].tolist()
        products, site = stock.indices[first:last].tolist(), f"shop{number:05}"
        titles = [title_words(title, number) for title in all_titles[products].tolist()]
        named = zip(map(str, products), map(" ".join, titles), strict=True)
        pages = [SourcePage(key, key, "", title, "", 0, "", "") for key, title in named]
        readings = [TitleReading(title, title[0], "", (), ()) for title in titles]
        sources.append(
            SurveyedSource(f"{site}/1", site, "", True, pages, [], readings=readings, first_page=first, is_head=False)
        )
        values = list(map(identifier, products))
        found = list(range(first, last)), values, values
        extractors.append(Extractor(number, Place("field", "/id"), "/id", 1.0, "", True, True, Chance.RARE, *found, []))
    reached = dict.fromkeys(range(len(sources)), 1)
    return Discovery(
        sources, extractors, keep_all(extractors), reached, [], learn_lexicon([], []), SharedCodes({}, {}, 0)
    )


def pairs(*labels: Indexes) -> int:
    """The pairs of pages that agree in all these labels."""
    _, sizes = np.unique(np.ravel_multi_index(labels, [own.max() + 1 for own in labels]), return_counts=True)
    return int((sizes * (sizes - 1) // 2).sum())


@no_garbage_collection()
def run_case(sources: int, products: int) -> None:
    discovery = make_discovery(make_stock(sources, products))
    started = time.perf_counter()
    links = resolve(discovery, identify_pages(discovery)).pages
    seconds = time.perf_counter() - started
    true, found = np.array([int(link.name) for link in links]), numbered(link.product for link in links)
    right = pairs(true, found)
    print(json.dumps([seconds, len(links), right / pairs(found), right / pairs(true)]), flush=True)


def describe(usage: Usage) -> tuple[float, str]:
    seconds, pages, precision, recall = json.loads(usage.output)
    cost = f"{seconds:.0f} s, {usage.peak_mb:,.0f} MB"
    return seconds, f"{cost}, {pages:,} pages, precision {precision:.3f}, recall {recall:.3f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--identifiers", type=int, default=1_000_000)
    parser.add_argument("--sources", type=int, help="run this one case, and print its raw figures")
    options = parser.parse_args()
    if options.sources:
        run_case(options.sources, options.identifiers)
        return 0
    command = sys.executable, "-m", __spec__.name, "--identifiers", options.identifiers, "--sources"
    targets = Targets()
    seconds, basis = describe(measure(*command, 7_145))
    targets.at_most("7,145 sources, seconds", seconds, 60, basis)
    many = measure(*command, 50_000)
    targets.at_most("50,000 sources, MB with the input", many.peak_mb, 4000, describe(many)[1])
    return 0 if targets.all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
