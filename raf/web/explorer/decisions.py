"""The log of decisions, and the requests that change it."""

from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response
from starlette.datastructures import FormData, UploadFile

from raf.errors import RafError
from raf.pipeline.review import decision_states, enter_decisions, export_decisions, import_decisions, now
from raf.review.decisions import Decision, NamedPage, Verdict
from raf.store.catalog_index import product_members
from raf.values.tokens import normalise_identifier
from raf.web.explorer.forms import Form, back, refused
from raf.web.explorer.visit import Pager, Start, Visit

ENTRIES_PER_VIEW = 50
MAX_SPLIT_FROM = 2000
"""Of a larger product, pages are split from an even sample. Each pair is a row of the export."""
FILE_NAME = "decisions.csv"

router = APIRouter()


@router.get("/decisions")
def decision_log(visit: Visit, start: Start = 0) -> Response:
    pager = Pager(start, ENTRIES_PER_VIEW, len(visit.entries))
    entries = visit.entries[::-1][pager.window]
    return visit.render("decisions", entries=entries, states=decision_states(visit.collection, entries), pager=pager)


@router.get(f"/{FILE_NAME}")
def export_file(visit: Visit) -> Response:
    with TemporaryDirectory() as folder:
        export_decisions(visit.collection, path := Path(folder, FILE_NAME))
        headers = {"Content-Disposition": f'attachment; filename="{FILE_NAME}"', "Cache-Control": "private, no-cache"}
        return Response(path.read_bytes(), media_type="text/csv", headers=headers)


@router.post("/decisions")
def decide(visit: Visit, form: Form) -> Response:
    try:
        added = enter_decisions(visit.collection, [_decision(visit, form)], visit.visitor.name)
    except RafError as error:
        return refused(visit, form, error)
    return back(visit, form, done="decided" if added else "known")


@router.post("/decisions/{number}/undo")
def undo(visit: Visit, form: Form, number: int) -> Response:
    try:
        visit.log.undo(number, visit.visitor.name)
    except RafError as error:
        return refused(visit, form, error)
    return back(visit, form, done="undone")


@router.post("/decisions/import")
def import_file(visit: Visit, form: Form) -> Response:
    upload = form.get("file")
    if not isinstance(upload, UploadFile):
        return refused(visit, form, RafError("Choose a file to import."))
    with TemporaryDirectory() as folder:
        (path := Path(folder, FILE_NAME)).write_bytes(upload.file.read())
        try:
            count = import_decisions(visit.collection, path, visit.visitor.name)
        except RafError as error:
            return refused(visit, form, type(error)(str(error).replace(str(path), upload.filename or FILE_NAME)))
    return back(visit, form, done="imported", count=count)


def _decision(visit: Visit, form: FormData) -> Decision:
    """Each `page` is set against each `other`. In a split, or if it `leaves`, against the rest of its product."""
    who = visit.visitor.name
    pages, others = ([_page(visit, str(text)) for text in form.getlist(name)] for name in ("page", "other"))
    if leaving := form.get("leaves"):
        page = _page(visit, str(leaving))
        rest = dict.fromkeys([*pages, *others, *_rest_of_product(visit, page)])
        return Decision(Verdict.DIFFERENT, who, now(), _pairs([page], list(rest)))
    if form.get("verdict") not in list(Verdict):
        raise RafError(f"The verdict must be one of: {', '.join(Verdict)}.")
    if (verdict := Verdict(str(form["verdict"]))) is Verdict.NOT_IDENTIFIER:
        if not (identifier := normalise_identifier(str(form.get("identifier", "")))):
            raise RafError("Say what is not an identifier.")
        return Decision(verdict, who, now(), identifier=identifier)
    if form.get("split") and pages:
        others = _rest_of_product(visit, pages[0])
    return Decision(verdict, who, now(), _pairs(pages, others))


def _pairs(pages: list[NamedPage], others: list[NamedPage]) -> tuple[tuple[NamedPage, NamedPage], ...]:
    if not (pairs := tuple(product(pages, (other for other in others if other not in pages)))):
        raise RafError("Choose two pages: to split a product, tick some of its pages and leave at least one.")
    return pairs


def _rest_of_product(visit: Visit, page: NamedPage) -> list[NamedPage]:
    """Also the pages that were not in view, which might otherwise leave with the ones that are split off."""
    link = visit.result.page(page.ref)
    members = product_members(visit.result, link.product) if link and link.product else []
    positions = (position for position, _ in members[:: len(members) // MAX_SPLIT_FROM + 1])
    return [NamedPage(other.ref, other.name) for other in visit.result.at(positions)]


def _page(visit: Visit, text: str) -> NamedPage:
    """Any page of a product stands for it, since a join takes the product whole."""
    link = visit.pages_meant(text)[0]
    return NamedPage(link.ref, link.name)
