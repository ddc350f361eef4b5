"""A user's own catalogue, to match the example's offers to."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

from raf.example import offers
from raf.example.goods.families import Good
from raf.example.goods.wording import makers_title
from raf.example.listings import make_listing
from raf.example.products import Product
from raf.example.shops import make_shop
from raf.tabular.write import write_csv

_OWN_SHOP = 99
_CARRIED_SHARE = 0.4
"""Of the products that other shops sell."""
_GTIN_SHARE = 0.6
_CURRENCY, _PRICE_FACTOR = "EUR", 0.97
"""Most shops have this currency, and some of them are cheaper."""


def write_master(
    folder: Path, sold_elsewhere: Iterable[Product | Good], exclusives: Iterable[Product | Good], seed: int
) -> None:
    """Writes `master.csv`, and `master-truth.csv` with the true product of each of its rows."""
    random, shop = (
        Random(f"{seed}/master"),
        make_shop(_OWN_SHOP, seed, language="en", prints=frozenset(), wording=0, price_factor=_PRICE_FACTOR),
    )
    products = [*(product for product in sold_elsewhere if random.random() < _CARRIED_SHARE), *exclusives]
    random.shuffle(products)
    by_id = {f"OWN-{number:04}": product for number, product in enumerate(products, 1)}
    rows = []
    for own_id, product in by_id.items():
        listing = make_listing(shop, product)
        title = makers_title(product, shop.language) if isinstance(product, Good) else listing.title
        gtin = product.gtin if random.random() < _GTIN_SHARE else ""
        rows.append((own_id, title, listing.brand, gtin, offers.price(shop, product), _CURRENCY))
    write_csv(folder / "master.csv", ("id", "title", "brand", "gtin", "price", "currency"), rows)
    write_csv(folder / "master-truth.csv", ("master_id", "product"), ((key, p.key) for key, p in by_id.items()))
