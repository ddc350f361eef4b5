"""The store as an Airflow connection. Airflow is imported in another process, as it takes over logging."""

import json
import os
import subprocess
import sys

import pytest
from sqlalchemy import make_url

from raf.store.database import Database, StoreError

pytestmark = pytest.mark.slow

PRINT_URL = """
import json, os
from airflow.providers.postgres.hooks.postgres import PostgresHook
from raf.airflow.connection import store_url

connection = json.loads(os.environ["AIRFLOW_CONN_RAF"])
connection["extra"] = dict.fromkeys(PostgresHook.ignored_extra_options, "any") | connection["extra"]
os.environ["AIRFLOW_CONN_RAF"] = json.dumps(connection)
print(store_url())
"""


@pytest.fixture
def store_url(postgres_url, tmp_path):
    """With every extra that Airflow's hook keeps for itself, and those that are given."""

    def with_extras(**extras):
        url = make_url(postgres_url)
        fields = {"host": url.host, "port": url.port, "login": url.username, "password": url.password}
        connection = json.dumps({"conn_type": "postgres", "schema": url.database, **fields, "extra": extras})
        environment = {**os.environ, "AIRFLOW_HOME": str(tmp_path), "AIRFLOW_CONN_RAF": connection}
        done = subprocess.run([sys.executable, "-c", PRINT_URL], env=environment, capture_output=True, text=True)
        return (done.stderr if done.returncode else done.stdout).splitlines()[-1]

    return with_extras


def test_the_extras_of_airflows_own_hook_do_not_reach_the_database(store_url):
    url = store_url(cursor="dictcursor", keepalives=True, sqlalchemy_query={"application_name": "shops"})
    assert dict(Database.open(url, create=True).url.query) == {"keepalives": "1", "application_name": "shops"}


def test_an_extra_that_would_be_lost_is_refused(store_url):
    with pytest.raises(StoreError, match="sslmod"):
        Database.open(store_url(sslmod="require"))
    assert "cannot log in by IAM" in store_url(iam=True)
