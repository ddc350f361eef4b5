import pytest

from benchmarks.dag_runs import eventually
from tests.airflow.support import raf_up


@pytest.fixture(scope="package")
def up(tmp_path_factory):
    home = tmp_path_factory.mktemp("up") / "a home with spaces"
    variables = {
        "RAF_ADMIN_PASSWORD": 'my "own" pässword',
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": "admin:admin,guest:viewer",
    }
    with raf_up(home, **variables) as running:
        running.succeeded(eventually(running.runs.all)[0])  # The period that is due at a first start.
        yield running
