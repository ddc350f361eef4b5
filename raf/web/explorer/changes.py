"""Applying the waiting decisions, and what the last job changed."""

from collections import defaultdict
from http import HTTPStatus
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse

from raf.errors import RafError
from raf.resolve.result import PageLink
from raf.store.result import Result
from raf.store.review_results import moved_pages
from raf.web.explorer.applying import Attempt
from raf.web.explorer.forms import Form, refused
from raf.web.explorer.visit import Pager, Start, Visit

MOVES_PER_VIEW = 50
PAGES_PER_MOVE = 4

router = APIRouter()


class Move(NamedTuple):
    """Pages that went from one product to another."""

    before: str
    after: str
    size: int
    examples: list[PageLink]
    has_joined: bool
    """The product that they went to was there before."""


@router.post("/apply")
def apply_decisions(visit: Visit, form: Form) -> Response:
    if not visit.visitor.may_start_jobs:
        raise HTTPException(HTTPStatus.FORBIDDEN, "Applying decisions needs the right to trigger the DAG raf_link.")
    try:
        if visit.applier is None:
            raise RafError("This explorer cannot start jobs. Run `raf link`.")
        if any(entry.is_waiting for entry in visit.entries) and not visit.applier.attempt(visit.collection).is_running:
            visit.applier.start(visit.collection, visit.visitor)
    except RafError as error:
        return refused(visit, form, error)
    return RedirectResponse(visit.url("changes"), HTTPStatus.SEE_OTHER)


@router.get("/changes")
def changes_page(visit: Visit, start: Start = 0) -> Response:
    attempt = visit.applier.attempt(visit.collection) if visit.applier else Attempt()
    result = visit.collection.result()  # A job may have ended since the request began.
    previous = None if attempt.is_running else result.previous()
    positions = defaultdict(list)
    for position, before, after in moved_pages(result, previous) if previous else ():
        positions[before, after].append(position)
    pager = Pager(start, MOVES_PER_VIEW, len(positions))
    shown = sorted(positions.items(), key=lambda item: -len(item[1]))[pager.window]
    return visit.render(
        "changes",
        attempt=attempt,
        result=result,
        previous=previous,
        moves=[_move(result, previous, *products, own) for products, own in shown if previous],
        moved=sum(map(len, positions.values())),
        pager=pager,
    )


def _move(result: Result, previous: Result, before: str, after: str, positions: list[int]) -> Move:
    return Move(before, after, len(positions), result.at(positions[:PAGES_PER_MOVE]), bool(previous.product(after)))
