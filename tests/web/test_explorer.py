import shutil
import socket

import pytest
from fastapi import FastAPI, HTTPException, Request
from fastapi.testclient import TestClient
from lxml import html

import raf
from raf.cli.main import main
from raf.pipeline.folder import find_collection
from raf.store.review import DecisionLog
from raf.web.base import create_app
from raf.web.explorer.local import create_local_app
from raf.web.explorer.routes import add_explorer
from raf.web.visitor import Visitor
from tests.web.explorer_market import HOSTILE_TITLE, write_market

ORIGIN = "http://127.0.0.1:8000"
HOME = "/explore/1/"
NOT_IDENTIFIER = {"verdict": "not an identifier", "identifier": "x-1"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("explorer")


@pytest.fixture(scope="module")
def market(folder):
    market = write_market(folder / "crawl")
    raf.link(folder / "crawl", folder / "linked", workers=1)
    main(["catalog", "--out", str(shutil.copytree(folder / "linked", folder / "catalogued"))])
    return market


@pytest.fixture
def out(market, folder, tmp_path):
    return shutil.copytree(folder / "catalogued", tmp_path / "out")


@pytest.fixture
def client(out):
    return open_client(out)


def open_client(out, db=None):
    return TestClient(create_local_app(find_collection(out, db), "ann"), ORIGIN, headers={"Origin": ORIGIN})


def read(response, status=200):
    assert response.status_code == status, response.text
    return html.fromstring(response.text)


def texts(document, xpath):
    return [" ".join(found.text_content().split()) for found in document.xpath(xpath)]


def hits(client, query):
    return read(client.get(HOME, params={"q": query})).xpath("//a[@class='hit']/@href")


def product_url(out, page):
    return f"{HOME}products/{raf.open_result(out).named(page)[0].product}"


def entries(out):
    return DecisionLog(find_collection(out)).entries()


def test_search_finds_a_product_by_any_spelling_of_its_identifiers_and_by_title(client, market, out):
    product, url = market.product, product_url(out, market.right_pages[0])
    for query in (product.gtin, f"0{product.gtin}", product.part_number.lower(), product.part_number.replace("-", " ")):
        assert hits(client, query)[0] == url, query
    for query in (product.gtin[:9], f"{product.model_name} {product.brand.upper()}", product.brand[:4]):
        assert url in hits(client, query), query
    assert hits(client, f"{product.brand} nosuchword") == hits(client, "%_\0") == []


def test_a_url_leads_straight_to_its_product(client, market, out):
    page = market.right_pages[1]
    for query in (page, f"{page.removeprefix('https://www.')}?utm_source=mail#top"):
        assert client.get(HOME, params={"q": query}).url.path == product_url(out, page)


def test_a_product_page_has_values_conflicts_evidence_and_siblings(client, market, out):
    page = read(client.get(product_url(out, market.right_pages[0])))
    assert len(page.xpath("//table[@id='offers']/tbody/tr")) == len(page.xpath("//svg//g[@class='page']")) == 4
    [colours] = page.xpath("//table[@id='values']//tr[th[starts-with(., 'colour')]]")
    assert texts(colours, "td[@class='fused']")[0].startswith(market.product.colour[0])
    assert page.xpath("//table[@id='values']//td[contains(@class, 'conflict')]")
    assert f"{market.product.gtin.lstrip('0')} barcode" in "".join(texts(page, "//svg"))
    assert market.product.model_name in texts(page, "//table[@id='siblings']//a")[0]


def test_values_can_be_filtered_to_the_conflicts(client, market, out):
    whole = read(client.get(product_url(out, market.right_pages[0])))
    [link] = whole.xpath("//a[. = 'Show only conflicts']/@href")
    rows = read(client.get(link)).xpath("//table[@id='values']/tbody/tr")
    assert 0 < len(rows) < len(whole.xpath("//table[@id='values']/tbody/tr"))
    assert all(row.xpath("td[contains(@class, 'conflict')]") for row in rows)


def is_endless(url):
    """There is a search for each sample value, a comparison for each pair, and a place for each question."""
    return "q=" in url or "compare?" in url or "review?" in url


def test_every_page_that_can_be_reached_answers_before_and_after_the_catalogue(market, folder, tmp_path, database_url):
    raf.link(folder / "crawl", tmp_path / "out", db=database_url, workers=1)
    client = open_client(tmp_path / "out", database_url)
    for has_catalog in (False, True):
        seen, left = {HOME}, [HOME]
        while left:
            response = client.get(left.pop())
            if response.headers["content-type"].startswith("text/html"):
                found = {
                    url for url in read(response).xpath("//a/@href") if url.startswith(HOME) and not is_endless(url)
                }
                left += found - seen
                seen |= found
        assert {url.removeprefix(HOME).split("?")[0].split("/")[0] for url in seen} >= {
            "products",
            "site",
            "page",
            "map",
            "unlinked",
            "changes",
        }
        assert ("raf catalog" in client.get(f"{HOME}products/p1").text) != has_catalog
        main(["catalog", "--out", str(tmp_path / "out"), "--db", database_url])


def test_a_site_page_shows_extractors_and_why_a_source_gave_nothing(client, market):
    page = read(client.get(f"{HOME}site", params={"name": market.wrong_site}))
    kept = page.xpath("//table[@class='extractors']//tr[td/span='kept']")
    assert kept and all(row.xpath(".//code[@class='chip']") for row in kept)
    assert "No identifier: " in client.get(f"{HOME}site", params={"name": "trap.example"}).text


def test_the_map_draws_the_sources_that_share_identifiers(client):
    page = read(client.get(f"{HOME}map"))
    assert len(set(page.xpath("//svg/a/@href"))) >= 4
    assert page.xpath("//svg/line")


def test_crawled_text_stays_text(client):
    [url] = hits(client, "trapdoor")
    response = client.get(url)
    page = read(response)
    assert texts(page, "//h1") == [HOSTILE_TITLE]
    assert "<script>alert(2)</script>" in page.text_content()
    assert not page.xpath("//body//script | //main//img | //a[starts-with(@href, 'javascript')]")
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_not_an_identifier_holds_in_the_next_run_until_it_is_undone(client, market, out):
    def is_identifier():
        raf.link((), out, workers=1)
        links = raf.open_result(out).links()
        return any(one.value.endswith(market.product.gtin) for link in links for one in link.identifiers)

    client.post(f"{HOME}decisions", data=NOT_IDENTIFIER | {"identifier": market.product.gtin})
    assert not is_identifier()
    assert texts(read(client.get(f"{HOME}decisions")), "//span[contains(@class, 'badge')]") == ["applied"]
    assert "waits for a run" in client.post(f"{HOME}decisions/1/undo", data={"back": ""}).text
    assert is_identifier()


def test_same_product_joins_two_pages_and_the_old_id_leads_to_the_new(client, market, out):
    [trap] = hits(client, "trapdoor")
    client.post(f"{HOME}decisions", data={"verdict": "same product", "page": "trap", "other": market.right_pages[0]})
    raf.link((), out, workers=1)
    assert client.get(trap).url.path == product_url(out, "trap") == product_url(out, market.right_pages[0])


def test_a_split_is_from_all_other_pages_and_needs_one_to_be_left(client, market, out):
    split = {"verdict": "different products", "split": "yes"}
    for pages in ([], [market.wrong_page, *market.right_pages]):
        assert client.post(f"{HOME}decisions", data=split | {"page": pages}).status_code == 400
    client.post(f"{HOME}decisions", data=split | {"page": market.wrong_page})
    [entry] = entries(out)
    assert sorted(other.name for _, other in entry.decision.pairs) == sorted(market.right_pages)


def test_a_contradiction_is_refused_with_its_reason(client, market, out):
    pair = {"page": market.wrong_page, "other": market.right_pages[0]}
    client.post(f"{HOME}decisions", data=pair | {"verdict": "different products"})
    refusal = read(client.post(f"{HOME}decisions", data=pair | {"verdict": "same product"}), 409)
    assert "are different products (ann, " in texts(refusal, "//*[@role='alert']")[0]
    assert len(entries(out)) == 1


def test_export_and_import(client, out, capsys):
    client.post(f"{HOME}decisions", data=NOT_IDENTIFIER)
    exported = client.get(f"{HOME}decisions.csv").content
    assert main(["decisions", "undo", "1", "--out", str(out), "--user", "bo"]) == 0
    assert "Imported 1 new decision." in client.post(f"{HOME}decisions/import", files={"file": exported}).text
    refusal = client.post(f"{HOME}decisions/import", files={"file": ("mine.csv", b"verdict\nperhaps\n")})
    assert texts(read(refusal, 400), "//*[@role='alert']")[0].startswith("mine.csv, line 2")
    assert client.post(f"{HOME}decisions/import", files={"file": b"x" * 10_000_001}).status_code == 413
    main(["decisions", "list", "--out", str(out)])
    listed = capsys.readouterr().out
    assert "undone by bo" in listed and listed.count("X1") == 2


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9000"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Origin": ""},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_request_from_another_site_changes_nothing(client, out, headers):
    assert client.post(f"{HOME}decisions", data=NOT_IDENTIFIER, headers=headers).status_code == 403
    assert entries(out) == []


def test_another_host_name_is_refused(client):
    assert client.get(HOME, headers={"Host": "rebound.example:8000"}).status_code == 400


def test_a_taken_port_is_named(out, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--out", str(out), "--port", str(taken.getsockname()[1])]) == 1
    assert "it is taken. Choose another with --port" in capsys.readouterr().err


def test_a_form_never_leads_out_of_the_explorer(client):
    response = client.post(
        f"{HOME}decisions", data=NOT_IDENTIFIER | {"back": "//other.example/"}, follow_redirects=False
    )
    assert response.headers["location"].startswith(HOME)


@pytest.mark.parametrize("path", ["/explore/9/", f"{HOME}products/p0", f"{HOME}products/%00", f"{HOME}site?name=x"])
def test_what_is_not_there_is_not_found(client, path):
    assert client.get(path).status_code == 404


def test_under_a_prefix_the_host_says_who_may_read_and_write(market, out):
    def identify(request: Request):
        if not (user := request.headers.get("user")):
            raise HTTPException(401)
        return Visitor(user, may_write=user == "editor")

    app, host = create_app(), FastAPI()
    add_explorer(app, lambda: f"sqlite:///{out / 'raf.sqlite'}", identify)
    host.mount("/raf", app)
    client = TestClient(host, ORIGIN, headers={"Origin": ORIGIN})
    assert client.get("/raf/explore/").status_code == 401
    page = read(client.get(f"/raf{product_url(out, market.wrong_page)}", headers={"user": "reader"}))
    assert all(url.startswith(("/raf/", "https://")) for url in page.xpath("//@href | //@src | //@action"))
    assert not page.xpath("//main//button")
    statuses = [
        client.post(f"/raf{HOME}decisions", data=NOT_IDENTIFIER, headers={"user": user}).status_code
        for user in ("", "reader", "editor")
    ]
    assert (statuses, [entry.decision.who for entry in entries(out)]) == ([401, 403, 200], ["editor"])
