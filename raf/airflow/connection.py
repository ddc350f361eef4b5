"""The store, as an Airflow connection."""

from airflow.sdk import Connection
from airflow.sdk.exceptions import AirflowNotFoundException
from sqlalchemy import URL

from raf.airflow.names import CONNECTION_ID
from raf.errors import RafError


def store_url() -> str:
    """The connection's extras are libpq parameters, such as `sslmode`."""
    try:
        found = Connection.get(CONNECTION_ID)
    except AirflowNotFoundException:
        raise RafError(f"Add a Postgres connection with the id `{CONNECTION_ID}` under Admin > Connections") from None
    if found.conn_type not in ("postgres", "postgresql"):
        raise RafError(f"The connection `{CONNECTION_ID}` must be of the type Postgres, not {found.conn_type}")
    parameters = {name: str(value) for name, value in found.extra_dejson.items() if value not in (None, "")}
    login, password, host = found.login or None, found.password or None, found.host or None
    url = URL.create("postgresql+psycopg2", login, password, host, found.port, found.schema, parameters)
    return url.render_as_string(hide_password=False)
