"""Adding the explorer to an app."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.responses import RedirectResponse

from raf.store.collection import list_collections
from raf.store.database import Database
from raf.web.base import render, root
from raf.web.explorer import audit, changes, compare, decisions, master, product, queue, search, sites
from raf.web.explorer.applying import Applier
from raf.web.explorer.visit import PREFIX
from raf.web.visitor import Visitor


def add_explorer(
    app: FastAPI, database_url: Callable[[], str], identify: Callable[..., Visitor], applier: Applier | None = None
) -> None:
    """`identify` is a FastAPI dependency that says who the visitor is, or refuses one who may not read.

    Without an `applier` there is no button to apply decisions.
    """

    def admit(request: Request, visitor: Annotated[Visitor, Depends(identify)]) -> None:
        request.state.visitor, request.state.database = visitor, Database.open(database_url())
        request.state.applier = applier

    explorer = APIRouter(prefix=PREFIX, dependencies=[Depends(admit)])
    explorer.get("/")(_collections)
    for pages in (search, product, sites, master, compare, queue, audit, decisions, changes):
        explorer.include_router(pages.router, prefix="/{collection_id}")
    app.include_router(explorer)


def _collections(request: Request) -> Response:
    results = {collection: collection.last_result() for collection in list_collections(request.state.database)}
    finished = {collection: result.counts for collection, result in results.items() if result}
    if len(finished) == 1:
        return RedirectResponse(f"{root(request)}{PREFIX}/{next(iter(finished)).id}/")
    return render(request, "explorer/collections.html", collections=finished)
