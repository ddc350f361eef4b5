"""The audit: judging a random sample, without being told what the result says of it."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from raf.errors import RafError
from raf.pipeline.audit import last_audit, start_audit
from raf.review.audit import LARGEST_SIZE, USUAL_SIZE
from raf.review.decisions import answers
from raf.review.estimates import USUAL_PRECISION
from raf.web.explorer.compare import offers_side_by_side
from raf.web.explorer.forms import Form, refused
from raf.web.explorer.queue import from_place
from raf.web.explorer.visit import Start, Visit

router = APIRouter()


@router.get("/audit")
def audit_page(
    visit: Visit, start: Start = 0, precision: Annotated[float, Query(gt=0, le=1)] = USUAL_PRECISION
) -> Response:
    sizes = {"usual_size": USUAL_SIZE, "largest_size": LARGEST_SIZE}
    if (saved := last_audit(visit.collection)) is None:
        return visit.render("audit", audit=None, **sizes)
    decisions, pairs = [entry.decision for entry in visit.entries if entry.holds], saved.audit.pairs
    judged = answers(decisions)
    open_places = [place for place, pair in enumerate(pairs) if pair.pair not in judged]
    find = visit.result.page
    found = ((at, find(pairs[at].page), find(pairs[at].other)) for at in from_place(open_places, start))
    shown = ((at, offers_side_by_side(visit, page, other)) for at, page, other in found if page and other)
    place, sides = next(shown, (0, None))
    return visit.render(
        "audit",
        audit=saved.audit,
        findings=saved.findings(decisions),
        wanted=precision,
        sides=sides,
        place=place,
        open_places=open_places,
        **sizes,
    )


@router.post("/audit")
def draw_sample(visit: Visit, form: Form) -> Response:
    size = str(form.get("size", USUAL_SIZE)).strip()
    try:
        if not size.isdecimal():
            raise RafError("Give the number of pairs as a whole number.")
        start_audit(visit.collection, int(size))
    except RafError as error:
        return refused(visit, form, error)
    return RedirectResponse(visit.url("audit"), HTTPStatus.SEE_OTHER)
