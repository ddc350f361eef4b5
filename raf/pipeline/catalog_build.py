"""Building a catalogue: sites are profiled, alignment and trust are learnt from samples, and products are fused.

Pages come site by site and are fused product by product, so they are dealt out anew in between.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby

import numpy as np
import pyarrow
from msgspec.structs import replace

from raf.arrow import decoded, encoded, joined_columns, rows, split_by
from raf.catalog.fields import LinkedPage, Profile, profile_site
from raf.catalog.fusion import ballots, fuse
from raf.catalog.record import CatalogSummary, MapRow, ProductRecord
from raf.catalog.sampling import Members
from raf.catalog.schema import PackedSchema, Schema, align
from raf.catalog.statements import with_sections
from raf.catalog.trust import Trust, estimate_trust
from raf.keys import keys_of
from raf.offers.model import Offer
from raf.pipeline import batches
from raf.pipeline.batches import result_batches, sizes_of
from raf.pipeline.browse import overview
from raf.pipeline.job import Job
from raf.pipeline.linked_offers import LinkedOffer, main_offers
from raf.pipeline.offers import offer_source
from raf.pipeline.state import SavedState, catalog_state
from raf.pipeline.steps import ShardWork, Step
from raf.store.catalog import finish_catalog, has_catalog, save_records
from raf.store.histories import gone_pages
from raf.store.result import Result


def profile_batch(result: Result, state: SavedState, number: int, sites: list[str], offers: Iterable[Offer]) -> None:
    """`offers` are those of these sites."""
    pages, profiles, gone = list[LinkedPage](), list[Profile](), gone_pages(result, sites)
    for site, own in groupby(main_offers(result.links_of(sites), offers), key=lambda page: page[0].ref.site):
        of_site = [(replace(link, evidence=(), candidates=()), offer) for link, offer in with_sections(own)]
        profiles += profile_site(site, of_site)
        pages += of_site
    members = {
        "product": keys_of(link.product for link, _ in pages),
        "model": keys_of(link.model for link, _ in pages),
        "statements": np.array([len(offer.specifications) for _, offer in pages], np.int32),
    }
    is_gone = np.array([link.ref in gone for link, _ in pages], bool)
    state.put(f"pages/{number}", pyarrow.table({"page": encoded(pages), "is_gone": is_gone}))
    state.put(f"members/{number}", pyarrow.table(members))
    state.put(f"sites/{number}", Counter(link.ref.site for link, _ in pages))
    state.put(f"profiles/{number}", profiles)


def learn_catalog(job: Job) -> None:
    """After `PROFILE`. It also deals the products into the shards of `FUSE`."""
    state, numbers = catalog_state(job), list(_batches(job))
    if not numbers or state.has("shards"):
        return
    sites = {site: size for at in numbers for site, size in state.get(f"sites/{at}", dict[str, int]).items()}
    products, models, statements = joined_columns((state.table(f"members/{at}") for at in numbers), *_MEMBERS)
    members = Members(sites, statements)
    profiles = [profile for at in numbers for profile in state.get(f"profiles/{at}", list[Profile])]
    # Models span more sites than products do, and their products differ in little.
    schema = align(profiles, _read(state, numbers, members.sample(models)))
    sample = _read(state, numbers, members.sample(products))
    state.put("trust", estimate_trust(b for pages in sample for b in ballots([offer for _, offer in pages], schema)))
    state.put("schema", PackedSchema.of(schema))
    state.put("map", sorted(_map_rows(profiles, schema)))
    state.put("shards", _deal(state, numbers, members.numbered(products)))


def finish_building(job: Job) -> None:
    """After `FUSE`."""
    result, state = job.result(), catalog_state(job)
    if has_catalog(result):
        return
    counts = sum((Counter(state.get(f"counts/{shard}", dict[str, int])) for shard in _shards(job)), Counter[str]())
    summary = _summary(state.get("schema", PackedSchema).unpacked(), state.get("trust", Trust), counts)
    overview(result)  # So that the explorer's first visitor need not wait for its index.
    finish_catalog(result, summary, state.get("map", list[MapRow]))
    state.clear()


def _batches(job: Job) -> dict[int, int]:
    return {} if has_catalog(result := job.result()) else sizes_of(result_batches(result))


def _prepare_profiles(job: Job) -> ShardWork:
    result, offers = job.result(), offer_source(job)
    sites = [list(batch.sites) for batch in result_batches(result)]
    return lambda number: profile_batch(result, catalog_state(job), number, sites[number], offers(sites[number]))


def _shards(job: Job) -> dict[int, int]:
    return {} if has_catalog(job.result()) else catalog_state(job).get("shards", dict[int, int])


def _prepare_fusion(job: Job) -> ShardWork:
    state = catalog_state(job)
    return partial(
        _fuse_shard, job.result(), state, state.get("schema", PackedSchema).unpacked(), state.get("trust", Trust)
    )


PROFILE = Step("pages profiled", _batches, _prepare_profiles, state=catalog_state)
FUSE = Step("pages fused", _shards, _prepare_fusion, state=catalog_state)

_MEMBERS = "product", "model", "statements"


def _numbered_pages(state: SavedState, numbers: list[int]) -> Iterator[tuple[int, pyarrow.Table]]:
    """Each batch's, with the position of its first."""
    first = 0
    for number in numbers:
        yield first, (pages := state.table(f"pages/{number}"))
        first += len(pages)


def _read(state: SavedState, numbers: list[int], groups: list[list[int]]) -> Iterator[list[LinkedOffer]]:
    """The pages at the positions of each group."""
    wanted = np.sort(np.array([position for group in groups for position in group], np.int64))
    found = pyarrow.concat_tables(
        rows(pages, wanted[slice(*np.searchsorted(wanted, [first, first + len(pages)]))] - first)
        for first, pages in _numbered_pages(state, numbers)
    ).combine_chunks()
    return (decoded(rows(found, np.searchsorted(wanted, group))["page"], LinkedOffer) for group in groups)


def _deal(state: SavedState, numbers: list[int], products: np.ndarray) -> dict[int, int]:
    """`products` has a number for each page's. Gives the pages of each shard."""
    counts, sizes = np.bincount(products), {}
    shards = (counts.cumsum() - counts) // batches.BATCH_PAGES

    def placed(first: int, pages: pyarrow.Table) -> pyarrow.Table:
        own, positions = products[first : first + len(pages)], np.arange(first, first + len(pages))
        return (
            pages.append_column("shard", [shards[own]])
            .append_column("product", [own])
            .append_column("position", [positions])
        )

    ordered = state.ordered((placed(*own) for own in _numbered_pages(state, numbers)), "product", "position")
    for shard, pages in split_by(ordered, "shard"):
        state.put(f"products/{shard}", pages)
        sizes[shard] = len(pages)
    return sizes


def _fuse_shard(result: Result, state: SavedState, schema: Schema, trust: Trust, shard: int) -> None:
    table, counts = state.table(f"products/{shard}"), Counter[str]()
    pages, products = decoded(table["page"], LinkedOffer), table["product"].to_numpy()
    gone = {link.ref for (link, _), is_gone in zip(pages, table["is_gone"].to_numpy(), strict=True) if is_gone}

    def records() -> Iterator[ProductRecord]:
        for _, own in groupby(pages, key=lambda page: page[0].product):
            links, offers = zip(*own, strict=True)
            record = fuse(links, offers, schema, trust)
            conflicts = sum(len(fact.candidates) > 1 for fact in record.facts)
            counts.update(products=1, offers=len(record.offers), facts=len(record.facts), conflicts=conflicts)
            yield replace(record, offers=tuple(replace(o, is_gone=True) if o.ref in gone else o for o in record.offers))

    save_records(result, records(), int(products[0]))
    state.put(f"counts/{shard}", counts)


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
