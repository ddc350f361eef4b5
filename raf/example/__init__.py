"""Invented shops with known truth, for the demo, the tests and the benchmarks.

Everything follows from a seed. The parts compose:

    shop = make_shop(0, prints={"gtin"}, markup="json-ld")
    truth = write_crawl(folder, shop_pages(shop, make_products(20)))
"""

from raf.example.market import chain_of_shops, example_shops, general_stores, write_example
from raf.example.offers import attribute_name, specifications, stated_values
from raf.example.pages import ExamplePage, product_page, shop_pages
from raf.example.products import Product, accessory_for, make_products
from raf.example.scale import write_large_example
from raf.example.shops import Shop, make_shop
from raf.example.write import TruthRow, write_crawl, write_truth

__all__ = [
    "ExamplePage",
    "Product",
    "Shop",
    "TruthRow",
    "accessory_for",
    "attribute_name",
    "chain_of_shops",
    "example_shops",
    "general_stores",
    "make_products",
    "make_shop",
    "product_page",
    "shop_pages",
    "specifications",
    "stated_values",
    "write_crawl",
    "write_example",
    "write_large_example",
    "write_truth",
]
