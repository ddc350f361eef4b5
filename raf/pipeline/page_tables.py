"""The tables with rows for each page. They take any run of pages, so that one reading of the result fills them all."""

from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal

from raf.catalog.history.offers import Period
from raf.offers.model import Offer
from raf.pipeline.output_table import OutputTable, columns_of, rounded
from raf.pipeline.result_pages import ResultPage
from raf.tabular.write import Row, RowGroups

Pages = Sequence[ResultPage]
PageTable = Callable[[Pages], OutputTable]
"""Of no pages it gives the columns alone."""

PAGES_A_RUN = 1000
"""So many are in memory at a time."""


def links(pages: Pages) -> OutputTable:
    rows = (
        (p.name, p.ref.site, p.product, p.model, rounded(p.confidence), p.basis, p.source, p.url, p.title)
        for p, _, _ in pages
    )
    return OutputTable(columns_of("page site product model confidence basis source url title", confidence=float), rows)


def candidates(pages: Pages) -> OutputTable:
    columns = columns_of("page site other_page other_site probability linked", probability=float, linked=bool)
    rows = (
        (link.name, link.ref.site, other.name, other.ref.site, other.probability, other.is_linked)
        for link, _, _ in pages
        for other in link.candidates
    )
    return OutputTable(columns, rows)


def identifiers(pages: Pages) -> OutputTable:
    rows = (
        (link.name, found.value, link.ref.site, found.kind, found.scope, found.extractor, found.text)
        for link, _, _ in pages
        for found in link.identifiers
    )
    return OutputTable(columns_of("page identifier site kind scope extractor text"), rows)


def attributes(pages: Pages) -> OutputTable:
    rows = RowGroups((main.name, main.attributes(), main.ref.site) for page in pages for main in page.offers[:1])
    return OutputTable(columns_of("page attribute value site"), rows)


def offers(pages: Pages) -> OutputTable:
    columns = columns_of(
        "page site product title brand sku price currency availability condition url first_seen last_seen status "
        "model variant gtin part_number net_quantity net_unit pack_count colour size seller",
        price=Decimal,
        first_seen=datetime,
        last_seen=datetime,
        net_quantity=float,
        pack_count=int,
    )
    return OutputTable(columns, (_offer_row(page, offer) for page in pages for offer in page.offers))


def offer_changes(pages: Pages) -> OutputTable:
    rows = (
        (*_named(page, history.variant), c.kind, c.old, c.new, c.seen, c.currency, history.variant)
        for page in pages
        for history in page.histories
        for c in history.news
    )
    return OutputTable(columns_of("page site product change old new seen currency variant", seen=datetime), rows)


def offer_history(pages: Pages) -> OutputTable:
    columns = columns_of(
        "page site product variant first_seen last_seen status price currency availability condition "
        "net_quantity net_unit pack_count",
        first_seen=datetime,
        last_seen=datetime,
        price=Decimal,
        net_quantity=float,
        pack_count=int,
    )
    rows = (
        (*_named(page, history.variant), history.variant, *_period_cells(period))
        for page in pages
        for history in page.histories
        for period in history.periods
    )
    return OutputTable(columns, rows)


def _named(page: ResultPage, variant: str) -> Row:
    return page.link.name, page.link.ref.site, page.ids(variant)[0]


def _offer_row(page: ResultPage, o: Offer) -> Row:
    (product, model), past = page.ids(o.variant), page.history(o.variant)
    terms = o.price, o.currency, o.availability, o.condition
    history = (
        (past.first_seen, past.last_seen, "gone" if past.is_gone else "listed") if past else (None, None, "listed")
    )
    codes = o.variant, " ".join(o.gtins), " | ".join(o.part_numbers)
    item = o.net_quantity, o.net_unit, o.pack_count, o.colour, o.size
    url = o.url or page.link.url
    return o.name, o.ref.site, product, o.title, o.brand, o.sku, *terms, url, *history, model, *codes, *item, o.seller


def _period_cells(period: Period) -> Row:
    t = period.terms
    terms = (t.price, t.currency, t.availability, t.condition) if t else (None, "", "", "")
    amount = (t.net_quantity, t.net_unit, t.pack_count) if t else (None, "", None)
    return period.first_seen, period.last_seen, "listed" if t else "gone", *terms, *amount
