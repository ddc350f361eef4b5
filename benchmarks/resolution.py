"""The cost of resolution for many sources: `python -m benchmarks.resolution`.

Each case makes up what the loop would have found, with skewed sources and identifiers in ten categories, and times
what comes after: the communities, or with `--pages` all of resolution, with one page for each source of an identifier.
"""

import argparse
import resource
import subprocess
import sys
import time

import numpy as np
from scipy.sparse import csr_array

from benchmarks.measure import Targets
from raf.discover.arrays import incidence
from raf.discover.chance import Chance
from raf.discover.extractors import Extractor
from raf.discover.filtering import keep_all
from raf.discover.loop import Discovery
from raf.discover.survey import Sheet
from raf.discover.titles import Reading
from raf.discover.witness import Witness
from raf.page.places import Place
from raf.page.sources import Source, SourcePage
from raf.pipeline.workers import rare_garbage_collection
from raf.resolve.communities import Communities
from raf.resolve.linkage import resolve

CATEGORIES = 10
MEAN_SOURCES = 1.9
"""For an identifier, so that a million of them stand on the paper's 1.9 million pages."""


def make_matrix(sources: int, identifiers: int) -> csr_array:
    generator = np.random.default_rng(0)
    repeats = (identifiers * generator.random(round((MEAN_SOURCES - 1) * identifiers)) ** 2.5).astype(np.int64)
    columns = np.concatenate([np.arange(identifiers), repeats])
    ranks = (sources // CATEGORIES * generator.random(len(columns)) ** 2).astype(np.int64)
    return incidence(ranks * CATEGORIES + columns % CATEGORIES, columns, (sources, identifiers))


def make_discovery(matrix: csr_array) -> Discovery:
    sheets, extractors = [], []
    for number in range(matrix.shape[0]):
        first, last = matrix.indptr[number : number + 2].tolist()
        values = [f"PART{column}X" for column in matrix.indices[first:last].tolist()]
        pages = [SourcePage(value, value, "", value, "", 0, "", "") for value in values]
        readings = [Reading((value,), "", "", (), ()) for value in values]
        sheets.append(Sheet(Source(f"{number:05}/1", f"{number:05}", "", True, pages, []), readings, first, False))
        place, numbers = Place("field", "/part"), list(range(first, last))
        extractors.append(
            Extractor(number, place, "/part", 1.0, "", True, True, Chance.RARE, numbers, values, values, [])
        )
    return Discovery(sheets, extractors, keep_all(extractors), dict.fromkeys(range(len(sheets)), 1))


def run_case(sources: int, identifiers: int, with_pages: bool) -> None:
    matrix = make_matrix(sources, identifiers)
    with rare_garbage_collection():
        discovery = make_discovery(matrix) if with_pages else None
        titles = Witness(discovery.sheets).titles if discovery else None
        started = time.process_time()
        if discovery and titles:
            resolve(discovery, titles)
        else:
            Communities(matrix)
    print(time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", action="store_true")
    parser.add_argument("--case", type=int, nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.case:
        run_case(options.case[0], options.case[1], options.pages)
        return 0
    targets = Targets()
    for sources in (7_145, 50_000):
        command = [sys.executable, "-m", __spec__.name, "--case", str(sources), "1000000", *["--pages"] * options.pages]
        seconds, megabytes = map(float, subprocess.run(command, capture_output=True, check=True).stdout.split())
        name = f"{sources:,} sources, a million identifiers"
        if sources == 7_145:
            targets.at_most(f"{name}: CPU s", seconds, 60, f"{megabytes:,.0f} MB")
        else:
            targets.at_most(f"{name}: MB", megabytes, 4000, f"{seconds:.0f} s")
    return 0 if targets.all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
