"""Reading a form that changes something, and answering it."""

from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData

from raf.errors import RafError
from raf.review.decisions import Contradiction
from raf.web.explorer.visit import Visit

MAX_UPLOAD_MB = 10
MAX_FORM_FIELDS = 100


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


def _origin(visit: Visit, form: FormData) -> str:
    """The page that the form was on. It is never outside the explorer."""
    back = str(form.get("back", ""))
    return back if back.startswith(visit.home) else visit.url("decisions")


def back(visit: Visit, form: FormData, **note: str | int) -> Response:
    origin = _origin(visit, form)
    return RedirectResponse(f"{origin}{'&' if '?' in origin else '?'}{urlencode(note)}", HTTPStatus.SEE_OTHER)


def refused(visit: Visit, form: FormData, error: RafError) -> Response:
    status = HTTPStatus.CONFLICT if isinstance(error, Contradiction) else HTTPStatus.BAD_REQUEST
    return visit.render("refused", status, reason=str(error), back=_origin(visit, form))
