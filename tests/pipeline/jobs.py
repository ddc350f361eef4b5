"""A small generated crawl for whole jobs, and ways to run them and read their files."""

import subprocess
import sys

from raf.example import example_shops, shop_pages, write_crawl

COMPARED_FILES = ("links.csv", "identifiers.csv", "attributes.csv", "changes.csv")


def write_shops(folder, models=24):
    """A WARC file for each shop. Named as crawls of their own, they are a shard each."""
    for shop, products in example_shops(0, models)[:6]:
        write_crawl(folder, shop_pages(shop, products))
    return sorted(folder.iterdir())


def output(out):
    return {name: (out / name).read_text() for name in COMPARED_FILES}


def raf_command(*arguments):
    return [sys.executable, "-m", "raf", *map(str, arguments)]


def run_raf(*arguments, **options):
    return subprocess.run(raf_command(*arguments), capture_output=True, text=True, timeout=120, **options)
