"""What a large collection's economies cost on real data: `python -m benchmarks.partitions SETS`.

Each of the largest sets is linked whole, and then as if it were huge: in partitions, with a lexicon from a sample.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import raf
from benchmarks.sets import SETS, DataSet, judge, read_labels, read_truth, unpacked

NAMES = "appliance-records", "monitor-records", "camera-records"
PARTITIONS, LEXICON_SHARE = 4, 0.05


def compare(data_set: DataSet, folder: Path, out: Path) -> None:
    def report(way: str) -> None:
        found = judge(read_labels(out, data_set.level), read_truth(folder))
        print(f"{data_set.name:<20}{way:<16}precision {found.precision:.3f}, F1 {found.f1:.3f}", flush=True)

    pages = raf.link(folder / "crawl", out, workers=1).counts.pages
    report("whole")
    with (
        patch("raf.partitions.cutting.PARTITION_PAGES", pages // PARTITIONS),
        patch("raf.pipeline.seed.LEXICON_PAGES", int(LEXICON_SHARE * pages)),
    ):
        raf.link([], out, refit=True, workers=1)
    report("in partitions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    with TemporaryDirectory() as scratch:
        sets = unpacked(parser.parse_args().sets, Path(scratch))
        for data_set in (own for own in SETS if own.name in NAMES):
            compare(data_set, sets / data_set.name, Path(scratch, "out", data_set.name))


if __name__ == "__main__":
    main()
