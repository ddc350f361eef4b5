"""`raf train`: a label file and the pages that it names, to a model file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from raf.crawl.model import Capture
from raf.crawl.read import read_crawl
from raf.errors import RafError
from raf.page.model import Page, PageRef
from raf.page.parse import parse_capture
from raf.pipeline.stored_pages import linked_job
from raf.tabular.read import Row, read_table
from raf.wrappers.sampling import sample_order
from raf.wrappers.teaching import Label, teach
from raf.wrappers.trained import save_trained

UNLABELLED_PAGES = 30
"""Of each labelled site. They show which text is the template's, and which rules hold beyond the labelled pages."""


class Training(NamedTuple):
    pages: dict[str, int]
    """The number of labelled pages of each site."""
    attributes: list[str]
    problems: list[str]
    """One line for each label that could not be used, with its place in the file."""


def train(crawl: str | Path, labels: str | Path, model: str | Path) -> Training:
    """Learn the labelled attributes, and write the model file. `crawl` may be an output folder of `raf link`."""
    rows = read_table(labels, ("page", "attribute", "value"), optional=("site",))
    if not rows:
        raise RafError(f"{labels} has no labels under its header")
    target = Path(model).expanduser()
    if target.is_dir() or target.resolve() == Path(labels).expanduser().resolve():
        raise RafError(f"The model cannot be written to {model}: name a new file")
    named, others = _pages(crawl, {_spelling(row["page"]) for row in rows})
    usable, problems = _labels(rows, named)
    if not usable:
        raise RafError(f"No label can be used. {problems[0]}")
    pages = {page.ref: page for found in named.values() for page in found}
    teaching = teach(usable, pages, others)
    save_trained(teaching.trained, target)
    problems += [f"{label.where}: {label.value!r} is not on {pages[label.page].name}" for label in teaching.not_found]
    problems += [f"{label.where}: no rule for its site gives {label.value!r}" for label in teaching.not_learnt]
    sites = [ref.site for ref in {label.page for label in usable}]
    return Training({site: sites.count(site) for site in sorted(set(sites))}, teaching.trained.attributes, problems)


def _spelling(name: str) -> str:
    """A page's name, however its letters are cased and its folders separated."""
    return normalize("NFKC", name).replace("\\", "/").removeprefix("./").casefold()


def _attribute_key(name: str) -> str:
    """`Fuel economy` and `fuel_economy` are one attribute, which takes its commonest spelling."""
    return "_".join(normalize("NFKC", name).casefold().rstrip(".:").split())


def _labels(rows: list[Row], named: dict[str, list[Page]]) -> tuple[list[Label], list[str]]:
    labels, problems = [], []
    spellings = Counter(sorted(normalize("NFC", row["attribute"]) for row in rows)).most_common()
    attributes = {_attribute_key(spelling): spelling for spelling, _ in reversed(spellings)}
    for row in rows:
        pages = named.get(_spelling(row["page"]), [])
        pages = [page for page in pages if page.name == row["page"]] or pages
        pages = [page for page in pages if page.site == row.get("site")] or pages
        if not row["attribute"]:
            problems.append(f"{row.where}: the attribute is empty")
        elif not pages:
            problems.append(f"{row.where}: the crawl has no page {row['page']!r}; name pages as links.csv does")
        elif len(pages) > 1:
            problems.append(f"{row.where}: several sites have a page {row['page']!r}; add a column `site`")
        else:
            attribute = attributes[_attribute_key(row["attribute"])]
            labels.append(Label(pages[0].ref, attribute, normalize("NFC", row["value"]), row.where))
    return labels, problems


def _pages(crawl: str | Path, names: set[str]) -> tuple[dict[str, list[Page]], dict[str, list[Page]]]:
    """The pages with these names, and for their sites a sample of the others. No further page is parsed."""
    if job := linked_job(crawl):
        keys = defaultdict(set)
        for link in job.result().links():
            if _spelling(link.name) in names:
                keys[link.ref.site].add(link.ref.key)
        labelled = [page for site in keys for page in job.pages.find(site, keys[site])]
        unlabelled = {s: {key for chunk in job.pages.chunks(s) for key in chunk.keys} - keys[s] for s in keys}
        others = {s: job.pages.find(s, sorted(unlabelled[s], key=sample_order)[:UNLABELLED_PAGES]) for s in keys}
    else:
        labelled = _parsed(_newest(c for c in _captures(crawl) if _spelling(c.name) in names).values())
        others = _sample_others(crawl, {page.ref for page in labelled})
    named = defaultdict(list)
    for page in labelled:
        named[_spelling(page.name)].append(page)
    return named, others


def _sample_others(crawl: str | Path, labelled: set[PageRef]) -> dict[str, list[Page]]:
    kept: dict[str, list[Capture]] = {ref.site: [] for ref in labelled}
    for capture in _captures(crawl) if kept else ():
        if capture.site in kept and (capture.site, capture.key) not in labelled:
            candidates = _newest([*kept[capture.site], capture]).values()
            kept[capture.site] = sorted(candidates, key=lambda c: sample_order(c.key))[:UNLABELLED_PAGES]
    return {site: _parsed(captures) for site, captures in kept.items()}


def _captures(crawl: str | Path) -> Iterator[Capture]:
    return (entry for entry in read_crawl(crawl) if isinstance(entry, Capture))


def _newest(captures: Iterable[Capture]) -> dict[tuple[str, str], Capture]:
    newest: dict[tuple[str, str], Capture] = {}
    for capture in captures:
        old = newest.get((capture.site, capture.key))
        if not (old and old.captured and capture.captured and old.captured > capture.captured):
            newest[capture.site, capture.key] = capture
    return newest


def _parsed(captures: Iterable[Capture]) -> list[Page]:
    """In order of key."""
    pages = map(parse_capture, sorted(captures, key=lambda capture: capture.key))
    return [page for page in pages if isinstance(page, Page)]
