from itertools import count

import pytest

from raf.server.postgres import private_postgres

collect_ignore = ["store/released/make.py"]  # A script for release 0.1.0, which the search for doctests would import.

_database_numbers = count()


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with private_postgres(tmp_path_factory.mktemp("postgres"), durable=False) as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """An empty Postgres database."""
    return postgres.create_database(f"test_{next(_database_numbers)}")


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'store.sqlite'}"
    return request.getfixturevalue("postgres_url")
