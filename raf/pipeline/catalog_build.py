"""Building a catalogue. Alignment and trust are learnt from samples, and then every product is fused."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from tempfile import TemporaryFile

from raf.attributes.model import PageAttributes
from raf.catalog.fields import Profile, profile_site
from raf.catalog.fusion import ballots, fuse
from raf.catalog.record import CatalogSummary, MapRow, ProductRecord
from raf.catalog.sampling import sample_groups
from raf.catalog.schema import Schema, align
from raf.catalog.trust import Trust, estimate_trust
from raf.pipeline.attributes import read_attributes
from raf.pipeline.browse import overview
from raf.pipeline.catalog_spool import Spool
from raf.pipeline.job import Job
from raf.resolve.result import PageLink
from raf.store.catalog import finish_catalog, save_records


def build(job: Job) -> None:
    # Beside the output and not in /tmp, which is often memory. The file has no name, so nothing is left behind.
    with TemporaryFile(dir=job.out if job.out.is_dir() else None) as file:
        spool = Spool(file)
        profiles = [
            profile
            for site, pages in groupby(_product_pages(job), key=lambda pair: pair[0].ref.site)
            for profile in profile_site(site, spool.add_site(site, pages))
        ]
        schema = _learn_schema(spool, profiles)
        trust = _learn_trust(spool, schema)
        counts: Counter[str] = Counter()
        save_records(job.result(), _fuse_all(spool, schema, trust, counts))
    overview(job.result())  # So that the explorer's first visitor need not wait for its index.
    finish_catalog(job.result(), _summary(schema, trust, counts), sorted(_map_rows(profiles, schema)))


def _product_pages(job: Job) -> Iterator[tuple[PageLink, PageAttributes]]:
    """Both come in order of site and key."""
    return zip((link for link in job.result().links() if link.product), read_attributes(job), strict=True)


def _learn_schema(spool: Spool, profiles: list[Profile]) -> Schema:
    """From models, which span more sites than products do, and whose products differ in little."""
    models = map(spool.read, sample_groups(spool.shuffled_groups("model")))
    return align(profiles, ([(link.product, page) for link, page in pages] for pages in models))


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
