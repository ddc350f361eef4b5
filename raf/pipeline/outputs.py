"""The tables that a job writes, whatever their file format."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from itertools import starmap
from typing import NamedTuple

from msgspec.structs import astuple

from raf.catalog.history.offers import OfferHistory
from raf.discover.report import ExtractorReport, IterationReport
from raf.pipeline.history_tables import change_rows, period_rows, with_histories
from raf.pipeline.job import Job
from raf.pipeline.linked_offers import LinkedOffer, linked_offers, main_offers
from raf.pipeline.master import match_rows
from raf.pipeline.offers import read_offers, wrapper_rows
from raf.resolve.lasting_ids import pair_links
from raf.resolve.result import PageLink
from raf.store.continuity import previous_links
from raf.store.finish import read_id_history
from raf.store.master import read_report
from raf.store.shards import read_skips
from raf.tabular.write import Row, RowGroups
from raf.wrappers.export import WrapperRow

_HEAD_AND_TAIL = ("sources", "extractors_kept", "extractors_dropped", "identifiers", "links")


class Table(NamedTuple):
    columns: Mapping[str, type]
    rows: Iterable[Row]
    """Read from the store as they are asked for, once."""


def links(job: Job) -> Table:
    columns = _columns("page site product model confidence basis source url title", confidence=float)
    rows = (
        (p.name, p.ref.site, p.product, p.model, _rounded(p.confidence), p.basis, p.source, p.url, p.title)
        for p in job.result().brief_links()
    )
    return Table(columns, rows)


def candidates(job: Job) -> Table:
    rows = (
        (page.name, page.ref.site, other.name, other.ref.site, other.probability, other.is_linked)
        for page in job.result().links()
        for other in page.candidates
    )
    return Table(_columns("page site other_page other_site probability linked", probability=float, linked=bool), rows)


def identifiers(job: Job) -> Table:
    rows = (
        (page.name, found.value, page.ref.site, found.kind, found.scope, found.extractor, found.text)
        for page in job.result().links()
        for found in page.identifiers
    )
    return Table(_columns("page identifier site kind scope extractor text"), rows)


def attributes(job: Job) -> Table:
    found = main_offers(job.result().brief_links(), read_offers(job))
    rows = RowGroups((offer.name, offer.attributes(), offer.ref.site) for _, offer in found)
    return Table(_columns("page attribute value site"), rows)


def offers(job: Job) -> Table:
    columns = _columns(
        "page site product title brand sku price currency availability condition url first_seen last_seen status "
        "model variant gtin part_number net_quantity net_unit pack_count colour size seller",
        price=Decimal,
        first_seen=datetime,
        last_seen=datetime,
        net_quantity=float,
        pack_count=int,
    )
    found = with_histories(job.result(), linked_offers(job.result().brief_links(), read_offers(job)))
    return Table(columns, starmap(_offer_row, found))


def offer_changes(job: Job) -> Table:
    columns = _columns("page site product change old new seen currency variant", seen=datetime)
    return Table(columns, change_rows(job.result()))


def offer_history(job: Job) -> Table:
    columns = _columns(
        "page site product variant first_seen last_seen status price currency availability condition "
        "net_quantity net_unit pack_count",
        first_seen=datetime,
        last_seen=datetime,
        price=Decimal,
        net_quantity=float,
        pack_count=int,
    )
    return Table(columns, period_rows(job.result()))


def matches(job: Job) -> Table:
    columns = _columns(
        "page site master_id probability product variant price currency availability condition status "
        "master_price master_currency",
        probability=float,
        price=Decimal,
        master_price=Decimal,
    )
    return Table(columns, match_rows(job))


def master_duplicates(job: Job) -> Table:
    columns = _columns("master_id other_master_id probability reason title other_title", probability=float)
    report = read_report(job.result())
    return Table(columns, map(astuple, report.duplicates if report else ()))


def wrappers(job: Job) -> Table:
    return Table(dict.fromkeys(WrapperRow._fields, str), wrapper_rows(job))


def skipped(job: Job) -> Table:
    rows = ((skip.reason, skip.where, skip.detail, crawl) for crawl, skip in read_skips(job.record))
    return Table(_columns("reason where detail crawl"), rows)


def iterations(job: Job) -> Table:
    counts = {f"{name}_{part}": int for name in _HEAD_AND_TAIL for part in ("head", "tail")}
    columns = {"iteration": int, **counts, "new_identifiers": int, "seconds": float}
    return Table(columns, map(_iteration_row, job.iterations()))


def id_history(job: Job) -> Table:
    rows = ((job_id, c.level, c.change, c.old_id, c.new_id) for job_id, c in read_id_history(job.record))
    return Table(_columns("job level change old_id new_id", job=int), rows)


def changes(job: Job) -> Table:
    return Table(_columns("page site change product model previous_product previous_model"), _change_rows(job))


def extractors(job: Job) -> Table:
    columns = _columns(
        "extractor site source xpath label kept reason belief coverage samples", kept=bool, belief=float, coverage=float
    )
    return Table(columns, map(_extractor_row, job.result().extractors()))


def sources(job: Job) -> Table:
    columns = _columns(
        "source site category pages is_head iteration community reason",
        pages=int,
        is_head=bool,
        iteration=int,
        community=int,
    )
    found = job.result().sources()
    return Table(
        columns, ((s.key, s.site, s.category, s.pages, s.is_head, s.iteration, s.community, s.reason) for s in found)
    )


RESULT_TABLES = (
    links,
    offers,
    candidates,
    identifiers,
    attributes,
    wrappers,
    skipped,
    iterations,
    changes,
    id_history,
    offer_changes,
)
"""Every job writes these as CSV, each under its function's name."""

MASTER_TABLES = (matches, master_duplicates)
"""A job with a master catalogue writes these too."""


def _columns(names: str, **types: type) -> dict[str, type]:
    return {name: types.get(name, str) for name in names.split()}


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 3)


def _offer_row(linked: LinkedOffer, past: OfferHistory | None) -> Row:
    o, (product, model) = linked.offer, linked.ids
    terms = o.price, o.currency, o.availability, o.condition
    history = (
        (past.first_seen, past.last_seen, "gone" if past.is_gone else "listed") if past else (None, None, "listed")
    )
    codes = o.variant, " ".join(o.gtins), " | ".join(o.part_numbers)
    item = o.net_quantity, o.net_unit, o.pack_count, o.colour, o.size
    url = o.url or linked.link.url
    return o.name, o.ref.site, product, o.title, o.brand, o.sku, *terms, url, *history, model, *codes, *item, o.seller


def _iteration_row(report: IterationReport) -> Row:
    counts = (getattr(getattr(report, name), part) for name in _HEAD_AND_TAIL for part in ("head", "tail"))
    return report.number, *counts, report.new_identifiers, _rounded(report.seconds)


def _extractor_row(e: ExtractorReport) -> Row:
    scores = _rounded(e.belief), _rounded(e.coverage)
    return e.key, e.site, e.source, e.xpath, e.label, e.kept, e.reason, *scores, " | ".join(e.samples)


def _change_rows(job: Job) -> Iterator[Row]:
    previous = job.result().previous()
    regrouped = {(c.old_id, c.new_id): c.change for job_id, c in read_id_history(job.record) if job_id == job.id}
    for before, after in pair_links(previous_links(job.record, previous), job.result().brief_links()):
        old, new = _ids(before), _ids(after)
        if after and not before:
            yield after.name, after.ref.site, "added", *new, *old
        elif before and not after:
            yield before.name, before.ref.site, "removed", *new, *old
        elif after and old != new:
            change = regrouped.get((old[0], new[0])) or regrouped.get((old[1], new[1])) or "changed"
            yield after.name, after.ref.site, change, *new, *old


def _ids(link: PageLink | None) -> tuple[str, str]:
    return (link.product, link.model) if link else ("", "")
