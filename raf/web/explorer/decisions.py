"""The log of decisions, and the only requests that change anything."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from urllib.parse import urlencode

import msgspec
from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData, UploadFile

from raf.errors import RafError
from raf.page.model import PageRef
from raf.pipeline.browse import pages_called
from raf.pipeline.review import export_decisions, import_decisions
from raf.review.decisions import Contradiction, Decision, NamedPage, Verdict
from raf.store.catalog_index import product_members
from raf.values.tokens import normalise_identifier
from raf.web.explorer.visit import Pager, Start, Visit

ENTRIES_PER_VIEW = 50
MAX_UPLOAD_MB = 10
MAX_FORM_FIELDS = 100
MAX_SPLIT_FROM = 2000
"""Of a larger product, pages are split from an even sample. Each pair is a row of the export."""
FILE_NAME = "decisions.csv"

router = APIRouter()


async def _read_form(visit: Visit) -> AsyncIterator[FormData]:
    """The body is read only once the visitor is known to have the right to write."""
    if not visit.visitor.may_write:
        raise HTTPException(HTTPStatus.FORBIDDEN, "Deciding needs the right to edit the DAG raf_link.")
    length = visit.request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > MAX_UPLOAD_MB * 1_000_000:
        message = f"Send at most {MAX_UPLOAD_MB} MB. `raf decisions import` takes larger files."
        raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
    async with visit.request.form(max_files=1, max_fields=MAX_FORM_FIELDS) as form:
        yield form


Form = Annotated[FormData, Depends(_read_form)]


@router.get("/decisions")
def decision_log(visit: Visit, start: Start = 0) -> Response:
    pager = Pager(start, ENTRIES_PER_VIEW, len(visit.entries))
    return visit.render("decisions", entries=visit.entries[::-1][pager.window], pager=pager)


@router.get(f"/{FILE_NAME}")
def export_file(visit: Visit) -> Response:
    with TemporaryDirectory() as folder:
        export_decisions(visit.collection, path := Path(folder, FILE_NAME))
        headers = {"Content-Disposition": f'attachment; filename="{FILE_NAME}"', "Cache-Control": "private, no-cache"}
        return Response(path.read_bytes(), media_type="text/csv", headers=headers)


@router.post("/decisions")
def decide(visit: Visit, form: Form) -> Response:
    try:
        added = visit.log.add([_decision(visit, form)], visit.visitor.name)
    except RafError as error:
        return _refused(visit, form, error)
    return _back(visit, form, done="decided" if added else "known")


@router.post("/decisions/{number}/undo")
def undo(visit: Visit, form: Form, number: int) -> Response:
    try:
        visit.log.undo(number, visit.visitor.name)
    except RafError as error:
        return _refused(visit, form, error)
    return _back(visit, form, done="undone")


@router.post("/decisions/import")
def import_file(visit: Visit, form: Form) -> Response:
    upload = form.get("file")
    if not isinstance(upload, UploadFile):
        return _refused(visit, form, RafError("Choose a file to import."))
    with TemporaryDirectory() as folder:
        (path := Path(folder, FILE_NAME)).write_bytes(upload.file.read())
        try:
            count = import_decisions(visit.collection, path, visit.visitor.name)
        except RafError as error:
            return _refused(visit, form, type(error)(str(error).replace(str(path), upload.filename or FILE_NAME)))
    return _back(visit, form, done="imported", count=count)


def _decision(visit: Visit, form: FormData) -> Decision:
    """Each `page` is set against each `other`, or in a split against the rest of its product."""
    if form.get("verdict") not in list(Verdict):
        raise RafError(f"The verdict must be one of: {', '.join(Verdict)}.")
    verdict, who, now = Verdict(str(form["verdict"])), visit.visitor.name, datetime.now(UTC)
    if verdict is Verdict.NOT_IDENTIFIER:
        if not (identifier := normalise_identifier(str(form.get("identifier", "")))):
            raise RafError("Say what is not an identifier.")
        return Decision(verdict, who, now, identifier=identifier)
    pages, others = ([_page(visit, str(token)) for token in form.getlist(name)] for name in ("page", "other"))
    if form.get("split") and pages:
        others = _rest_of_product(visit, pages[0])
    if not (pairs := tuple(product(pages, (other for other in others if other not in pages)))):
        raise RafError("Choose two pages: to split a product, tick some of its pages and leave at least one.")
    return Decision(verdict, who, now, pairs)


def _rest_of_product(visit: Visit, page: NamedPage) -> list[NamedPage]:
    """Also the pages that were not in view, which might otherwise leave with the ones that are split off."""
    link = visit.result.page(page.ref)
    members = product_members(visit.result, link.product) if link and link.product else []
    positions = (position for position, _ in members[:: len(members) // MAX_SPLIT_FROM + 1])
    return [NamedPage(other.ref, other.name) for other in visit.result.at(positions)]


def _page(visit: Visit, token: str) -> NamedPage:
    """By what `Visit.token` made, or by the name or URL that someone typed."""
    try:
        found = list(filter(None, [visit.result.page(msgspec.json.decode(token, type=PageRef))]))
    except msgspec.DecodeError:
        found = pages_called(visit.result, token.strip())
    if len(found) != 1:
        raise RafError(f"The last result has {'more than one' if found else 'no'} page called {token}.")
    return NamedPage(found[0].ref, found[0].name)


def _origin(visit: Visit, form: FormData) -> str:
    """The page that the form was on. It is never outside the explorer."""
    back = str(form.get("back", ""))
    return back if back.startswith(visit.home) else visit.url("decisions")


def _back(visit: Visit, form: FormData, **note: str | int) -> Response:
    origin = _origin(visit, form)
    return RedirectResponse(f"{origin}{'&' if '?' in origin else '?'}{urlencode(note)}", HTTPStatus.SEE_OTHER)


def _refused(visit: Visit, form: FormData, error: RafError) -> Response:
    status = HTTPStatus.CONFLICT if isinstance(error, Contradiction) else HTTPStatus.BAD_REQUEST
    return visit.render("refused", status, reason=str(error), back=_origin(visit, form))
