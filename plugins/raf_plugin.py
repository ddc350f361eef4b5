# ruff: noqa: RUF012 (Airflow reads a plugin from its class attributes)
"""RAF in Airflow's UI: a Progress tab and a note on each run, the explorer in the side bar, and backfills."""

from functools import cache
from urllib.parse import urlsplit

from airflow.plugins_manager import AirflowPlugin
from airflow.sdk import conf
from starlette.types import ASGIApp, Receive, Scope, Send

from raf.airflow import listener
from raf.airflow.names import BACKFILL_SCRIPT
from raf.airflow.timetable import InboxTimetable

PREFIX = "/raf"
# Airflow may itself be served under a path.
ROOT = urlsplit(conf.get("api", "base_url", fallback="") or "").path.rstrip("/") + PREFIX


class LazyApp:
    """Every Airflow process loads the plugin, each task among them, but only the API server needs the pages."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await _app()(scope, receive, send)


@cache
def _app() -> ASGIApp:
    from raf.airflow.web import create_plugin_app

    return create_plugin_app()


class RafPlugin(AirflowPlugin):
    name = "raf"
    listeners = [listener]
    timetables = [InboxTimetable]
    react_apps = [
        {
            "name": "RafBackfillForm",
            "destination": "base",
            "url_route": "raf-backfill-form",
            "bundle_url": ROOT + BACKFILL_SCRIPT,
        }
    ]
    fastapi_apps = [{"name": "RAF", "app": LazyApp(), "url_prefix": PREFIX}]
    external_views = [
        {
            "name": "Progress",
            "destination": "dag_run",
            "url_route": "progress",
            "href": ROOT + "/runs/{DAG_ID}/{RUN_ID}",
        },
        {
            "name": "Explorer",
            "destination": "nav",
            "url_route": "explorer",
            "href": ROOT + "/explore/",
            "icon": ROOT + "/static/icon.svg",
        },
    ]
