"""What reading and parsing cost, in bare lxml parses of the same pages, and how fast the generator writes.

python -m benchmarks.crawl DATA_SETS_FOLDER
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import etree

from raf.crawl.model import Capture
from raf.crawl.read import read_crawl
from raf.example import write_large_example
from raf.page.parse import parse_capture

GENERATED_PAGES = 20_000


def cpu_by_step(crawl: Path) -> dict[str, float]:
    """Each step has a pass of its own. In one pass, the allocator would charge a freed tree to the next read."""
    next(read_crawl(crawl))  # Imports are paid once a process, not once a page.
    read = _cpu_of_pass(crawl, lambda capture: None)
    encoded = _cpu_of_pass(crawl, _utf8)
    bare = _cpu_of_pass(crawl, lambda capture: etree.fromstring(_utf8(capture), etree.HTMLParser()))
    return {"read": read, "parse": _cpu_of_pass(crawl, parse_capture) - read, "bare": bare - encoded}


def _cpu_of_pass(crawl: Path, step: Callable[[Capture], object]) -> float:
    started = time.process_time()
    for capture in read_crawl(crawl):
        if isinstance(capture, Capture):
            step(capture)
    return time.process_time() - started


def _utf8(capture: Capture) -> bytes:
    return str(capture.content).encode()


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
