"""The review queue, one question at a time."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Response

from raf.review.decisions import answers
from raf.review.queue import Question
from raf.web.explorer.compare import view_pair
from raf.web.explorer.visit import Visit

router = APIRouter()

Place = Annotated[int | None, Query(ge=0, le=10**9)]
"""In a list of questions. The first open one from there on is shown, so an answer leads to the next."""


@router.get("/review")
def review_queue(visit: Visit, start: Place = None, job: int | None = None) -> Response:
    queue, decisions = visit.worked_out.queue, [entry.decision for entry in visit.entries if entry.holds]
    judged, struck = answers(decisions), {decision.identifier for decision in decisions if decision.identifier}
    if start is None or job not in (None, visit.result.job_id):
        start = _after_last_answer(visit, queue)
    open_places = [place for place, question in enumerate(queue) if question.pair not in judged]
    for place in from_place(open_places, start):
        page, other = visit.result.page(queue[place].page), visit.result.page(queue[place].other)
        if page and other and (pair := view_pair(visit, page, other)).identifier not in struck:
            return visit.render("review", pair=pair, place=place, open_places=open_places, total=len(queue))
    return visit.render("review", pair=None, place=0, open_places=[], total=len(queue))


def from_place(places: Sequence[int], start: int) -> list[int]:
    """Those that were skipped come again at the end."""
    return sorted(places, key=lambda place: place < start)


def _after_last_answer(visit: Visit, queue: Sequence[Question]) -> int:
    """Where the visitor left off in this result's queue."""
    own = [e.decision for e in visit.entries if e.holds and e.is_waiting and e.entered_by == visit.visitor.name]
    places = {question.pair: place for place, question in enumerate(queue)}
    return next((places[pair] + 1 for pair in reversed(answers(own)) if pair in places), 0)
