import json
from decimal import Decimal

import pytest

from raf.catalog.history.offers import Terms
from raf.pipeline.catalog import build_catalog, write_catalog
from raf.pipeline.job import Job
from raf.web.explorer.price_chart import unit_price
from tests.store.days import SITES, State, date_of, write_site
from tests.store.helpers import Workbench
from tests.web.test_explorer import open_client, read, texts

ALDER, BIRCH, CEDAR = SITES
OTHERS = {number: State("5.00", "InStock") for number in range(1, 5)}


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    """One shop cuts its price and runs out, one drops the offer, and one has another currency."""
    bench = Workbench(tmp_path_factory.mktemp("prices"))
    for day, state in enumerate([State("30.00", "InStock"), State("27.50", "InStock"), State("27.50", "OutOfStock")]):
        folder = bench.folder / "crawl" / str(date_of(day))
        write_site(folder, ALDER, day, OTHERS | {0: state})
        write_site(folder, BIRCH, day, OTHERS | ({0: State("29.00", "InStock")} if day < 2 else {}))
        write_site(folder, CEDAR, day, OTHERS | {0: State("310.00", "InStock")})
        (folder / f"{CEDAR}.csv").write_text((folder / f"{CEDAR}.csv").read_text().replace("EUR", "SEK"))
    bench.run(bench.folder / "crawl")
    return bench


def test_a_products_page_charts_each_currency_apart(bench):
    page = read(open_client(bench.out).get(f"/explore/1/products/{bench.products()['0']}"))
    euros, kronor = page.xpath("//section[contains(@class, 'prices')]")
    assert texts(page, "//section[contains(@class, 'prices')]/h3") == ["In EUR", "In SEK"]
    assert texts(euros, ".//tbody/tr") == [
        f"{ALDER} 27.50 27.50 30.00 out of stock 2024-05-03 06:00 UTC",
        f"{BIRCH} 29.00 29.00 29.00 gone 2024-05-02 00:00 UTC",
    ]
    first, cut, sold_out, steady = (float(y) for y in euros.xpath(".//circle/@cy"))
    assert first < steady < cut == sold_out
    assert len(euros.xpath(".//g[@class='unavailable']")) == len(kronor.xpath(".//circle")) == 1


def test_a_gone_offer_is_no_live_offer_in_the_catalogue(bench):
    job = Job.last_finished(bench.collection)
    build_catalog(job)
    (bench.out / "catalog.jsonld").touch()
    write_catalog(job, bench.out)
    product = bench.products()["0"]
    rows = map(json.loads, (bench.out / "catalog.jsonl").read_text().splitlines())
    assert [offer["site"] for row in rows if row["id"] == product for offer in row["offers"]] == [ALDER, CEDAR]
    nodes = json.loads((bench.out / "catalog.jsonld").read_text())
    assert [o["seller"]["name"] for node in nodes if node["productID"] == product for o in node["offers"]] == [
        ALDER,
        CEDAR,
    ]
    page = read(open_client(bench.out).get(f"/explore/1/products/{product}"))
    prices = texts(page, "//table[@id='offers']//td[contains(@class, 'num')]")
    assert prices == ["27.50 EUR out of stock", "310.00 SEK in stock", "gone"]


@pytest.mark.parametrize(
    ("amount", "text"),
    [
        ((330.0, "ml", 6), "3.00 per l"),
        ((500.0, "g", None), "11.88 per kg"),
        ((None, "", 3), "1.98 per item"),
        ((None, "", 1), ""),
    ],
)
def test_unit_prices(amount, text):
    assert unit_price(Terms(Decimal("5.94"), "EUR", "", "", *amount)) == text
