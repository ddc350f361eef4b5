"""What Airflow adds to an iteration: `python -m benchmarks.airflow`. It is wall time, so keep the machine idle."""

import sys
import time
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.dag_runs import DagRuns, eventually
from benchmarks.measure import Targets
from raf import link
from raf.airflow.home import Home
from raf.example import chain_of_shops, shop_pages, write_crawl
from raf.pipeline.folder import find_collection
from raf.server.process import free_port
from raf.server.stack import Stack, running_stack

SHOPS = 8
"""In a chain, so that the loop takes about as many iterations."""

MAX_ADDED_SECONDS = 5


def main() -> int:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for shop, products in chain_of_shops(SHOPS):
            write_crawl(folder / "crawl", shop_pages(shop, products))
        started = time.monotonic()
        with running_stack(Home(folder / "home"), free_port()) as stack:
            print(f"The first start took {time.monotonic() - started:.0f} s")
            return 0 if _compare(stack, folder).all_met else 1


def _compare(stack: Stack, folder: Path) -> Targets:
    """From the moment the first iteration is queued to the end of the last, against the same on the command line."""
    with stack.airflow.log_in() as api:
        runs = DagRuns(api)
        runs.ended(eventually(runs.all)[0])
        run = runs.ended(runs.trigger(crawls=[str(folder / "crawl")]))
        if run["state"] != "success":
            raise SystemExit(run["note"])
        iterations = runs.iterations(run)
    span = datetime.fromisoformat(iterations[-1]["end_date"]) - datetime.fromisoformat(iterations[0]["queued_at"])
    in_airflow = span.total_seconds() / len(iterations)

    link([folder / "crawl"], folder / "out", db=stack.database_url, workers=1)
    reports = find_collection(folder / "out").result().iterations()
    alone = sum(report.seconds for report in reports) / len(reports)

    print(f"The whole job took {run['duration']:.0f} s, with {len(iterations)} iterations")
    targets = Targets()
    basis = f"{in_airflow:.2f} s in Airflow, {alone:.2f} s in raf link"
    targets.at_most("Seconds that Airflow adds to an iteration", in_airflow - alone, MAX_ADDED_SECONDS, basis)
    return targets


if __name__ == "__main__":
    sys.exit(main())
