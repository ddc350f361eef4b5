from types import SimpleNamespace

import pytest

from raf import link
from tests.airflow.support import write_chain


@pytest.fixture(scope="session")
def chain(tmp_path_factory):
    """A crawl, and the folder in which `raf link` has linked it."""
    folder = tmp_path_factory.mktemp("chain")
    crawl = write_chain(folder / "crawl")
    link([crawl], folder / "out", workers=1)
    return SimpleNamespace(crawl=crawl, out=folder / "out")
