import pytest

from tests.store.helpers import Workbench


@pytest.fixture
def bench(tmp_path, database_url):
    return Workbench(tmp_path, database_url)
