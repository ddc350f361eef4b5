"""Building a catalogue. Alignment and trust are learnt from samples, and then every product is fused."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryFile

from msgspec.structs import replace

from raf.catalog.fields import Profile, profile_site
from raf.catalog.fusion import ballots, fuse
from raf.catalog.record import CatalogSummary, MapRow, ProductRecord
from raf.catalog.sampling import sample_groups
from raf.catalog.schema import Schema, align
from raf.catalog.statements import with_sections
from raf.catalog.trust import Trust, estimate_trust
from raf.offers.model import Offer
from raf.page.model import PageRef
from raf.pipeline.browse import overview
from raf.pipeline.catalog_spool import Spool
from raf.pipeline.linked_offers import main_offers
from raf.store.catalog import finish_catalog, save_records
from raf.store.histories import gone_pages
from raf.store.result import Result


def build(result: Result, offers: Iterable[Offer], folder: Path) -> None:
    """`offers` are those of the result's pages, in their order."""
    pages = main_offers(result.links(), offers)
    # Beside the output, since the system's temporary folder is often memory. The file has no name, and leaves no trace.
    with TemporaryFile(dir=folder if folder.is_dir() else None) as file:
        spool = Spool(file)
        profiles = [
            profile
            for site, of_site in groupby(pages, key=lambda page: page[0].ref.site)
            for profile in profile_site(site, spool.add_site(site, with_sections(of_site)))
        ]
        schema = _learn_schema(spool, profiles)
        trust = _learn_trust(spool, schema)
        counts: Counter[str] = Counter()
        save_records(result, _marking_gone(_fuse_all(spool, schema, trust, counts), gone_pages(result)))
    overview(result)  # So that the explorer's first visitor need not wait for its index.
    finish_catalog(result, _summary(schema, trust, counts), sorted(_map_rows(profiles, schema)))


def _learn_schema(spool: Spool, profiles: list[Profile]) -> Schema:
    """From models, which span more sites than products do, and whose products differ in little."""
    return align(profiles, map(spool.read, sample_groups(spool.shuffled_groups("model"))))


def _learn_trust(spool: Spool, schema: Schema) -> Trust:
    products = map(spool.read, sample_groups(spool.shuffled_groups("product")))
    return estimate_trust(ballot for pages in products for ballot in ballots([page for _, page in pages], schema))


def _fuse_all(spool: Spool, schema: Schema, trust: Trust, counts: Counter[str]) -> Iterator[ProductRecord]:
    for positions in spool.groups("product"):
        links, pages = zip(*spool.read(positions), strict=True)
        record = fuse(links, pages, schema, trust)
        conflicts = sum(len(fact.candidates) > 1 for fact in record.facts)
        counts.update(products=1, offers=len(record.offers), facts=len(record.facts), conflicts=conflicts)
        yield record


def _marking_gone(records: Iterable[ProductRecord], gone: set[PageRef]) -> Iterator[ProductRecord]:
    for record in records:
        yield replace(record, offers=tuple(replace(o, is_gone=True) if o.ref in gone else o for o in record.offers))


def _summary(schema: Schema, trust: Trust, counts: Counter[str]) -> CatalogSummary:
    facets = {meaning.facet for meaning in schema.values()}
    return CatalogSummary(
        products=counts["products"],
        offers=counts["offers"],
        fields=len(schema),
        facets=len(facets),
        attributes=len({facet.attribute for facet in facets}),
        facts=counts["facts"],
        conflicts=counts["conflicts"],
        reliability=trust.reliability,
        copying=trust.copying,
    )


def _map_rows(profiles: list[Profile], schema: Schema) -> Iterator[MapRow]:
    for profile in profiles:
        facet = schema[profile.field].facet
        yield MapRow(*profile.field, facet.attribute, facet.name, facet.unit.symbol, profile.pages)
