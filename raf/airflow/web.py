"""RAF's pages inside Airflow's API server, behind its login."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from airflow.api_fastapi.auth.managers.models.base_user import BaseUser
from airflow.api_fastapi.auth.managers.models.resource_details import DagAccessEntity
from airflow.api_fastapi.core_api.security import bearer_scheme, get_user, requires_access_dag
from airflow.utils.session import create_session
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse

from raf.airflow import names
from raf.airflow.applying import DagApplier
from raf.airflow.connection import store_url
from raf.airflow.form import in_form_words
from raf.airflow.intake import MAIN
from raf.airflow.runs import failure_of, find_run, job_of, left_in_inbox, note_of, paused_dags
from raf.errors import RafError
from raf.store.database import Database
from raf.store.job_history import finished_job_ids
from raf.web.base import NO_STORE, create_app, root
from raf.web.explorer.routes import add_explorer
from raf.web.lookup import add_lookups
from raf.web.progress.routes import Run, add_progress
from raf.web.visitor import Visitor


def create_plugin_app() -> FastAPI:
    app = create_app()
    add_progress(app, store_url, _describe_run, in_form_words)
    add_explorer(app, store_url, _identify, DagApplier())
    add_lookups(app, store_url, MAIN)
    # Airflow leaves a plugin's app open to anyone. As middleware, the check covers every route, present and future.
    app.middleware("http")(_admit_readers)
    return app


async def _admit_readers(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    # Each of Airflow's pages loads this script, whoever looks at it.
    if request.method == "GET" and request.scope["path"] == root(request) + names.BACKFILL_SCRIPT:
        return await respond(request)
    try:
        request.state.raf_user = await get_user(request, None, await bearer_scheme(request))
        await run_in_threadpool(requires_access_dag("GET", None, names.LINK_DAG), request, request.state.raf_user)
    except HTTPException as refusal:
        message = f"Log in to Airflow as a user who may read the DAG {names.LINK_DAG}, then load this page again."
        return PlainTextResponse(message, refusal.status_code, NO_STORE)
    return await respond(request)


def _identify(request: Request) -> Visitor:
    user: BaseUser = request.state.raf_user

    def is_allowed(check: Callable[[Request, BaseUser], None]) -> bool:
        try:
            check(request, user)
        except HTTPException:
            return False
        return True

    return Visitor(
        user.get_name(),
        may_write=is_allowed(requires_access_dag("PUT", None, names.LINK_DAG)),
        may_start_jobs=is_allowed(requires_access_dag("POST", DagAccessEntity.RUN, names.LINK_DAG)),
    )


def _describe_run(dag_id: str, run_id: str) -> Run | None:
    if dag_id not in (names.LINK_DAG, names.ITERATION_DAG):
        return None
    finished = _finished_jobs(run_id) if dag_id == names.LINK_DAG else []
    with create_session() as session:
        if (run := find_run(session, dag_id, run_id)) is None:
            return None
        is_active = run.state in ("queued", "running")
        return Run(
            job_id=job_of(session, run),
            is_active=is_active,
            failure=failure_of(session, run) if run.state == "failed" else "",
            note=note_of(session, run).partition("\n")[0],
            finished_jobs=finished,
            left_in_inbox=left_in_inbox(session, run),
            paused_dags=paused_dags(session) if is_active else [],
        )


def _finished_jobs(run_id: str) -> list[int]:
    """A run that failed for want of a store must still be able to say so."""
    with suppress(RafError):
        return finished_job_ids(Database.open(store_url()), run_id)
    return []
