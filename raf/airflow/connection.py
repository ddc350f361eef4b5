"""The store, as an Airflow connection."""

from typing import Any

from airflow.sdk import Connection
from airflow.sdk.exceptions import AirflowNotFoundException
from sqlalchemy import URL

from raf.airflow.names import CONNECTION_ID
from raf.errors import RafError

AIRFLOWS_EXTRAS = frozenset(
    {"cursor", "sqlalchemy_scheme", "sqlalchemy_query"}
    | {"iam", "aws_conn_id", "azure_conn_id", "redshift", "redshift-serverless", "cluster-identifier", "workgroup-name"}
)
"""Settings of Airflow's own Postgres hook. Any other extra goes to libpq, which refuses a misspelt `sslmode`."""


def store_url() -> str:
    try:
        found = Connection.get(CONNECTION_ID)
    except AirflowNotFoundException:
        raise RafError(f"Add a Postgres connection with the id `{CONNECTION_ID}` under Admin > Connections") from None
    if found.conn_type not in ("postgres", "postgresql"):
        raise RafError(f"The connection `{CONNECTION_ID}` must be of the type Postgres, not {found.conn_type}")
    parameters, host = _libpq_parameters(found.extra_dejson), found.host or None
    if host and host.startswith("/"):  # The folder of a socket has no place in a URL but among its parameters.
        parameters, host = {**parameters, "host": host}, None
    login, password = found.login or None, found.password or None
    url = URL.create("postgresql+psycopg2", login, password, host, found.port, found.schema, parameters)
    return url.render_as_string(hide_password=False)


def _libpq_parameters(extras: dict[str, Any]) -> dict[str, str]:
    if str(extras.get("iam", False)).lower() == "true":
        raise RafError(f"RAF cannot log in by IAM: give the connection `{CONNECTION_ID}` a password in place of `iam`")
    query = extras.get("sqlalchemy_query")
    given = {**extras, **(query if isinstance(query, dict) else {})}
    return {
        name: str(int(value) if isinstance(value, bool) else value)
        for name, value in given.items()
        if name not in AIRFLOWS_EXTRAS and value not in (None, "")
    }
