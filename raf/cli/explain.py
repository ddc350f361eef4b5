"""`raf explain`: why pages are linked or kept apart."""

import argparse
from functools import cache
from typing import TYPE_CHECKING

from raf.cli.options import Commands, add_store_options, open_collection
from raf.errors import RafError
from raf.text import printable

if TYPE_CHECKING:
    from raf.resolve.result import PageLink
    from raf.store.result import Result


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "explain",
        help="say why pages are linked or kept apart",
        description="Name a page as links.csv does. Where two sites use one name, write SITE:PAGE.",
    )
    parser.add_argument("page", metavar="PAGE")
    parser.add_argument("other", nargs="?", metavar="PAGE", help="a second page, to compare with the first")
    add_store_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.pipeline.compare import PageComparer
    from raf.pipeline.job import Job
    from raf.resolve.explanation import Explainer

    job = Job.last_finished(open_collection(options))
    result = job.result()
    explainer = Explainer(result.sources(), result.extractors(), cache(result.model), result.page)
    page = _find(result, options.page)
    if options.other:
        other = _find(result, options.other)
        lines = explainer.pair(page, other, PageComparer(job).compare(page, other))
    else:
        lines = explainer.page(page)
    for line in lines:
        print(printable(line))


def _find(result: "Result", name: str) -> "PageLink":
    from raf.crawl.urls import page_key, site_of
    from raf.page.model import PageRef

    site, _, rest = name.partition(":")
    found = result.named(name) or [link for link in result.named(rest) if link.ref.site == site]
    if not found and "://" in name and (link := result.page(PageRef(site_of(name), page_key(name)))):
        return link
    if not found:
        raise RafError(f"The result has no page {name}. Name it as the page column of links.csv does.")
    if len(found) > 1:
        choices = " or ".join(f"{link.ref.site}:{name}" for link in found[:3])
        raise RafError(f"{len(found)} sites have a page {name}. Write {choices}.")
    return found[0]
