"""One request to a collection's pages: who asks, which result they see, and how to link and answer."""

from functools import cached_property
from http import HTTPStatus
from typing import Annotated, NamedTuple
from urllib.parse import urlencode

import msgspec
from fastapi import Depends, HTTPException, Query, Request, Response

from raf.catalog.master import MasterProduct
from raf.errors import RafError
from raf.page.model import MASTER_SITE, PageRef
from raf.pipeline.compare import pages_meant, product_meant
from raf.resolve.result import PageLink
from raf.review.decisions import Entry
from raf.store.collection import list_collections
from raf.store.master import has_master, master_of
from raf.store.review import DecisionLog
from raf.web.base import render, root
from raf.web.explorer.applying import Applier
from raf.web.explorer.worked_out import WorkedOut, worked_out
from raf.web.visitor import Visitor

PREFIX = "/explore"

Start = Annotated[int, Query(ge=0, le=10**9)]
"""How many rows of a long list to pass over."""


class Pager(NamedTuple):
    start: int
    size: int
    total: int

    @property
    def window(self) -> slice:
        return slice(self.start, self.start + self.size)


class _Visit:
    def __init__(self, request: Request, collection_id: int) -> None:
        self.request = request
        self.visitor: Visitor = request.state.visitor
        self.applier: Applier | None = request.state.applier
        collections = {collection.id: collection for collection in list_collections(request.state.database)}
        if collection_id not in collections:
            raise not_found("This store has no such collection.")
        self.collection, self.is_only_collection = collections[collection_id], len(collections) == 1
        self.result = self.collection.result()
        self.log = DecisionLog(self.collection)
        self.home = f"{root(request)}{PREFIX}/{collection_id}/"

    @cached_property
    def entries(self) -> list[Entry]:
        return self.log.entries()

    @cached_property
    def has_master(self) -> bool:
        return has_master(self.result)

    def master_row(self, product: str) -> MasterProduct | None:
        return master_of(self.result, product) if self.has_master else None

    @cached_property
    def worked_out(self) -> WorkedOut:
        return worked_out(self.result)

    def pages_meant(self, text: str) -> list[PageLink]:
        """By what `token` made, or by what someone typed for a page or a product."""
        if link := self.page_of_token(text):
            return [link]
        pages, product = pages_meant(self.result, text), product_meant(self.result, text)
        if product and product[0].product != pages[0].product:
            raise RafError(
                f"{text} is the name of a page and the id of another product. Write {pages[0].ref.site}:{text} for "
                "the page, or give the product's address in the explorer."
            )
        return pages

    def page_of_token(self, token: str) -> PageLink | None:
        try:
            return self.result.page(msgspec.json.decode(token, type=PageRef))
        except msgspec.DecodeError:
            return None

    def url(self, path: str = "", /, **query: str | int) -> str:
        return f"{self.home}{path}?{urlencode(query)}".removesuffix("?")

    def page_url(self, link: PageLink) -> str:
        if link.ref.site == MASTER_SITE:
            return self.url("master/product", id=link.name)
        return self.url(f"products/{link.product}") if link.product else self.url("page", **link.ref._asdict())

    def here(self, **changes: str | int) -> str:
        """This page's own URL, without the note of what was just done."""
        query = {name: value for name, value in self.request.query_params.items() if name not in ("done", "count")}
        return self.url(self.request.url.path.partition(self.home)[2], **(query | changes))

    def render(self, template: str, status: int = HTTPStatus.OK, **context: object) -> Response:
        waiting = sum(entry.is_waiting for entry in self.entries)
        return render(self.request, f"explorer/{template}.html", status, visit=self, waiting=waiting, **context)

    @staticmethod
    def token(ref: PageRef) -> str:
        """Names a page in a form. It stays true if a newer result arrives before the form is sent."""
        return msgspec.json.encode(ref).decode()


Visit = Annotated[_Visit, Depends(_Visit)]


def not_found(message: str) -> HTTPException:
    return HTTPException(HTTPStatus.NOT_FOUND, message)
