"""Airflow's components as child processes, configured through their environment."""

import base64
import json
import os
import shlex
import ssl
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from sqlalchemy import URL

import raf.airflow
from raf.airflow.home import HOME_VARIABLE, Home
from raf.airflow.names import ITERATION_DAG, LINK_DAG
from raf.pipeline.workers import available_cores
from raf.server.private import lasting_secret, write_private
from raf.server.process import LOOPBACK, Service

ADMIN = "admin"
PASSWORD_VARIABLE = "RAF_ADMIN_PASSWORD"

SCHEMA = "raf_airflow"
"""Airflow's tables share a database with the store, whose table names they would clash with."""

SPARE_TASK_SLOTS = 2
"""Slots beyond one a core, for the tasks that only wait."""

MAX_TASK_SLOTS = 32
"""Airflow's own default. More would use up the connections of the private Postgres."""


@dataclass(frozen=True)
class Airflow:
    """One installation, with its logs and secrets in `folder`."""

    folder: Path
    url: str
    password: str
    environment: Mapping[str, str]

    def start(self, component: str, *options: str) -> Service:
        command = [sys.executable, "-m", "airflow", component, *options]
        log = self.folder / f"{component}.log"
        return Service(f"Airflow's {component}", command, log, cwd=self.folder, env=self.environment)

    def log_in(self) -> httpx.Client:
        """A client of the REST API, as the administrator."""
        login = {"username": ADMIN, "password": self.password}
        # Plain HTTP on loopback needs no proxy and no certificates, which are slow to load.
        options: dict[str, Any] = {
            "trust_env": False,
            "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            "timeout": 120,
        }
        answer = httpx.post(f"{self.url}/auth/token", json=login, **options).raise_for_status()
        headers = {"Authorization": f"Bearer {answer.json()['access_token']}"}
        return httpx.Client(base_url=f"{self.url}/api/v2", headers=headers, **options)

    def has_dags(self) -> bool:
        return {dag["dag_id"] for dag in self._ask("/dags").get("dags", ())} >= {LINK_DAG, ITERATION_DAG}

    def is_scheduling(self) -> bool:
        return bool(self._ask("/monitor/health").get("scheduler", {}).get("status") == "healthy")

    def _ask(self, path: str) -> dict[str, Any]:
        """Empty while the API server does not answer."""
        try:
            with self.log_in() as api:
                return dict(api.get(path).raise_for_status().json())
        except httpx.HTTPError:
            return {}


def configure_airflow(home: Home, port: int, database: URL) -> Airflow:
    """Write the files that Airflow needs. The same home again gives the same secrets."""
    folder = home.path / "airflow"
    folder.mkdir(mode=0o700, exist_ok=True)
    url = f"http://{LOOPBACK}:{port}"
    password = os.environ.get(PASSWORD_VARIABLE) or lasting_secret(folder / "admin-password", random_bytes=12)
    write_private(folder / "passwords.json", json.dumps({ADMIN: password}))
    settings = {
        HOME_VARIABLE: str(home.path),
        **_file_settings(folder),
        **_network_settings(url, port),
        **_database_settings(database),
        **_secret_settings(folder),
    }
    write_private(folder / "activate", _shell_script(settings))
    slots = str(min(available_cores() + SPARE_TASK_SLOTS, MAX_TASK_SLOTS))
    return Airflow(folder, url, password, {"AIRFLOW__CORE__PARALLELISM": slots, **os.environ, **settings})


def _shipped_folder(name: str) -> Path:
    """`dags` or `plugins`: inside the package when installed from a wheel, else at the top of the checkout."""
    package = Path(raf.airflow.__file__).parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


def _shell_script(settings: Mapping[str, str]) -> str:
    """Read into a shell, it points the `airflow` command at this installation."""
    exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in settings.items())
    return f'{exports}export PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"\n'


def _file_settings(folder: Path) -> dict[str, str]:
    return {
        "AIRFLOW_HOME": str(folder),
        "AIRFLOW_CONFIG": str(Path(raf.airflow.__file__).with_name("airflow.cfg")),
        "AIRFLOW__CORE__DAGS_FOLDER": str(_shipped_folder("dags")),
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(_shipped_folder("plugins")),
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(folder / "passwords.json"),
    }


def _network_settings(url: str, port: int) -> dict[str, str]:
    unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    return {
        "AIRFLOW__API__HOST": LOOPBACK,
        "AIRFLOW__API__PORT": str(port),
        "AIRFLOW__API__BASE_URL": url,
        "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"{url}/execution/",
        "no_proxy": ",".join(filter(None, [LOOPBACK, unproxied])) if unproxied != "*" else "*",
    }


def _database_settings(database: URL) -> dict[str, str]:
    metadata = database.update_query_dict({"options": f"-csearch_path={SCHEMA}"})
    urls = {
        "AIRFLOW_CONN_RAF": database.set(drivername="postgres"),
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": metadata.set(drivername="postgresql+psycopg2"),
        # Airflow would pick asyncpg, which knows neither `options` nor libpq's other parameters.
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN_ASYNC": metadata.set(drivername="postgresql+psycopg_async"),
    }
    return {name: url.render_as_string(hide_password=False) for name, url in urls.items()}


def _secret_settings(folder: Path) -> dict[str, str]:
    fernet_key = base64.urlsafe_b64encode(lasting_secret(folder / "fernet-key").encode()[:32])
    return {
        "AIRFLOW__CORE__FERNET_KEY": fernet_key.decode(),
        "AIRFLOW__API__SECRET_KEY": lasting_secret(folder / "secret-key"),
        "AIRFLOW__API_AUTH__JWT_SECRET": lasting_secret(folder / "jwt-secret", random_bytes=64),
    }
