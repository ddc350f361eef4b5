"""A shop's pages: one for each product, and the lists and error pages that a crawler picks up between them."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

from msgspec import Struct

from raf.example import offers
from raf.example.design import design_of
from raf.example.products import Product
from raf.example.shops import Shop

LIST_LENGTH = 12
ERROR_EVERY = 40

_PROPERTIES = {"gtin": "gtin", "part": "mpn", "sku": "sku"}
_RELATED = ("Customers also viewed", "Kunden kauften auch", "Vous aimerez aussi")
_DETAILS = ("Specifications", "Technische Daten", "Caractéristiques")
_BUY = ("Add to basket", "In den Warenkorb", "Ajouter au panier")
_NOT_FOUND = ("Page not found", "Seite nicht gefunden", "Page introuvable")


class ExamplePage(Struct, frozen=True):
    site: str
    path: str
    html: str
    product: Product | None = None
    """None for a page that shows no single product."""
    record: Mapping[str, object] | None = None
    """The page as a scraper would give it."""
    status: int = 200

    @property
    def url(self) -> str:
        return f"https://www.{self.site}/{self.path}"


def shop_pages(shop: Shop, products: Iterable[Product], *, clutter: bool = True) -> Iterator[ExamplePage]:
    """`clutter` adds the lists and the error pages. A page advertises the products just before it."""
    teasers: deque[str] = deque(maxlen=LIST_LENGTH)
    for count, product in enumerate(products, 1):
        yield product_page(shop, product, list(teasers)[::-1][: shop.related])
        teasers.append(_teaser(shop, product))
        if clutter and count % LIST_LENGTH == 0:
            yield _list_page(shop, product, teasers)
        if clutter and count % ERROR_EVERY == 0:
            yield _error_page(shop, product, status=404 if count % (2 * ERROR_EVERY) else 200)


def product_page(shop: Shop, product: Product, teasers: Sequence[str] = (), listing: int = 0) -> ExamplePage:
    """A marketplace has many pages for one product, which `listing` numbers."""
    design, microdata = design_of(shop), shop.markup == "microdata"
    sku = offers.stock_number(shop, product) + (f"{listing:06}" if listing else "")
    title, price = offers.title(shop, product), offers.printed_price(shop, product)
    identifiers, rows = offers.identifiers(shop, product, sku), offers.specifications(shop, product)
    codes = ((label, f' itemprop="{_PROPERTIES[kind]}"' * microdata, text) for kind, label, text in identifiers)
    details = ((name, ' itemprop="brand"' * (microdata and key == "brand"), text) for key, name, text in rows)
    category = product.category
    content = (
        f'<ol class="crumbs"><li><a href="/">{shop.name}</a></li>'
        f'<li><a href="/{category.key}/">{category.nouns[shop.tongue]}</a></li></ol>'
        f'<div class="{design.prefix}"{_scope("Product") * microdata}>'
        f"<h1{_NAME * microdata}>{escape(title)}</h1>{design.pairs('codes', codes)}"
        f'<div class="{design.prefix}-buy"{_OFFER * microdata}><span class="price">{price}</span>'
        f"{_price_metas(shop, product) if microdata else ''}<button>{_BUY[shop.tongue]}</button></div>"
        f"<h2>{_DETAILS[shop.tongue]}</h2>{design.pairs('specs', details)}</div>"
    )
    if teasers:
        content += f'<div class="{design.prefix}-more"><h2>{_RELATED[shop.tongue]}</h2>{"".join(teasers)}</div>'
    marked = {_PROPERTIES[kind]: text for kind, _, text in identifiers}
    head = _json_ld(shop, product, title, marked) if shop.markup == "json-ld" else ""
    record = {"title": title, "price": price, "spec": {name: text for _, name, text in (*identifiers, *rows)}}
    html = design.page(shop.language, f"{title} | {shop.name}", content, head)
    return ExamplePage(shop.site, _path(product, sku), html, product, record)


def _scope(kind: str) -> str:
    return f' itemscope itemtype="https://schema.org/{kind}"'


_NAME = ' itemprop="name"'
_OFFER = f' itemprop="offers"{_scope("Offer")}'


def _price_metas(shop: Shop, product: Product) -> str:
    return (
        f'<meta itemprop="price" content="{offers.price(shop, product)}">'
        f'<meta itemprop="priceCurrency" content="{shop.currency}">'
    )


def _json_ld(shop: Shop, product: Product, title: str, codes: dict[str, str]) -> str:
    item = {
        "@context": "https://schema.org",
        "@type": "Product",
        "name": title,
        "brand": {"@type": "Brand", "name": product.brand},
        **codes,
        "offers": {"@type": "Offer", "price": offers.price(shop, product), "priceCurrency": shop.currency},
    }
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def _path(product: Product, sku: str) -> str:
    return f"{product.category.key}/{product.brand.lower()}-{sku}.html"


def _teaser(shop: Shop, product: Product) -> str:
    url = f"/{_path(product, offers.stock_number(shop, product))}"
    part_number = product.part_number if "part" in shop.prints else ""
    return design_of(shop).teaser(url, offers.title(shop, product), part_number, offers.printed_price(shop, product))


def _list_page(shop: Shop, last: Product, teasers: Iterable[str]) -> ExamplePage:
    design, heading = design_of(shop), last.category.nouns[shop.tongue]
    content = f'<h1>{heading}</h1><div class="{design.prefix}-list">{"".join(teasers)}</div>'
    html = design.page(shop.language, f"{heading} | {shop.name}", content)
    return ExamplePage(shop.site, f"{last.category.key}/page-{last.number}.html", html)


def _error_page(shop: Shop, last: Product, status: int) -> ExamplePage:
    message = _NOT_FOUND[shop.tongue]
    html = design_of(shop).page(
        shop.language, f"{message} | {shop.name}", f'<h1>{message}</h1><a href="/">{shop.name}</a>'
    )
    return ExamplePage(shop.site, f"{last.category.key}/old-{last.number}.html", html, status=status)
