from decimal import Decimal

import pyarrow.parquet
import pytest
from msgspec.structs import replace

import raf
from raf.example import make_products, make_shop, offers, shop_pages, write_crawl
from raf.example.shops import LAYOUTS
from raf.pipeline import offer_wrappers
from raf.pipeline import offers as stage
from raf.pipeline.export import export_parquet
from raf.pipeline.folder import find_collection
from raf.pipeline.job import Job
from raf.pipeline.offers import offer_source
from raf.pipeline.result_pages import result_pages
from raf.tabular.read import read_table
from tests.wrappers.helpers import value_by_xpath

PRODUCTS = make_products(40, category="monitors", variants=False)
OLD, NEW = PRODUCTS[:30], PRODUCTS[30:]
SHOPS = [
    make_shop(n, prints={"gtin", "part"}, layout=layout, markup="", language=("en", "de", "fr", "en")[n])
    for n, layout in enumerate(LAYOUTS)
]


def link(tmp_path, name, stock, **options):
    write_crawl(tmp_path / name, [page for shop, products in stock for page in shop_pages(shop, products)])
    raf.link(tmp_path / name, tmp_path / "out", **{"workers": 1} | options)
    return Job.last_finished(find_collection(tmp_path / "out", options.get("db")))


def assert_extracted(job, stock):
    found = {offer.name: offer for page in result_pages(job) for offer in page.offers[:1]}
    for shop, products in stock:
        for page in shop_pages(shop, products, clutter=False):
            got, product = found.pop(page.url), page.product
            assert (got.title, got.brand) == (offers.title(shop, product), product.brand)
            assert (got.price_text, got.currency) == (offers.price(shop, product), shop.currency.replace("USD", "$"))
            stated = {(name, text) for _, name, text in offers.specifications(shop, product)}
            assert stated <= set(got.specifications) <= set(page.record["spec"].items())
    assert not found


@pytest.fixture
def spy(monkeypatch):
    def watch(module, name):
        calls, function = [], getattr(module, name)
        monkeypatch.setattr(module, name, lambda *arguments: calls.append(arguments) or function(*arguments))
        return calls

    return watch


def test_every_product_page_gets_its_attributes_with_no_labels(tmp_path, database_url):
    stock = [(shop, OLD) for shop in SHOPS]
    assert_extracted(link(tmp_path, "crawl", stock, db=database_url, workers=2), stock)
    rows = read_table(tmp_path / "out/wrappers.csv", ("site", "attribute", "xpath"))
    xpaths = {(row["site"], row["attribute"]): row["xpath"] for row in reversed(rows)}
    for shop in SHOPS:
        html = next(shop_pages(shop, NEW)).html
        assert value_by_xpath(html, xpaths[shop.site, "title"]) == offers.title(shop, NEW[0])
        assert value_by_xpath(html, xpaths[shop.site, "price"]) == offers.printed_price(shop, NEW[0])


def test_a_new_crawl_costs_only_its_own_pages(tmp_path, spy):
    first = link(tmp_path, "first", [(shop, OLD) for shop in SHOPS])
    learnt, applied = spy(offer_wrappers, "learn"), spy(stage, "page_offers")
    second = link(tmp_path, "second", [(SHOPS[0], NEW)])
    assert (len(learnt), len(applied)) == (0, len(list(shop_pages(SHOPS[0], NEW))))
    assert_extracted(second, [(SHOPS[0], NEW), *((shop, OLD) for shop in SHOPS)])
    assert_extracted(first, [(shop, OLD) for shop in SHOPS])
    link(tmp_path, "third", [(SHOPS[1], NEW)])
    with pytest.raises(raf.RafError, match="has no offers"):
        list(offer_source(first)([SHOPS[0].site]))


def test_a_redesigned_site_gets_new_wrappers(tmp_path):
    link(tmp_path, "first", [(shop, OLD) for shop in SHOPS])
    redesigned = make_shop(0, prints={"gtin", "part"}, layout="definitions", markup="", language="en", design=7)
    job = link(tmp_path, "second", [(redesigned, NEW)])
    assert_extracted(job, [(redesigned, NEW), *((shop, OLD) for shop in SHOPS)])


def test_one_wrapper_that_stops_matching_is_learnt_again(tmp_path, spy):
    link(tmp_path, "first", [(shop, OLD) for shop in SHOPS])
    restyled = [
        replace(page, html=page.html.replace('<span class="price">', '<span class="new-price">'))
        for page in shop_pages(SHOPS[0], NEW)
    ]
    write_crawl(tmp_path / "second", restyled)
    learnt = spy(offer_wrappers, "learn")
    raf.link(tmp_path / "second", tmp_path / "out", workers=1)
    assert len(learnt) == 1
    job = Job.last_finished(find_collection(tmp_path / "out"))
    assert_extracted(job, [(SHOPS[0], NEW), *((shop, OLD) for shop in SHOPS)])


def test_wrappers_are_learnt_again_after_a_blocked_first_crawl(tmp_path):
    block_page = "<html><head><title>Hetkinen</title></head><body><h1>Tarkistamme selaimesi</h1></body></html>"
    write_crawl(tmp_path / "first", [replace(page, html=block_page) for page in shop_pages(SHOPS[0], OLD)])
    raf.link(tmp_path / "first", tmp_path / "out", workers=1)
    assert_extracted(link(tmp_path, "second", [(SHOPS[0], OLD)]), [(SHOPS[0], OLD)])


def test_offers_csv_and_parquet_have_a_row_for_each_offer(tmp_path):
    stock = [(shop, OLD) for shop in SHOPS[:2]]
    job = link(tmp_path, "crawl", stock)
    rows = read_table(tmp_path / "out/offers.csv", ("page", "product", "price"))
    products = {link.name: link.product for link in job.result().links()}
    pages = [(shop, page) for shop, _ in stock for page in shop_pages(shop, OLD, clutter=False)]
    wanted = {(page.url, products[page.url], offers.price(shop, page.product)) for shop, page in pages}
    assert {tuple(row.values()) for row in rows} == wanted
    list(export_parquet(job, tmp_path))
    prices = pyarrow.parquet.read_table(tmp_path / "offers.parquet")["price"].to_pylist()
    assert sorted(prices) == sorted(Decimal(price) for *_, price in wanted)


def test_a_sale_in_an_unchanged_feed_starts_and_ends_on_its_days(tmp_path):
    prices = []
    for day in range(1, 5):
        feed = tmp_path / f"shop.example-2024-05-0{day}.csv"
        feed.write_text("id,title,price,sale_price,sale_price_effective_date\n1,Lamp,30,20,2024-05-02/2024-05-03\n")
        raf.link(feed, tmp_path / "out", workers=1)
        prices += [row["price"] for row in read_table(tmp_path / "out/offers.csv", ("price",))]
    assert prices == ["30", "20", "20", "30"]


def test_the_sales_of_an_undated_feed_are_judged_by_the_day_of_the_job(tmp_path):
    rows = ["1,Lamp,30,20,2020-01-01/2999-01-01", "2,Pot,30,20,2020-01-01/2020-01-02"]
    (feed := tmp_path / "shop.csv").write_text(
        "\n".join(["id,title,price,sale_price,sale_price_effective_date", *rows])
    )
    raf.link(feed, tmp_path / "out", workers=1)
    assert [row["price"] for row in read_table(tmp_path / "out/offers.csv", ("price",))] == ["20", "30"]
