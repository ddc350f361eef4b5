"""Amounts that depend on more than the title."""

import pytest

from raf.match.description import Believed, describe
from raf.offers.amounts import completed
from raf.offers.model import Offer
from raf.page.model import PageRef


@pytest.mark.parametrize(
    ("title", "site", "currency", "count"),
    [
        ("Pelenka 52db", "bolt.hu", "", 52),
        ("PELENKA 52DB", "bolt.example", "HUF", 52),
        ("Mosogatógép 44 dB", "bolt.hu", "HUF", None),
        ("Velmora KD-X482DB", "bolt.hu", "HUF", None),
        ("Velmora KD-X482DB autórádió", "bolt.hu", "HUF", None),
        ("Dishwasher 44db", "shop.example", "GBP", None),
        ("Pelenka 52 db", "shop.example", "EUR", 52),
        ("Pelenka 52 db", "bolt.sk", "EUR", 52),
        ("Pelenka 52 db", "shop.de", "HUF", 52),
        ("Dishwasher 44 db", "shop.example", "GBP", None),
        ("Dishwasher 42-44 db", "shop.de", "", None),
        ("Pelenka 52 db", "bolt.io", "", 52),
        ("Geschirrspüler 44db", "shop.de", "EUR", None),
        ("Geschirrspüler 44 DB", "shop.de", "", None),
        ("Ear plugs 35 db, 20 pairs", "shop.example", "USD", 20),
    ],
)
def test_db_is_pieces_or_decibels_by_the_offer_s_country(title, site, currency, count):
    assert completed(Offer(PageRef(site, "x"), "x", title=title, currency=currency)).pack_count == count


def test_a_hungarian_count_is_no_amount_of_decibels_to_the_matcher():
    offers = (Offer(PageRef("bolt.hu", "x"), "x", title=f"Pelenka {count}") for count in ("2 x 52 db", "104db"))
    twice, once = (describe(completed(offer), Believed()) for offer in offers)
    assert (
        (twice.pack_count, twice.amounts, twice.words) == (once.pack_count, (), once.words) == (104, (), ("pelenka",))
    )
