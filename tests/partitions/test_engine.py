"""Sorting and adding up beyond memory."""

import resource
import signal
import subprocess
import sys

import numpy as np
import pyarrow
import pytest

from raf import engine

SPILLING = """
import pathlib, sys, numpy, pyarrow
from raf import RafError, engine

engine.MEMORY, folder, random = "150MB", pathlib.Path(sys.argv[1]), numpy.random.default_rng(0)
shards = (
    pyarrow.table({"key": random.integers(1 << 60, size=2000), "page": [random.bytes(1000) for _ in range(2000)]})
    for _ in range(100)
)
try:
    blocks = engine.ordered(shards, ["key"], folder)
    rows = [(block["key"].to_numpy().copy(), any(folder.iterdir())) for block in blocks]
except RafError as error:
    sys.exit(str(error))
keys = numpy.concatenate([keys for keys, _ in rows])
print(len(keys), (numpy.diff(keys) >= 0).all(), any(has_spilt for _, has_spilt in rows))
"""


def joined(tables):
    return pyarrow.concat_tables(tables).to_pydict()


def test_sums_by_key():
    tables = [pyarrow.table({"key": keys, "pages": np.ones(len(keys), np.int8)}) for keys in [[7, -2]] * 200 + [[3]]]
    assert joined(engine.summed(tables, None)) == {"key": [-2, 3, 7], "pages": [200, 1, 200]}


@pytest.mark.parametrize("shards", [1, 3])
def test_texts_come_in_the_order_that_python_gives_them(shards):
    texts = ["b", "B", "", "a\0b", "a", "é", "\uffff", "😀", "a b", "ab", "ß", "Z"]
    tables = [pyarrow.table({"site": texts[first::shards]}) for first in range(shards)]
    assert joined(engine.ordered(tables, ["site"], None))["site"] == sorted(texts)


def spill(folder, **options):
    return subprocess.run([sys.executable, "-c", SPILLING, folder], capture_output=True, text=True, **options)


def test_what_exceeds_its_memory_goes_to_disk_and_leaves_no_file(tmp_path):
    done = spill(tmp_path)
    assert done.stdout.split() == ["200000", "True", "True"], done.stderr
    assert not list(tmp_path.iterdir())


def test_a_full_disk_is_one_line(tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    message = spill(tmp_path, preexec_fn=limit_files).stderr
    assert message.startswith(f"Cannot use {tmp_path} for temporary files"), message
    assert message.count("\n") == 1
