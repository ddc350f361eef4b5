"""RAF's pages inside Airflow's API server, behind its login."""

from collections.abc import Awaitable, Callable

from airflow.api_fastapi.auth.managers.models.base_user import BaseUser
from airflow.api_fastapi.core_api.security import bearer_scheme, get_user, requires_access_dag
from airflow.utils.session import create_session
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse

from raf.airflow import names
from raf.airflow.connection import store_url
from raf.airflow.notes import NOTHING_NEW
from raf.airflow.runs import failure_of, find_run, job_of, note_of
from raf.web.base import create_app
from raf.web.explorer.routes import add_explorer
from raf.web.progress.routes import Run, add_progress
from raf.web.visitor import Visitor


def create_plugin_app() -> FastAPI:
    app = create_app()
    add_progress(app, store_url, _describe_run)
    add_explorer(app, store_url, _identify)
    # Airflow leaves a plugin's app open to anyone. As middleware, the check covers every route, present and future.
    app.middleware("http")(_admit_readers)
    return app


async def _admit_readers(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    try:
        request.state.raf_user = await get_user(request, None, await bearer_scheme(request))
        await run_in_threadpool(requires_access_dag("GET", None, names.LINK_DAG), request, request.state.raf_user)
    except HTTPException as refusal:
        message = f"Log in to Airflow as a user who may read the DAG {names.LINK_DAG}, then load this page again."
        return PlainTextResponse(message, refusal.status_code)
    return await respond(request)


def _identify(request: Request) -> Visitor:
    user: BaseUser = request.state.raf_user
    try:
        requires_access_dag("PUT", None, names.LINK_DAG)(request, user)
    except HTTPException:
        return Visitor(user.get_name(), may_write=False)
    return Visitor(user.get_name(), may_write=True)


def _describe_run(dag_id: str, run_id: str) -> Run | None:
    if dag_id not in (names.LINK_DAG, names.ITERATION_DAG):
        return None
    with create_session() as session:
        if (run := find_run(session, dag_id, run_id)) is None:
            return None
        return Run(
            job_id=None if note_of(session, run) == NOTHING_NEW else job_of(session, run),
            is_active=run.state in ("queued", "running"),
            failure=failure_of(session, run) if run.state == "failed" else "",
            note=note_of(session, run),
        )
