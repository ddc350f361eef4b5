"""`raf explain`: why pages are linked or kept apart."""

import argparse
from functools import cache

from raf.cli.options import Commands, add_store_options, open_collection
from raf.text import printable


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "explain",
        help="say why pages are linked or kept apart",
        description="Name a page as links.csv does, or as SITE:PAGE where two sites use one name, or a product by id.",
    )
    parser.add_argument("page", metavar="PAGE")
    parser.add_argument("other", nargs="?", metavar="PAGE", help="a second page, to compare with the first")
    add_store_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.pipeline.compare import PageComparer, closest_pair, pages_meant
    from raf.pipeline.job import Job
    from raf.resolve.explanation import Explainer

    job = Job.last_finished(open_collection(options))
    result = job.result()
    explainer = Explainer(result.sources(), result.extractors(), cache(result.model), result.page)
    pages = pages_meant(result, options.page)
    if options.other:
        page, other = closest_pair(pages, pages_meant(result, options.other))
        lines = explainer.pair(page, other, PageComparer(job).compare(page, other))
    else:
        lines = (line for page in pages for line in explainer.page(page))
    for line in lines:
        print(printable(line))
