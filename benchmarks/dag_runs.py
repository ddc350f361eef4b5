"""RAF's DAG runs through Airflow's REST API, for the benchmark and the tests."""

import time
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import quote

import httpx

from raf.airflow import names

T = TypeVar("T")
Json = dict[str, Any]

PATIENCE_SECONDS = 600
"""Only ever used up by a fault, however busy the machine is."""


def eventually(look: Callable[[], T | None], seconds_between: float = 1) -> T:
    """The first thing that `look` gives that is true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {PATIENCE_SECONDS} seconds")
        time.sleep(seconds_between)
    return found


class DagRuns:
    def __init__(self, api: httpx.Client) -> None:
        self.api = api

    def call(self, method: str, path: str, body: Json | None = None, /, **query: str | int) -> Json:
        answer = self.api.request(method, path, json=body, params=query)
        if answer.is_error:
            raise RuntimeError(f"{method} {path}: {answer.status_code} {answer.text}")
        return dict(answer.json())

    def trigger(self, **params: object) -> Json:
        return self.call("POST", f"/dags/{names.LINK_DAG}/dagRuns", {"logical_date": None, "conf": params})

    def all(self, dag_id: str = names.LINK_DAG, **query: str | int) -> list[Json]:
        return list(self.call("GET", f"/dags/{dag_id}/dagRuns", limit=100, order_by="id", **query)["dag_runs"])

    def ended(self, run: Json) -> Json:
        """The run as it is once it has succeeded or failed."""

        def look() -> Json | None:
            now = self.call("GET", self.path(run))
            return now if now["state"] in ("success", "failed") else None

        return eventually(look)

    def clear(self, run: Json, *, only_failed: bool = False) -> None:
        self.call("POST", f"{self.path(run)}/clear", {"dry_run": False, "only_failed": only_failed})

    def tasks(self, run: Json) -> list[Json]:
        return list(self.call("GET", f"{self.path(run)}/taskInstances", limit=100)["task_instances"])

    def job_id(self, run: Json) -> int:
        return int(
            self.call("GET", f"{self.path(run)}/taskInstances/{names.SUBMIT_TASK}/xcomEntries/{names.JOB}")["value"]
        )

    def iterations(self, run: Json) -> list[Json]:
        prefix = names.iteration_run_prefix(self.job_id(run))
        found = self.all(names.ITERATION_DAG, run_id_pattern=prefix)
        return [iteration for iteration in found if iteration["dag_run_id"].startswith(prefix)]

    @staticmethod
    def path(run: Json) -> str:
        return f"/dags/{run['dag_id']}/dagRuns/{quote(run['dag_run_id'])}"
