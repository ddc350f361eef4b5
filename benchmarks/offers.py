"""Offers on real shop pages: price, SKU, availability and brand.

    python -m benchmarks.offers DATA_SETS_FOLDER [--errors]

`shop-pages` is scored against its truth, beside the answers of other tools. Then each set of real pages is read again
with its markup and meta tags removed, and scored against what those declared.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal, InvalidOperation
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

import raf
from benchmarks.attributes import Score
from raf.crawl.model import Capture
from raf.crawl.read import read_crawl
from raf.offers.declared import declared
from raf.offers.reading import page_offers
from raf.offers.wrappers import Sampled, learn_wrappers
from raf.page.labelled import declared_brand
from raf.page.model import Markup, Page
from raf.page.parse import parse_capture
from raf.page.summary import summarise
from raf.tabular.read import read_table
from raf.wrappers.text import squash

FIELDS = ("price", "sku", "availability", "brand")
MARKED_SETS = ("shop-pages", "fashion-pages", "modern-pages", "monitor-at-pages")

Answers = Mapping[str, Mapping[str, str]]
"""By page and field."""
Truth = Mapping[tuple[str, str], set[object]]
"""The right values, by page and field."""


def comparable(field: str, text: str) -> object:
    try:
        return round(Decimal(text), 2) if field == "price" else squash(text)
    except InvalidOperation:
        return text


def score(answers: Answers, truth: Truth, field: str, pages: Iterable[str]) -> Score:
    given = {page: comparable(field, text) for page in pages if (text := answers.get(page, {}).get(field))}
    right = sum(value in truth.get((page, field), ()) for page, value in given.items())
    return Score(right, len(given), sum(name == field for _, name in truth))


def read_answers(file: Path, fields: Iterable[str]) -> Answers:
    """A page's first row counts."""
    return {row["page"]: row for row in reversed(list(read_table(file, ("page", *fields))))}


def against_truth(folder: Path) -> Iterator[str]:
    truth: defaultdict[tuple[str, str], set[object]] = defaultdict(set)
    for row in read_table(folder / "offers.csv", ("page", "field", "value")):
        truth[row["page"], row["field"]].add(comparable(row["field"], row["value"]))
    with TemporaryDirectory() as out:
        raf.link([folder / "crawl"], out, workers=1)
        tools = {"RAF": read_answers(Path(out, "offers.csv"), FIELDS)}
    tools |= {file.stem: read_answers(file, FIELDS) for file in sorted(folder.glob("peers/*.csv"))}
    pages = {page for page, _ in truth}
    for tool, answers in tools.items():
        yield _row(f"`{folder.name}`: {tool}", [score(answers, truth, field, pages) for field in FIELDS])


def against_markup(folder: Path, show_errors: bool) -> str:
    """Each page is a source of its own, so no other page helps. A field counts where the page declared it."""
    truth, answers = {}, {}
    for capture in read_crawl(folder / "crawl"):
        if isinstance(capture, Capture) and isinstance(page := parse_capture(capture), Page):
            said = declared([value for value in page.markup.values if not value.embedded], page.metas)
            stated = (str(said.price.amount) if said.price else "", said.sku, said.availability, declared_brand(page))
            answers[page.name] = found = _from_print(page)
            for field, text in zip(FIELDS, stated, strict=True):
                if text:
                    truth[page.name, field] = {comparable(field, text)}
                    if show_errors and comparable(field, found[field]) != comparable(field, text):
                        print(f"{page.name} {field}: declared {text!r}, read {found[field]!r}")
    scores = [score(answers, truth, field, [page for page, name in truth if name == field]) for field in FIELDS]
    return _row(f"`{folder.name}` without its markup", scores)


def _from_print(page: Page) -> dict[str, str]:
    bare = replace(page, markup=Markup(), metas=())
    title = summarise(bare).title
    offer = page_offers(bare, title, learn_wrappers([Sampled(bare, title)]))[0]
    return dict(zip(FIELDS, (offer.price_text, offer.sku, offer.availability, offer.brand), strict=True))


def _row(title: str, scores: Iterable[Score]) -> str:
    return f"| {title} | {' | '.join(f'{s.precision:.2f} / {s.f1:.2f}' for s in scores)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="DATA_SETS_FOLDER")
    parser.add_argument("--errors", action="store_true", help="list where print and markup differ")
    options = parser.parse_args()
    if missing := [name for name in MARKED_SETS if not (options.folder / name).is_dir()]:
        parser.error(f"{options.folder} lacks {', '.join(missing)}")
    print("| Precision / F1 | Price | SKU | Availability | Brand |", "|---|---|---|---|---|", sep="\n")
    print(*against_truth(options.folder / "shop-pages"), sep="\n")
    for name in MARKED_SETS:
        print(against_markup(options.folder / name, options.errors))


if __name__ == "__main__":
    main()
