"""The catalogue and the explorer: `python -m benchmarks.catalog [DATA_SETS_FOLDER]`.

Alignment is scored on the data sets, if their folder is given. Fusion and the explorer's speed need no data.
The explorer's store is filled directly with a generated result, in which one product has 4% of the pages.
"""

import argparse
import sys
import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from benchmarks.catalog_fusion import fusion_errors
from benchmarks.measure import Targets, measure, measure_raf
from raf import open_result
from raf.evaluation.scoring import Judged, score
from raf.server.process import Service, free_port
from raf.tabular.read import read_table

ALIGNED_SETS = ("monitor-records", "camera-records")
FUSION_MODELS = 200
REQUESTS = 40
"""Of each kind."""


def alignment(data_set: Path, out: Path, targets: Targets) -> None:
    measure_raf("link", data_set / "crawl", "--out", out)
    usage = measure_raf("catalog", "--out", out)
    found = {
        (row["site"], row["name"]): row
        for row in read_table(out / "attribute_map.csv", ("site", "name", "attribute", "facet"))
    }
    truth = {
        (row["site"], row["name"]): row["attribute"]
        for row in read_table(data_set / "schema.csv", ("site", "name", "attribute"))
    }
    attributes, facets = (
        score(
            [
                Judged(name, site, true, found[site, name][level] if (site, name) in found else "")
                for (site, name), true in truth.items()
            ]
        )
        for level in ("attribute", "facet")
    )
    targets.at_least(f"{data_set.name}: alignment F1", attributes.f1, 0.72, f"{usage.cpu:.0f} s of CPU")
    basis = f"facets alone: precision {facets.precision:.3f}, F1 {facets.f1:.3f}"
    targets.at_least(f"{data_set.name}: alignment precision", attributes.precision, 0.8, basis)


def fusion(scratch: Path, targets: Targets) -> None:
    errors = fusion_errors(scratch, FUSION_MODELS)
    basis = f"{errors.fused} against {errors.majority:.0f}, of {errors.facts:,} facts"
    targets.at_most("Fusion's errors, as a share of a majority vote's", errors.fused / errors.majority, 0.5, basis)


def large_catalog(out: Path, pages: int, db: str | None, targets: Targets) -> None:
    store = [db] if db else []
    measure(sys.executable, "-m", "benchmarks.catalog_store", "link", out, pages, *store)
    usage = measure(sys.executable, "-m", "benchmarks.catalog_store", "catalog", out, pages, *store)
    targets.at_most(f"Catalogue of {pages:,} pages: MB", usage.peak_mb, 2000, f"{usage.cpu:.0f} s of CPU")


def explorer(out: Path, targets: Targets) -> None:
    port = free_port()
    command = [sys.executable, "-m", "raf", "serve", "--out", str(out), "--port", str(port)]
    with Service("raf serve", command, out / "serve.log") as server:
        server.wait_until(lambda: "explorer is at" in server.log.read_text())
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", follow_redirects=True, timeout=60) as client:
            home = client.get("/").url
            for kind, urls in _requests(out, home).items():
                times = [_milliseconds(client, url) for url in urls]
                targets.at_most(f"{kind}: slowest ms", max(times), 300, f"median {median(times):.0f} ms")


def _requests(out: Path, home: httpx.URL) -> dict[str, list[httpx.URL]]:
    result = open_result(out)
    sample = result.at(Random(0).sample(range(result.counts.pages), 10 * REQUESTS))
    identified = [link for link in sample if link.identifiers and link.product]
    links, products = identified[:REQUESTS], [link.product for link in identified]
    queries = {
        "Search by identifier": [link.identifiers[0].text for link in links],
        "Search by the start of an identifier": [link.identifiers[0].text[:3] for link in links],
        "Search by title": [link.title for link in links],
        "Search by one word": [word for link in links for word in link.title.split()][:REQUESTS],
        "Search by URL, on to the product": [link.url or link.name for link in links],
    }
    return {
        **{kind: [home.copy_with(params={"q": text}) for text in texts] for kind, texts in queries.items()},
        "Product page": [home.join(f"products/{link.product}") for link in links],
        "Page of the largest product": [home.join(f"products/{max(products, key=products.count)}")] * 5,
    }


def _milliseconds(client: httpx.Client, url: httpx.URL) -> float:
    started = time.perf_counter()
    client.get(url).raise_for_status()
    return (time.perf_counter() - started) * 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="?", type=Path, help=f"the folder that holds {' and '.join(ALIGNED_SETS)}")
    parser.add_argument("--pages", type=int, default=500_000, help="in the explorer's store; 0 leaves that part out")
    parser.add_argument("--db", metavar="URL", help="for the explorer's store (default: SQLite)")
    options, targets = parser.parse_args(), Targets()
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in ALIGNED_SETS if options.sets else ():
            alignment(options.sets / name, scratch / name, targets)
        fusion(scratch / "fusion", targets)
        if options.pages:
            large_catalog(scratch / "large", options.pages, options.db, targets)
            explorer(scratch / "large", targets)
    return not targets.all_met


if __name__ == "__main__":
    sys.exit(main())
