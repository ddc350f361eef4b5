"""Catalogues made from given links, so that alignment and fusion are tested apart from linking."""

from collections import defaultdict
from decimal import Decimal
from itertools import groupby

from raf.catalog.fields import profile_site
from raf.catalog.formats import catalog_row
from raf.catalog.fusion import ballots, fuse
from raf.catalog.schema import align
from raf.catalog.statements import with_sections
from raf.catalog.trust import estimate_trust
from raf.example import specifications
from raf.offers.model import Offer
from raf.page.model import PageRef
from raf.resolve.result import PageLink


def page(site, product, values, *, key="", title="", brand="", price="", currency="", identifiers=(), **more):
    ref = PageRef(site, key or str(product))
    name, product = "/".join(ref), str(product)
    link = PageLink(ref, name, "", site, title, product, product, "identifier", 1.0, identifiers, ())
    return link, Offer(
        ref,
        name,
        title=title,
        brand=brand,
        price=Decimal(price) if price else None,
        currency=currency,
        specifications=tuple(values.items() if isinstance(values, dict) else values),
        **more,
    )


def generated_pages(shop, products):
    return [page(shop.site, p.key, {name: text for _, name, text in specifications(shop, p)}) for p in products]


class Catalog:
    def __init__(self, pages):
        sites, self._products = defaultdict(list), defaultdict(list)
        by_site = groupby(sorted(pages, key=lambda pair: pair[0].ref), key=lambda pair: pair[0].ref.site)
        for link, attributes in (pair for _, of_site in by_site for pair in with_sections(of_site)):
            sites[link.ref.site].append((link, attributes))
            self._products[link.product].append((link, attributes))
        profiles = [profile for site, found in sites.items() for profile in profile_site(site, found)]
        grouped = [[attributes for _, attributes in group] for group in self._products.values()]
        self.schema = align(profiles, self._products.values())
        self.trust = estimate_trust(ballot for group in grouped for ballot in ballots(group, self.schema))

    def facet(self, site, name):
        return self.schema[site, name].facet.name

    def attribute(self, site, name):
        return self.schema[site, name].facet.attribute

    def record(self, product):
        return fuse(*zip(*self._products[str(product)], strict=True), self.schema, self.trust)

    def row(self, product):
        return catalog_row(self.record(product))

    def values(self, product):
        return {fact["facet"]: fact for fact in self.row(product)["attributes"]}
