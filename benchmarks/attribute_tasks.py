"""Guessing tasks in which most attributes have a look-alike on the page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.attribute_sites import invented_site
from benchmarks.attributes import DataSet, Truth, load_pages
from raf.page.model import Page
from raf.page.parse import field_name
from raf.tabular.read import read_table

PAGES_PER_SITE = 100
INVENTED_SITES = 24
FIRST_SITE = 100
"""The thresholds were chosen on sites with lower numbers."""
SCHEMA_ATTRIBUTES = 8
LABELLED_SITES = 3

CAMERA_ROWS = {
    "megapixels": r"Optical Sensor Resolution|Effective Camera Resolution|Camera Resolution \(Megapixel\)",
    "optical_zoom": r"Optical [Zz]oom( \(x\))?",
    "screen_size": r"Display Size|Screen Size",
    "weight": r"Weight( \(Approximate\))?",
    "width": r"Width",
    "colour": r"Color|Color Name",
    "image_formats": r"Image types|Image Formats?",
}
"""Model-labelled: the names under which the three camera shops print attributes that their labels lack."""


class Task(NamedTuple):
    data: DataSet
    products: dict[str, str]
    """The true product of each page that has one, by the page's name."""
    rounds: list[tuple[list[str], list[str]]]
    """The sites that are labelled, and those that are then guessed."""
    judged: set[tuple[str, str]] | None = None
    """Where the truth covers only some sites and attributes, those."""


def invented(topic: str) -> Task:
    sites, products = defaultdict(list), {}
    truth: dict[tuple[str, str], list[str]] = {}
    for number in range(FIRST_SITE, FIRST_SITE + INVENTED_SITES):
        for page, subject, values in invented_site(topic, number):
            sites[page.site].append(page)
            truth |= {(page.name, name): [value] for name, value in values.items()}
            products[page.name] = str(subject)
    names = list(sites)
    groups = (names[: INVENTED_SITES // 2], names[INVENTED_SITES // 2 :])
    rounds = [(group[:LABELLED_SITES], group[LABELLED_SITES:]) for group in groups]
    return Task(DataSet(f"invented {topic}", dict(sites), truth), products, rounds)


def camera_rows(folder: Path) -> Task:
    products = _products(folder)
    sites = _most_linked(load_pages(folder), products)
    truth: Truth = defaultdict(list)
    for page in (page for pages in sites.values() for page in pages):
        for text, value in zip(page.regions.texts, page.regions.texts[1:], strict=False):
            for name, pattern in CAMERA_ROWS.items():
                if re.fullmatch(f"({pattern}):?", text):
                    truth[page.name, name].append(value)
    rounds = [([other for other in sites if other != site], [site]) for site in sites]
    return Task(DataSet(f"{folder.name}, specifications", sites, dict(truth)), products, rounds)


def schema_fields(folder: Path) -> Task:
    """The attributes that most sites have in `schema.csv`. The sites that have most of them are labelled, in turn."""
    rows = read_table(folder / "schema.csv", ("site", "name", "attribute"))
    shown = sorted({(row["site"], row["attribute"]) for row in rows})
    wanted = dict(Counter(name for _, name in shown).most_common(SCHEMA_ATTRIBUTES))
    meanings = {(row["site"], row["name"]): row["attribute"] for row in rows if row["attribute"] in wanted}
    judged = [(site, name) for site, name in shown if name in wanted]
    ranked = [site for site, _ in Counter(site for site, _ in judged).most_common()]
    products = _products(folder)
    sites = _most_linked({site: pages for site, pages in load_pages(folder).items() if site in ranked}, products)
    truth: Truth = defaultdict(list)
    for page in (page for pages in sites.values() for page in pages):
        for path, text in zip(page.regions.paths, page.regions.texts, strict=True):
            if name := meanings.get((page.site, field_name(path))):
                truth[page.name, name].append(text)
    groups = (ranked[:LABELLED_SITES], ranked[LABELLED_SITES : 2 * LABELLED_SITES])
    rounds = [(group, [site for site in ranked if site not in group]) for group in groups]
    return Task(DataSet(folder.name, sites, dict(truth)), products, rounds, set(judged))


def _products(folder: Path) -> dict[str, str]:
    rows = read_table(folder / "truth.csv", ("page",), optional=("product", "model"))
    return {row["page"]: row.get("product") or row["model"] for row in rows}


def _most_linked(sites: dict[str, list[Page]], products: dict[str, str]) -> dict[str, list[Page]]:
    """Of each site, the pages whose products most sites have."""
    sold = {(products[page.name], site) for site, pages in sites.items() for page in pages if page.name in products}
    sellers = Counter(product for product, _ in sold)
    return {
        site: sorted(pages, key=lambda page: -sellers[products.get(page.name, "")])[:PAGES_PER_SITE]
        for site, pages in sites.items()
    }


def all_tasks(folder: Path) -> Iterator[Task]:
    yield invented("books")
    yield invented("firms")
    yield camera_rows(folder / "camera-pages")
    yield schema_fields(folder / "monitor-records")
    yield schema_fields(folder / "camera-records")
