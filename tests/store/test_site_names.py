"""A shop is one site from job to job, in whatever form its files come."""

import pytest

from tests.crawl.test_sites import feed
from tests.store.days import State, product_html, response, title
from tests.store.helpers import Workbench

PAGES = {number: product_html(number, State("20.00", "InStock")) for number in range(3)}
FOLDER = {f"alder/p/{number}.html": html for number, html in PAGES.items()}
WARC = {"z.warc": b"".join(response(f"https://www.alder.example/p/{n}.html", html) for n, html in PAGES.items())}


@pytest.fixture
def shop(tmp_path):
    return Workbench(tmp_path)


def link(shop, day, files):
    for name, content in files.items():
        (path := shop.folder / day / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    shop.run(shop.folder / day)
    return {link.title: (link.ref.site, link.product) for link in shop.collection.result().links()}


@pytest.mark.parametrize("crawls", [[FOLDER | WARC], [FOLDER, WARC], [WARC, FOLDER], [FOLDER, WARC, FOLDER]])
def test_a_folder_and_a_warc_of_its_namesake_are_one_site_with_the_same_pages_and_ids(shop, crawls):
    first, *_ = results = [link(shop, f"day{day}", files) for day, files in enumerate(crawls)]
    assert results[-1] == {title: ("alder.example", product) for title, (_, product) in first.items()}
    assert len(list(shop.collection.result().links())) == len(PAGES)


@pytest.mark.parametrize("order", [(0, 1, 0), (1, 0, 1)])
def test_namesakes_that_both_count_from_one_keep_all_their_offers(shop, order):
    files = [{"alder.csv": feed(range(3))}, {"alder.example.csv": feed(range(3), kind="lamp")}]
    *_, last = (link(shop, f"day{day}", files[number]) for day, number in enumerate(order))
    assert [site for site, _ in last.values()] == ["alder.example"] * 6
    assert len(list(shop.collection.result().links())) == 6


def mirror(price="20.00"):
    """A folder whose name says nothing of the host that its pages declare."""
    own = '<head><link rel="canonical" href="https://www.alder.example/p/{}.html">'
    pages = {n: product_html(n, State(price, "InStock")).replace("<head>", own.format(n)) for n in PAGES}
    return {f"corner-shop/page{number}.html": html for number, html in pages.items()}


@pytest.mark.parametrize(
    "crawls",
    [[mirror() | WARC], [mirror(), WARC], [WARC, mirror()], [mirror(), WARC, mirror(), mirror("19.00"), WARC]],
)
def test_a_folder_joins_the_host_that_its_pages_declare(shop, crawls):
    first, *_ = results = [link(shop, f"day{day}", files) for day, files in enumerate(crawls)]
    assert results[-1] == {title: ("alder.example", product) for title, (_, product) in first.items()}
    assert len(list(shop.collection.result().links())) == len(PAGES)


def seller_feed(column, seller):
    rows = (f"{seller},https://www.alder.example/p/{n}.html,{title(n)}\n" for n in PAGES)
    return {f"{seller}.csv": f"{column},link,title\n{''.join(rows)}"}


@pytest.mark.parametrize("column", ["site", "merchant"])
@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
def test_a_feed_joins_the_host_that_its_links_lead_to(shop, column, order):
    files = [seller_feed(column, "Corner Shop"), WARC]
    for day, number in enumerate(order):
        link(shop, f"day{day}", files[number])
    assert [link.ref.site for link in shop.collection.result().links()] == ["alder.example"] * len(PAGES)


def test_the_sellers_of_a_marketplace_do_not_join_it(shop):
    link(shop, "day1", seller_feed("site", "ann") | seller_feed("site", "bob") | WARC)
    assert {link.ref.site for link in shop.collection.result().links()} == {"ann", "bob", "alder.example"}


def test_a_name_that_two_hosts_have_stands_for_neither(shop):
    link(shop, "day1", {f"{name}.csv": feed([1]) for name in ("alder", "alder.example", "alder.test")})
    assert len({link.ref.site for link in shop.collection.result().links()}) == 3


def test_a_shop_of_a_shared_folder_keeps_its_site_on_a_day_without_its_rivals(shop):
    link(shop, "day1", {"kitchen/alder.csv": feed(range(4)), "kitchen/birch.csv": feed(range(4))})
    link(shop, "day2", {"kitchen/alder.csv": feed(range(5))})
    assert sorted(link.ref.site for link in shop.collection.result().links()) == ["alder"] * 5 + ["birch"] * 4
