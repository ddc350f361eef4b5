"""A shop's pages: one for each product, and the lists and error pages that a crawler picks up between them."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

from msgspec import Struct

from raf.example import offers
from raf.example.design import design_of
from raf.example.goods.families import Good
from raf.example.listings import Listing, make_listing
from raf.example.products import Product
from raf.example.shops import Shop

LIST_LENGTH = 12
ERROR_EVERY = 40

_PROPERTIES = {"gtin": "gtin", "part": "mpn", "sku": "sku"}
_RELATED = ("Customers also viewed", "Kunden kauften auch", "Vous aimerez aussi")
_DETAILS = ("Specifications", "Technische Daten", "Caractéristiques")
_BUY = ("Add to basket", "In den Warenkorb", "Ajouter au panier")
_STOCK = {
    "InStock": ("In stock", "Auf Lager", "En stock"),
    "OutOfStock": ("Out of stock", "Ausverkauft", "Rupture de stock"),
}
_NOT_FOUND = ("Page not found", "Seite nicht gefunden", "Page introuvable")


class ExamplePage(Struct, frozen=True):
    site: str
    path: str
    html: str
    product: Product | Good | None = None
    """None for a page that shows no single product."""
    record: Mapping[str, object] | None = None
    """The page as a scraper would give it."""
    status: int = 200

    @property
    def url(self) -> str:
        return f"https://www.{self.site}/{self.path}"


def shop_pages(shop: Shop, products: Iterable[Product | Good], *, clutter: bool = True) -> Iterator[ExamplePage]:
    """`clutter` adds the lists and the error pages. A page advertises the products just before it."""
    teasers: deque[str] = deque(maxlen=LIST_LENGTH)
    for count, product in enumerate(products, 1):
        listing = make_listing(shop, product)
        yield _listing_page(shop, listing, offers.stock_number(shop, product), list(teasers)[::-1][: shop.related])
        teasers.append(_teaser(shop, listing))
        if clutter and count % LIST_LENGTH == 0:
            yield _list_page(shop, listing, teasers)
        if clutter and count % ERROR_EVERY == 0:
            yield _error_page(shop, listing, status=404 if count % (2 * ERROR_EVERY) else 200)


def product_page(shop: Shop, product: Product | Good, repeat: int = 0) -> ExamplePage:
    """A marketplace has many pages for one product, which `repeat` numbers."""
    sku = offers.stock_number(shop, product) + (f"{repeat:06}" if repeat else "")
    return _listing_page(shop, make_listing(shop, product), sku, ())


def _listing_page(shop: Shop, listing: Listing, sku: str, teasers: Sequence[str]) -> ExamplePage:
    design, microdata, product = design_of(shop), shop.markup == "microdata", listing.product
    title, rows, identifiers = listing.title, listing.rows, offers.identifiers(shop, product, sku)
    price, stock = offers.printed_price(shop, product), _STOCK[offers.availability(shop, product)][shop.tongue]
    codes = ((label, f' itemprop="{_PROPERTIES[kind]}"' * microdata, text) for kind, label, text in identifiers)
    details = (
        (name, ' itemprop="brand"' * (microdata and key == "brand"), escape(text, quote=False))
        for key, name, text in rows
    )
    content = (
        f'<ol class="crumbs"><li><a href="/">{shop.name}</a></li>'
        f'<li><a href="/{listing.department}/">{listing.department_name}</a></li></ol>'
        f'<div class="{design.prefix}"{_scope("Product") * microdata}>'
        f"<h1{_NAME * microdata}>{escape(title)}</h1>{design.pairs('codes', codes)}"
        f'<div class="{design.prefix}-buy"{_OFFER * microdata}><span class="price">{price}</span>'
        f"{_offer_metas(shop, product) if microdata else ''}"
        f'<p class="stock">{stock}</p><button>{_BUY[shop.tongue]}</button></div>'
        f"<h2>{_DETAILS[shop.tongue]}</h2>{design.pairs('specs', details)}</div>"
    )
    if teasers:
        content += f'<div class="{design.prefix}-more"><h2>{_RELATED[shop.tongue]}</h2>{"".join(teasers)}</div>'
    marked = {_PROPERTIES[kind]: text for kind, _, text in identifiers}
    head = _json_ld(shop, listing, marked) if shop.markup == "json-ld" else ""
    specification = {name: text for _, name, text in (*identifiers, *rows)}
    record = {"title": title, "price": price, "availability": stock, "spec": specification}
    html = design.page(shop.language, f"{title} | {shop.name}", content, head)
    return ExamplePage(shop.site, _path(listing, sku), html, product, record)


def _scope(kind: str) -> str:
    return f' itemscope itemtype="https://schema.org/{kind}"'


_NAME = ' itemprop="name"'
_OFFER = f' itemprop="offers"{_scope("Offer")}'


def _offer_markup(shop: Shop, product: Product | Good) -> dict[str, str]:
    return {
        "price": offers.price(shop, product),
        "priceCurrency": shop.currency,
        "availability": f"https://schema.org/{offers.availability(shop, product)}",
    }


def _offer_metas(shop: Shop, product: Product | Good) -> str:
    return "".join(f'<meta itemprop="{name}" content="{text}">' for name, text in _offer_markup(shop, product).items())


def _json_ld(shop: Shop, listing: Listing, codes: dict[str, str]) -> str:
    markup = {
        "@context": "https://schema.org",
        "@type": "Product",
        "name": listing.title,
        "brand": {"@type": "Brand", "name": listing.brand},
        **codes,
        "offers": {"@type": "Offer", **_offer_markup(shop, listing.product)},
    }
    return f'<script type="application/ld+json">{json.dumps(markup)}</script>'


def _path(listing: Listing, sku: str) -> str:
    return f"{listing.department}/{listing.brand.lower()}-{sku}.html"


def _teaser(shop: Shop, listing: Listing) -> str:
    product = listing.product
    url = f"/{_path(listing, offers.stock_number(shop, product))}"
    part_number = product.part_number if "part" in shop.prints else ""
    return design_of(shop).teaser(url, listing.title, part_number, offers.printed_price(shop, product))


def _list_page(shop: Shop, last: Listing, teasers: Iterable[str]) -> ExamplePage:
    design, heading = design_of(shop), last.department_name
    content = f'<h1>{heading}</h1><div class="{design.prefix}-list">{"".join(teasers)}</div>'
    html = design.page(shop.language, f"{heading} | {shop.name}", content)
    return ExamplePage(shop.site, f"{last.department}/page-{last.product.number}.html", html)


def _error_page(shop: Shop, last: Listing, status: int) -> ExamplePage:
    message = _NOT_FOUND[shop.tongue]
    html = design_of(shop).page(
        shop.language, f"{message} | {shop.name}", f'<h1>{message}</h1><a href="/">{shop.name}</a>'
    )
    return ExamplePage(shop.site, f"{last.department}/old-{last.product.number}.html", html, status=status)
