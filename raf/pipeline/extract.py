"""`raf extract`: a model file and a crawl, to attributes.csv and wrappers.csv."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

from raf.errors import RafError
from raf.pipeline.folder import out_folder
from raf.pipeline.folder_note import NOTE_FILE
from raf.pipeline.job import Job
from raf.pipeline.stored_pages import is_linked, stored_pages
from raf.pipeline.workers import available_cores
from raf.tabular.write import write_csv
from raf.wrappers.choice import SAMPLE_SIZE, WrapperChoice, choose_wrappers
from raf.wrappers.export import WrapperRow, rule_rows
from raf.wrappers.linked_check import Choices, SiteValues, check_by_links, products_to_compare, read_linked_pages
from raf.wrappers.rules import apply_wrapper
from raf.wrappers.sampling import sample_order
from raf.wrappers.trained import Trained, load_trained

VALUES_FILE, WRAPPERS_FILE = "attributes.csv", "wrappers.csv"

Value = tuple[str, str, str, str]
"""A page's name, an attribute, its value and the site."""


class SiteExtraction(NamedTuple):
    site: str
    pages: int
    choices: dict[str, WrapperChoice]
    found: dict[str, int]
    """For each attribute, the pages that gave a value."""


class Extraction(NamedTuple):
    out: Path
    sites: list[SiteExtraction]
    skipped: dict[str, int]
    """The crawl's entries that gave no page, by reason."""


def extract(crawl: str | Path, model: str | Path, out: str | Path | None, workers: int | None = None) -> Extraction:
    """Apply a model from `train` to every site. In an output folder of `raf link`, the links check the guesses."""
    folder, trained = out_folder(out), load_trained(Path(model).expanduser())
    _check_folder(folder)
    sites: list[SiteExtraction] = []
    with stored_pages(crawl, folder, workers or available_cores()) as job:
        names = list(job.pages.sites())
        choices = dict(zip(names, job.map(partial(_choose, trained), names), strict=True))
        if is_linked(crawl):
            choices = _checked(job, choices)

        def values() -> Iterator[Value]:
            for site, rows in job.map(_extract_site, choices.items()):
                sites.append(site)
                yield from rows

        write_csv(folder / VALUES_FILE, ("page", "attribute", "value", "site"), values())
        write_csv(folder / WRAPPERS_FILE, WrapperRow._fields, (row for site in sites for row in _wrapper_rows(site)))
        return Extraction(folder, sites, job.reading().skipped)


def _check_folder(folder: Path) -> None:
    """Only an earlier extraction is replaced. Its wrappers tell it from a label file, which has the same columns."""
    if (folder / NOTE_FILE).exists():
        raise RafError(f"{folder} holds the attributes.csv of `raf link`. Give another folder as --out")
    if folder.is_file():
        raise RafError(f"Cannot use {folder} as the output folder: it is a file")
    wrappers = folder / WRAPPERS_FILE
    if wrappers.is_file() and wrappers.read_bytes().startswith(",".join(WrapperRow._fields).encode()):
        return
    if taken := [name for name in (VALUES_FILE, WRAPPERS_FILE) if (folder / name).exists()]:
        raise RafError(f"The result would replace {', '.join(taken)} in {folder}: choose another --out, or make room")


def _choose(trained: Trained, job: Job, site: str) -> Choices:
    keys = [key for chunk in job.pages.chunks(site) for key in chunk.keys]
    sample = job.pages.find(site, nsmallest(SAMPLE_SIZE, keys, key=sample_order))
    return choose_wrappers(trained, site, sorted(sample, key=lambda page: sample_order(page.key)))


def _checked(job: Job, choices: dict[str, Choices]) -> dict[str, Choices]:
    """Compares the sites on a sample of the products that the job has linked."""
    page_keys: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for link in job.result().links():
        if link.product and link.confidence is not None:
            page_keys[link.product].setdefault(link.ref.site, link.ref.key)
    keys_by_site: dict[str, dict[str, str]] = {site: {} for site in choices}
    for product in sorted(products_to_compare(page_keys)):
        for site, key in page_keys[product].items():
            keys_by_site[site][key] = product
    values = job.map(_read_linked, [(site, choices[site], keys_by_site[site]) for site in choices])
    return check_by_links(choices, dict(zip(choices, values, strict=True)))


def _read_linked(job: Job, task: tuple[str, Choices, dict[str, str]]) -> SiteValues:
    site, choices, products_by_key = task
    return read_linked_pages(
        choices, {products_by_key[page.key]: page for page in job.pages.find(site, products_by_key)}
    )


def _extract_site(job: Job, task: tuple[str, Choices]) -> tuple[SiteExtraction, list[Value]]:
    site, choices = task
    chunks = job.pages.chunks(site)
    values = [
        (page.name, attribute, value, site)
        for chunk in chunks
        for page in job.pages.read(chunk)
        for attribute, choice in choices.items()
        if (value := apply_wrapper(choice.wrapper, page.regions))
    ]
    pages = sum(len(chunk.keys) for chunk in chunks)
    return SiteExtraction(site, pages, choices, Counter(value[1] for value in values)), sorted(values)


def _wrapper_rows(site: SiteExtraction) -> Iterator[WrapperRow]:
    for attribute, (wrapper, note, _) in site.choices.items():
        yield from rule_rows(site.site, attribute, wrapper, note)
        if not wrapper:
            yield WrapperRow(site.site, attribute, "", note=note)
