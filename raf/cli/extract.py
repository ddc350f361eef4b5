"""`raf extract`: apply a model from `raf train` to a crawl."""

import argparse

from raf.cli.options import Commands, add_workers_option
from raf.text import printable

SHOWN_SITES = 20


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "extract",
        help="extract the attributes that a model from `raf train` knows",
        description="Learn a wrapper for each site and attribute, and apply it to all the site's pages. "
        "Where the evidence is weak, RAF abstains and says why.",
    )
    parser.add_argument("crawl", metavar="CRAWL", help="a crawl, or an output folder of `raf link`")
    parser.add_argument("--model", metavar="FILE", required=True, help="a model from `raf train`")
    parser.add_argument("--out", metavar="DIR", required=True, help="where attributes.csv and wrappers.csv go")
    add_workers_option(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from raf.pipeline.extract import extract

    extraction = extract(options.crawl, options.model, options.out, options.workers)
    for site in extraction.sites[:SHOWN_SITES]:
        print(printable(site.site))
        width = max(map(len, site.choices))
        for attribute, choice in site.choices.items():
            pages = f"{site.found.get(attribute, 0):,} of {site.pages:,} pages"
            print(printable(f"  {attribute:{width}}  {pages:>22}  {choice.note}"))
    if more := extraction.sites[SHOWN_SITES:]:
        abstained = sum(not choice.wrapper for site in more for choice in site.choices.values())
        print(f"... and {len(more):,} more sites, with {abstained:,} abstentions: wrappers.csv lists them")
    for reason, count in extraction.skipped.items():
        print(f"Skipped {count:,}: {reason}")
    print(printable(f"Wrote attributes.csv and wrappers.csv to {extraction.out}"))
