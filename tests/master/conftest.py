import pytest

from tests.master.market import Market


@pytest.fixture(scope="session")
def linked(tmp_path_factory):
    """A market that was linked with its master. Tests leave it as it is."""
    market = Market(tmp_path_factory.mktemp("market"))
    market.summary = market.link(market.crawl, master=market.write_master())
    return market


@pytest.fixture
def market(tmp_path):
    return Market(tmp_path)
