"""The queue, comparisons, and what a product's and a site's page explain."""

import json
import shutil

import pytest

import raf
from tests.discover.support import coded_title, gtin
from tests.web.test_explorer import HOME, entries, open_client, product_url, read, texts

OFFERS = {
    "a": {"price": "30.00", "availability": "in stock"},
    "b": {"price": "9.50", "availability": "out of stock"},
    "c": {"price": "20.00", "availability": "in stock"},
    "d": {"price": "12.00", "availability": "in stock", "condition": "used"},
}


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    records = [
        {"id": f"{site}{n}", "site": site, "title": coded_title(n), "ean": gtin(n), "currency": "EUR", **terms}
        for site, terms in OFFERS.items()
        for n in range(12)
    ]
    records += [
        {"id": "red", "site": "a", "title": "Velmora W370 <b>camera</b> red", "ean": gtin(70)},
        {"id": "blue", "site": "b", "title": "Velmora W370 <b>camera</b> blue", "ean": gtin(71)},
        {"id": "lone", "site": "a", "title": "Quuxite zither"},
    ]
    (folder / "feed.jsonl").write_text("\n".join(map(json.dumps, records)))
    raf.link(folder / "feed.jsonl", folder / "out", workers=1)
    return folder / "out"


@pytest.fixture
def out(linked, tmp_path):
    return shutil.copytree(linked, tmp_path / "out")


@pytest.fixture
def client(out):
    return open_client(out)


def press(client, page, label):
    [button] = page.xpath("//main//button[starts-with(., $label)]", label=label)
    form = next(button.iterancestors("form"))
    pressed = {button.get("name"): button.get("value")} if button.get("name") else {}
    return read(client.post(form.action, data=dict(form.form_values()) | pressed))


def test_the_queue_counts_keeps_its_place_and_takes_an_answer_back(client):
    def count(page):
        return texts(page, "//*[@id='count']")[0].split()

    first = read(client.get(f"{HOME}review"))
    total = int(count(first)[3])
    second = read(client.get(first.xpath("//a[starts-with(., 'Skip')]/@href")[0]))
    third = press(client, second, "Same product")
    assert " ".join(count(third)) == f"Question 3 of {total} · {total - 1} open"
    assert count(read(client.get(f"{HOME}review"))) == count(third)
    assert count(press(client, third, "Undo")) == count(second)


def test_the_reviewer_says_which_page_leaves(client, out):
    press(client, read(client.get(f"{HOME}compare", params={"page": "a3", "other": "c3"})), "The right page leaves")
    raf.link((), out, workers=1)
    assert product_url(out, "a3") == product_url(out, "b3") == product_url(out, "d3") != product_url(out, "c3")
    assert "1 page of" in texts(read(client.get(f"{HOME}changes")), "//table[@id='changes']")[0]


def test_a_missing_page_may_be_named_by_its_products_id_or_address(client, out):
    address = product_url(out, "b4")
    for page, other in (("a1", f"http://localhost{address}?start=0"), ("a2", address.rpartition("/")[2])):
        client.post(f"{HOME}decisions", data={"verdict": "same product", "page": page, "other": other})
    assert [entry.decision.pairs[0][1].name for entry in entries(out)] == ["a4", "a4"]


def test_a_comparison_marks_differences_and_its_chart_ends_at_the_probability(client):
    page = read(client.get(f"{HOME}compare", params={"page": "red", "other": "blue"}))
    assert texts(page, "//table[@class='pair']//mark")[:4] == ["red", "blue", gtin(70), gtin(71)]
    assert "different barcodes" in texts(page, "//*[@id='outcome']")[0]
    last = texts(page, "//table[@id='waterfall']//td")[-1]
    assert f"probability of {last}." in texts(page, "//*[@id='sentence']")[0]
    assert not page.xpath("//main//b")
    refusal = read(client.get(f"{HOME}compare", params={"page": "red", "other": "nowhere"}), 400)
    assert "no page nowhere" in texts(refusal, "//*[@role='alert']")[0]


def test_offers_are_in_order_of_price_with_the_cheapest_new_one_in_stock_marked(client, out):
    page = read(client.get(product_url(out, "a1")))
    assert texts(page, "//table[@id='offers']/tbody/tr/th") == ["b", "d", "c", "a"]
    assert texts(page, "//table[@id='offers']//tr[.//span = 'cheapest']/th") == ["c"]


def test_beside_other_currencies_the_cheapest_names_its_own(tmp_path):
    prices = {"a": "30.00 EUR", "b": "20.00 EUR", "c": "9.00 GBP"}
    offer = {"title": coded_title(1), "ean": gtin(1), "availability": "in stock"}
    records = [{"id": f"{site}1", "site": site, "price": price, **offer} for site, price in prices.items()]
    (tmp_path / "feed.json").write_text(json.dumps(records))
    raf.link(tmp_path / "feed.json", out := tmp_path / "out")
    page = read(open_client(out).get(product_url(out, "a1")))
    assert texts(page, "//table[@id='offers']//tr[.//span = 'cheapest in EUR']/th") == ["b"]


def test_a_page_that_is_alone_in_its_product_is_linked_by_nothing(client, out):
    page = read(client.get(product_url(out, "red")))
    assert texts(page, "//td[contains(@class, 'linked-by')]") == ["nothing"]
    assert "blue" in texts(page, "//table[@id='relations']")[0]


def test_a_site_lists_its_unlinked_pages_by_the_reason(client):
    site = read(client.get(f"{HOME}site", params={"name": "a"}))
    assert "Why 2 pages are not linked" in texts(site, "//h2")
    [url] = site.xpath("//a[. = 'No identifier']/@href")
    assert texts(read(client.get(url)), "//table[@id='unlinked']//td[1]/a") == ["Quuxite zither"]
