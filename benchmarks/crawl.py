"""What reading and parsing cost, in bare lxml parses of the same pages, and how fast the generator writes.

python -m benchmarks.crawl DATA_SETS_FOLDER
"""

import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import etree

from raf.crawl.model import Capture
from raf.crawl.read import read_crawl
from raf.example import write_large_example
from raf.page.parse import parse_capture

GENERATED_PAGES = 20_000


def cpu_by_step(crawl: Path) -> dict[str, float]:
    """The three steps take turns on each page, so that a busy machine slows them alike."""
    nanoseconds: Counter[str] = Counter()
    mark = time.process_time_ns()

    def lap(step: str) -> None:
        nonlocal mark
        nanoseconds[step] += (now := time.process_time_ns()) - mark
        mark = now

    for capture in read_crawl(crawl):
        lap("read")
        if isinstance(capture, Capture) and isinstance(capture.content, str):
            parse_capture(capture)
            data = capture.content.encode()
            lap("parse")
            etree.fromstring(data, etree.HTMLParser())
            lap("bare")
    return {step: spent / 1e9 for step, spent in nanoseconds.items()}


def main(data_sets: Path) -> None:
    print(f"{'':<14}{'bare parse':>12}{'read, decode, digest':>24}{'tree, regions, markup':>24}")
    for name in ("camera-pages", "modern-pages"):
        cpu = cpu_by_step(data_sets / name / "crawl")
        print(
            f"{name:<14}{cpu['bare']:>10.2f} s{cpu['read'] / cpu['bare']:>22.2f} x{cpu['parse'] / cpu['bare']:>22.2f} x"
        )
    with TemporaryDirectory() as folder:
        started = time.process_time()
        write_large_example(folder, GENERATED_PAGES)
        print(f"The generator writes {GENERATED_PAGES / (time.process_time() - started):,.0f} pages a CPU second.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
