"""The explorer for one person at this machine, with no Airflow and no login."""

import errno
import socket
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import RedirectResponse

from raf.errors import RafError
from raf.store.collection import Collection
from raf.web.base import create_app
from raf.web.explorer.applying import Applier
from raf.web.explorer.routes import add_explorer
from raf.web.explorer.visit import PREFIX
from raf.web.lookup import add_lookups
from raf.web.visitor import Visitor

LOOPBACK = "127.0.0.1"


def create_local_app(collection: Collection, user: str, applier: Applier | None = None) -> FastAPI:
    app = create_app()
    url = collection.database.url.render_as_string(hide_password=False)
    add_explorer(app, lambda: url, lambda: Visitor(user, may_write=True), applier)
    add_lookups(app, lambda: url, collection.name)
    app.get("/")(lambda: RedirectResponse(f"{PREFIX}/{collection.id}/"))
    # A site that points its own name at this machine would be same-origin with us, but its requests carry that name.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    return app


def serve(app: FastAPI, port: int, announce: Callable[[str], None]) -> None:
    """Until interrupted. Port 0 takes any free one."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "it is taken" if error.errno == errno.EADDRINUSE else error.strerror
        raise RafError(f"Cannot listen on port {port}: {cause}. Choose another with --port") from error
    # Its connections inherit this. Else a client that keeps one open waits 40 ms for the body of each answer.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener:
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False)).run([listener])
