"""The JSON endpoint that looks offers up, and its OpenAPI description."""

import logging
import threading
from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Annotated, Any

import msgspec
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from msgspec import Meta, Struct

from raf.crawl.limits import MEBIBYTE
from raf.errors import RafError
from raf.resolve.answers import Match
from raf.store.collection import Collection, LastResult, last_results
from raf.store.database import Database, StoreError
from raf.store.result import Result
from raf.web.base import MATCH_PATH, NO_STORE, root

OPENAPI_PATH = "/api/openapi.json"

MOST_OFFERS = 100
MOST_MEBIBYTES = 16
"""Of one request, so that none holds the server for long. The largest page that a crawl may have fits."""

log = logging.getLogger(__name__)

_EXAMPLE = {
    "offers": [
        {"id": "7", "site": "alder.example", "title": "Brevik KT-200 kettle, 1.7 l", "price": "24.90 EUR"},
        {"url": "https://birch.example/kt-200", "html": "<html><h1>Brevik KT-200 kettle</h1></html>"},
    ]
}


class MatchRequest(Struct, frozen=True):
    """An offer is a record with the fields of any feed, or a page as `url` and `html`."""

    offers: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=MOST_OFFERS)]


class MatchResponse(Struct, frozen=True):
    """At least one match for each offer, in their order, from the result of this job."""

    job: int
    matches: list[Match]


class Refusal(Struct, frozen=True):
    """Why the request has no answer."""

    error: str


class _Results:
    """Each collection's last result, kept while it is the last, since it holds the matcher and the index."""

    def __init__(self) -> None:
        self._loaded: dict[Collection, tuple[LastResult, Result]] = {}
        self._loading = threading.Lock()

    def of(self, collection: Collection, last: LastResult) -> Result:
        if (known := self._loaded.get(collection)) and known[0] == last:
            return known[1]
        with self._loading:
            if (known := self._loaded.get(collection)) is None or known[0] != last:
                result = collection.result()
                result.match([])  # Loads it once, for all requests that wait.
                known = self._loaded[collection] = last, result
            return known[1]


def add_lookups(app: FastAPI, database_url: Callable[[], str], usual_collection: str) -> None:
    """The app's owner sees to it that only those who may read get here."""
    results = _Results()

    def answer(name: str, body: bytes) -> MatchResponse:
        offers, last = _offers_in(body), last_results(Database.open(database_url()))
        result = results.of(collection := _collection(last, name, usual_collection), last[collection])
        return MatchResponse(result.job_id, result.match(offers))

    async def match(request: Request) -> Response:
        try:
            body = await _read_body(request)
            return _json(await run_in_threadpool(answer, request.query_params.get("collection", ""), body))
        except HTTPException as refusal:
            return _json(Refusal(refusal.detail), refusal.status_code)
        except StoreError as error:  # Its words name the database's host and user.
            log.error("%s", error)
            return _json(
                Refusal("The store cannot be read. The server's log says why."), HTTPStatus.SERVICE_UNAVAILABLE
            )
        except RafError as error:
            return _json(Refusal(str(error)), HTTPStatus.CONFLICT)

    app.add_route(MATCH_PATH, match, methods=["POST"])
    app.add_route(OPENAPI_PATH, lambda request: _json(_description(root(request))))


async def _read_body(request: Request) -> bytes:
    # A browser sends this type to another origin only with that origin's leave, so no foreign page can send a request.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send JSON, with Content-Type: application/json.")
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > MOST_MEBIBYTES * MEBIBYTE:
            raise _too_large(f"{MOST_MEBIBYTES} MiB")
    return bytes(body)


def _offers_in(body: bytes) -> list[dict[str, Any]]:
    try:
        asked = msgspec.json.decode(body.decode("utf-8-sig"))
        if isinstance(asked, dict) and isinstance(offers := asked.get("offers"), list) and len(offers) > MOST_OFFERS:
            raise _too_large(f"{MOST_OFFERS} offers")
        return msgspec.convert(asked, MatchRequest).offers
    except (ValueError, RecursionError) as error:
        message = f'{error}. Send UTF-8 such as {{"offers": [{{"title": "Brevik KT-200 kettle"}}]}}.'
        raise HTTPException(HTTPStatus.BAD_REQUEST, message) from error


def _too_large(limit: str) -> HTTPException:
    return HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"Send at most {limit} at once. `raf match` takes more.")


def _collection(collections: Iterable[Collection], name: str, usual: str) -> Collection:
    known = {collection.name: collection for collection in collections}
    if not name and len(known) == 1:
        return next(iter(known.values()))
    if found := known.get(name or usual):
        return found
    message = f"The store has no collection {name or usual}. Name one with ?collection=: {', '.join(known) or 'none'}."
    raise HTTPException(HTTPStatus.NOT_FOUND, message)


def _json(value: object, status: int = HTTPStatus.OK) -> Response:
    return Response(msgspec.json.encode(value), status, NO_STORE, "application/json")


def _description(prefix: str) -> dict[str, object]:
    kinds = MatchRequest, MatchResponse, Refusal
    (asked, answered, refused), schemas = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )

    def response(words: str, schema: object = refused) -> dict[str, object]:
        return {"description": words, "content": {"application/json": {"schema": schema}}}

    operation = {
        "operationId": "match",
        "summary": "Say which known product each offer is. Nothing is changed.",
        "parameters": [{"name": "collection", "in": "query", "schema": {"type": "string"}}],
        "requestBody": {"required": True, "content": {"application/json": {"schema": asked, "example": _EXAMPLE}}},
        "responses": {
            "200": response("The answers. An offer that cannot be read has a `problem`.", answered),
            "400": response("The body is not such JSON."),
            "404": response("There is no such collection."),
            "409": response("The collection has no result with a matcher yet."),
            "413": response(f"More than {MOST_OFFERS} offers, or {MOST_MEBIBYTES} MiB."),
            "415": response("The content type is not application/json."),
            "503": response("The store cannot be read."),
        },
    }
    login = {"type": "http", "scheme": "bearer", "description": "Airflow's token. `raf serve` needs none."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "RAF look-ups", "version": "1"},
        "servers": [{"url": prefix or "/"}],
        "paths": {MATCH_PATH: {"post": operation}},
        "security": [{}, {"airflow": []}],
        "components": {"schemas": schemas, "securitySchemes": {"airflow": login}},
    }
