"""Three shops' feeds, and a master. Everything has a GTIN, so no test hangs on the matcher's weights.

The shops sell products 0 to 9. The master has 4 to 11, so 10 and 11 are its alone.
"""

import csv

import raf
from raf.example import make_products, make_shop
from raf.example.listings import make_listing
from raf.tabular.write import write_csv

PRODUCTS = list({product.model: product for product in make_products(12, category="monitors")}.values())
TITLES = [make_listing(make_shop(0, language="en", wording=0), product).title for product in PRODUCTS]
PRICES = {"alder.example": "95.00", "birch.example": "105.00", "cedar.example": "110.00"}
SOLD, OWN = range(10), range(4, 12)


def record(number, price="100.00", **fields):
    return {"title": TITLES[number], "gtin": PRODUCTS[number].gtin, "price": price, "currency": "EUR"} | fields


def own_rows(numbers=OWN):
    return [record(number, id=f"OWN-{number}") for number in numbers]


def write_rows(path, rows):
    columns = list(dict.fromkeys(name for row in rows for name in row))
    write_csv(path, columns, ([row.get(name) for name in columns] for row in rows))
    return path


class Market:
    def __init__(self, folder):
        self.folder, self.out, self.db = folder, folder / "out", None
        self.crawl = self.write_crawl("2026-03-01")

    def write_crawl(self, name, numbers=SOLD):
        for site, price in PRICES.items():
            rows = [record(number, price, id=f"{site[0]}{number}", site=site) for number in numbers]
            write_rows(self.folder / name / f"{site}.csv", rows)
        return self.folder / name

    def write_master(self, rows=None):
        return write_rows(self.folder / "mine.csv", rows or own_rows())

    def link(self, crawls=(), **options):
        return raf.link(crawls, self.out, db=self.db, workers=1, **options)

    def result(self):
        return raf.open_result(self.out, db=self.db)

    def rows(self, name):
        with (self.out / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def matches(self):
        return {row["page"]: row["master_id"] for row in self.rows("matches.csv")}

    def product_of(self, page):
        return self.result().named(page)[0].product


def expected_matches(own=OWN):
    return {f"{site[0]}{n}": f"OWN-{n}" if n in own else "" for site in PRICES for n in SOLD}
