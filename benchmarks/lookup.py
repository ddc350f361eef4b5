"""How long a look-up takes in a running server.

    python -m benchmarks.lookup [--offers N] [--folder DIR]

It links generated shops but for a few, and posts those shops' offers to `raf serve`, one in each request. A folder
that is named is kept, and a second run with it only measures.
"""

import argparse
import http.client
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.measure import Targets, measure_raf
from raf.crawl.model import Capture
from raf.crawl.read import read_crawl
from raf.example import write_large_example
from raf.page.parse import parse_html
from raf.page.summary import summarise

MEDIAN_MS = 20
REQUESTS = 200
SHOPS_LEFT_OUT = 4

Offer = dict[str, str]


def prepare(folder: Path, offers: int, workers: int) -> list[Offer]:
    """Gives pages of the shops that were left out."""
    if not (left_out := folder / "left-out").exists():
        crawl = write_large_example(folder, offers, workers=workers)
        left_out.mkdir()
        shops = sorted(crawl.iterdir(), key=lambda file: file.stat().st_size)
        for file in shops[len(shops) // 2 :][:SHOPS_LEFT_OUT]:
            file.rename(left_out / file.name)
    if not (folder / "out" / "links.csv").exists():
        usage = measure_raf("link", folder / "crawl", "--out", folder / "out", "--workers", workers)
        print(f"Linking took {usage.wall:.0f} s, {usage.cpu:.0f} s of CPU and {usage.peak_mb:,.0f} MB")
        print(", ".join(f"{stage} {seconds:.0f} s" for stage, seconds in usage.stages().items()))
    pages = [{"url": page.url, "html": str(page.content)} for page in read_crawl(left_out) if isinstance(page, Capture)]
    return Random(0).sample(pages, min(REQUESTS, len(pages)))


def as_record(page: Offer) -> Offer:
    """Its title alone, which leaves the most to the search."""
    titles = summarise(parse_html("", "", "", page["url"], page["html"])).titles
    return {"url": page["url"], "title": titles[0].text if titles else ""}


@contextmanager
def serving(out: Path) -> Iterator[http.client.HTTPConnection]:
    command = [sys.executable, "-m", "raf", "serve", "--out", str(out), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (server.stdout and (address := re.search(r"http://([^/]+)", server.stdout.readline()))):
                raise SystemExit("The server did not start")
            with closing(http.client.HTTPConnection(address[1])) as connection:
                yield connection
        finally:
            server.terminate()


def ask(server: http.client.HTTPConnection, offers: list[Offer]) -> tuple[float, int]:
    """The milliseconds that the answer took, and the number of offers that have a match."""
    body, started = json.dumps({"offers": offers}).encode(), time.perf_counter()
    server.request("POST", "/api/match", body, {"Content-Type": "application/json"})
    answer = json.load(server.getresponse())
    return 1000 * (time.perf_counter() - started), sum(bool(match["product"]) for match in answer["matches"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--offers", type=int, default=500_000)
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    options, targets = parser.parse_args(), Targets()
    with TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        pages = prepare(folder, options.offers, options.workers)
        with serving(folder / "out") as server:
            print(f"The first request, which loads the matcher and the index, took {ask(server, pages[:1])[0]:,.0f} ms")
            for kind, offers in (("record", list(map(as_record, pages))), ("HTML page", pages)):
                times, matched = zip(*(ask(server, [offer]) for offer in offers), strict=True)
                rest = (
                    f"95% within {statistics.quantiles(times, n=20)[-1]:.0f} ms; {sum(matched)} of {len(times)} match"
                )
                targets.at_most(f"Median ms for one {kind}", statistics.median(times), MEDIAN_MS, rest)
            print(f"100 pages in one request took {ask(server, pages[:100])[0]:,.0f} ms")
    return 0 if targets.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
