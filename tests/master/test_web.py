"""The endpoint, and the explorer's pages of the master."""

import json

import pytest
from fastapi.testclient import TestClient

from raf.pipeline.folder import find_collection
from raf.web.explorer.local import create_local_app
from raf.web.lookup import MOST_MEBIBYTES, MOST_OFFERS
from tests.master.market import TITLES, own_rows, record
from tests.web.test_explorer import HOME, open_client, read

JSON = {"Content-Type": "application/json"}


def client_of(market):
    return TestClient(create_local_app(find_collection(market.out, market.db), "me"), "http://127.0.0.1")


@pytest.fixture(scope="module")
def client(linked):
    return client_of(linked)


def test_the_endpoint_answers_as_its_description_says(client, linked):
    description = client.get("/api/openapi.json").json()
    example = description["paths"]["/api/match"]["post"]["requestBody"]["content"]["application/json"]["example"]
    answer = client.post("/api/match", json={"offers": [record(5), *example["offers"]]}).json()
    assert (answer["job"], [match["master_id"] for match in answer["matches"]]) == (1, ["OWN-5", None, None])
    assert [match["problem"] for match in answer["matches"]] == [None] * 3
    assert answer["matches"][0]["product"] == linked.product_of("a5")
    assert answer["matches"][0].keys() == description["components"]["schemas"]["Match"]["properties"].keys()


@pytest.mark.parametrize(
    ("sent", "status", "words"),
    [
        ({"content": b"{", "headers": JSON}, 400, "truncated"),
        ({"content": b"\xff", "headers": JSON}, 400, "UTF-8"),
        ({"content": b"[" * 100_000, "headers": JSON}, 400, "recursion"),
        ({"json": {"title": "Kettle"}}, 400, "offers"),
        ({"json": {"offers": []}}, 400, "length"),
        ({"json": {"offers": [{}, "Kettle"]}}, 400, "offers[1]"),
        ({"json": {"offers": [{}] * (MOST_OFFERS + 1)}}, 413, "100 offers"),
        ({"content": b" " * ((MOST_MEBIBYTES << 20) + 1), "headers": JSON}, 413, "16 MiB"),
        ({"data": {"offers": "Kettle"}}, 415, "Content-Type"),
        ({"json": {"offers": [{}]}, "params": {"collection": "other"}}, 404, "no collection other"),
    ],
)
def test_a_bad_request_gets_a_clear_error(client, sent, status, words):
    response = client.post("/api/match", **sent)
    assert response.status_code == status
    assert words in response.json()["error"]


def test_a_running_server_moves_on_to_each_new_result(market, database_url):
    market.db, hostile = database_url, "<img src=x> 100%/_?"
    market.link(market.crawl)
    client = client_of(market)

    def master_id():
        return client.post("/api/match", json={"offers": [record(5)]}).json()["matches"][0]["master_id"]

    assert master_id() is None
    assert client.get("/explore/1/master").status_code == 404
    assert "My catalogue" not in client.get("/explore/1/").text
    market.link(master=market.write_master([record(5, id=hostile), *own_rows([6, 10])]))
    assert master_id() == hostile
    listed = client.get("/explore/1/master", params={"words": "100%/_"}).text
    assert (TITLES[5] in listed, TITLES[6] in listed, "<img src=x>" in listed) == (True, False, False)
    assert client.get("/explore/1/master/product", params={"id": hostile}).status_code == 200
    assert "24 pages with a product that" in client.get("/explore/1/master/unmatched").text


def test_the_explorer_sets_my_prices_beside_the_shops_and_lists_what_has_no_counterpart(client, linked):
    def shown(path):
        response = client.get(f"/explore/1/{path}")
        assert response.status_code == 200
        return response.text

    def numbers(path):
        text = shown(path)
        return [number for number, title in enumerate(TITLES) if title in text]

    assert numbers("master") == numbers("master?show=undercut") == [4, 5, 6, 7, 8, 9]
    assert numbers("master?show=lowest") == []
    assert numbers("master?show=alone") == [10, 11]
    assert numbers("master/unmatched")[:4] == [0, 1, 2, 3]
    assert "4 pages of birch.example" in shown("master/unmatched?site=birch.example")
    for path in ("master", "master/product?id=OWN-4", "page?site=(master)&key=OWN-4"):
        assert all(text in shown(path) for text in ("100.00 EUR", "95.00 EUR", "-5.0%", "birch.example"))
    assert "My product OWN-4" in shown(f"products/{linked.product_of('a4')}")
    for own in ("OWN-4", "OWN-11"):
        assert own in shown(f'compare?page=["alder.example","a4"]&other=["(master)","{own}"]')
    assert "No two rows" in shown("master/duplicates")
    assert all(shown(path) for path in ("", "sites", "map", "review", "audit", "master/product?id=OWN-11"))
    assert client.get("/explore/1/master/product?id=OWN-0").status_code == 404


def test_a_comparison_shows_the_price_of_a_master_row(client):
    shown = client.get("/explore/1/compare", params={"page": "a5", "other": "OWN-5"}).text
    assert "<td>95.00 EUR</td><td>100.00 EUR</td>" in shown


@pytest.mark.parametrize(
    ("path", "label", "own_id"),
    [
        ("master/unmatched", "This is it", "OWN-0"),
        ("master/product?id=OWN-0", "This is it", "OWN-0"),
        ("master/product?id=OWN-5", "Not mine", ""),
    ],
)
def test_the_buttons_change_an_offers_match(market, path, label, own_id):
    near_miss = record(0, id="OWN-0", gtin="4006381333931")
    market.link(market.crawl, master=market.write_master([near_miss, *own_rows()]))
    client = open_client(market.out)
    button = read(client.get(HOME + path)).xpath("//main//button[. = $label]", label=label)[0]
    form = next(button.iterancestors("form"))
    fields = dict(form.form_values())
    read(client.post(form.action, data=fields | {"verdict": button.get("value")}))
    page = json.loads(fields["page"])[1]
    assert market.matches()[page] != own_id
    market.link()
    assert market.matches()[page] == own_id
