"""Four generated shops, that all sell one product. Tests play a reviewer who holds the last shop's page for another."""

from itertools import pairwise
from typing import NamedTuple

from raf.example import Product, make_products, make_shop, product_page, shop_pages, write_crawl

HOSTILE_TITLE = "<img src=x onerror=alert(1)> Trapdoor"


class Market(NamedTuple):
    product: Product
    right_pages: list[str]
    wrong_page: str
    wrong_site: str


def write_market(crawl):
    products = make_products(16, category="monitors")
    product = next(a for a, b in pairwise(products) if a.model == b.model)
    habits = {"prints": {"gtin", "part", "sku"}, "language": "en", "coverage": 1.0}
    shops = [make_shop(n, error_rate=0.3 * (n == 2), **habits) for n in range(4)]
    for shop in shops:
        write_crawl(crawl, shop_pages(shop, products))
    (crawl / "hostile.jsonl").write_text(
        f'{{"id": "trap", "site": "trap.example", "url": "javascript:alert(1)", "title": "{HOSTILE_TITLE}", '
        '"<b>name</b>": "<script>alert(2)</script>"}\n'
    )
    right = [product_page(shop, product).url for shop in shops[:3]]
    return Market(product, right, product_page(shops[3], product).url, shops[3].site)
