"""What all of RAF's pages share: one layout, one stylesheet, and the guards around every request."""

import logging
from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from raf.errors import RafError
from raf.store.database import StoreError
from raf.web.filters import FILTERS

NO_STORE = {"Cache-Control": "no-store"}
"""Pages and result files lie behind a login, and must not outlast it on the browser's disk."""

MATCH_PATH = "/api/match"
"""Programs post to it, and it changes nothing."""

log = logging.getLogger(__name__)

_HERE = Path(__file__).parent
_SAFE_METHODS = ("GET", "HEAD")
# Under Airflow the pages share an origin with its readable login cookie, so no inline script or style may run.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'self'; base-uri 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_templates = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(FILTERS)


def create_app() -> FastAPI:
    """An app with the static files, the guards and the error pages, but no routes. It can be mounted anywhere."""
    app = FastAPI(openapi_url=None)
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    app.add_middleware(_Guard)
    for kind in (HTTPException, RequestValidationError, RafError):
        app.add_exception_handler(kind, _error_page)
    return app


def root(request: Request) -> str:
    """The prefix that the app is served under, such as `/raf`, or empty."""
    return str(request.scope.get("root_path", ""))


def render(request: Request, template: str, /, status: int = HTTPStatus.OK, **context: object) -> HTMLResponse:
    html = _templates.get_template(template).render(root=root(request), **context)
    return HTMLResponse(html, status, headers=NO_STORE)


class _Guard:
    """Plain ASGI, as the simpler kind of middleware would cost each look-up a millisecond."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        respond = self._app
        if scope["type"] == "http" and not _is_allowed(request := Request(scope)):
            refusal = HTTPException(HTTPStatus.FORBIDDEN, "Changes are accepted only from RAF's own pages.")
            respond = _error_page(request, refusal)
        await respond(scope, receive, send_with_headers)


def _is_allowed(request: Request) -> bool:
    is_safe = request.method in _SAFE_METHODS or request.scope["path"] == root(request) + MATCH_PATH
    return is_safe or _is_same_origin(request)


def _is_same_origin(request: Request) -> bool:
    """No page can forge these two headers. Browsers send the first only to HTTPS and loopback addresses."""
    if fetch_site := request.headers.get("sec-fetch-site"):
        return fetch_site == "same-origin"
    return request.headers.get("origin", "").partition("://")[2] == request.headers.get("host")


def _error_page(request: Request, error: Exception) -> HTMLResponse:
    if isinstance(error, HTTPException):
        status, message = HTTPStatus(error.status_code), error.detail
    elif isinstance(error, RequestValidationError):
        problems = (f"{problem['loc'][-1]}: {problem['msg']}" for problem in error.errors())
        status, message = HTTPStatus.BAD_REQUEST, "; ".join(problems)
    elif isinstance(error, StoreError):  # Its words name the database's host and user, which are no reader's business.
        log.error("%s", error)
        status, message = HTTPStatus.SERVICE_UNAVAILABLE, "The store cannot be read. The server's log says why."
    else:
        status, message = HTTPStatus.BAD_REQUEST, str(error)
    return render(request, "error.html", status, heading=status.phrase, message=message)
