import pytest

import raf
from tests.pipeline.jobs import write_shops


@pytest.fixture(scope="session")
def crawls(tmp_path_factory):
    return write_shops(tmp_path_factory.mktemp("crawl"))


@pytest.fixture(scope="session")
def undisturbed(crawls, tmp_path_factory):
    """The output folder of a plain run over the crawls."""
    out = tmp_path_factory.mktemp("undisturbed")
    assert raf.link(crawls[0].parent, out, workers=1).counts.linked_pages > 20
    return out
