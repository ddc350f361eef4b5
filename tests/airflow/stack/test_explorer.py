"""The explorer on Postgres, behind Airflow's login."""

import json

import pytest
from playwright.sync_api import expect

import raf
from raf.pipeline.folder import find_collection
from raf.store.review import DecisionLog
from tests.airflow.support import PATIENCE_MS

pytestmark = pytest.mark.slow


@pytest.fixture
def collection(up, chain, tmp_path):
    raf.link([chain.crawl], tmp_path, db=up.database.url.render_as_string(), workers=1)
    return find_collection(tmp_path)


def test_a_viewer_sees_every_page_but_can_neither_decide_nor_audit_nor_apply(up, collection):
    home, api = f"{up.url}/raf/explore/{collection.id}/", up.runs.api
    password = json.loads((up.home.path / "airflow" / "passwords.json").read_text())["guest"]
    login = api.post(f"{up.url}/auth/token", json={"username": "guest", "password": password})
    editor = {"Origin": up.url}
    viewer = editor | {"Authorization": f"Bearer {login.json()['access_token']}"}
    form = {"verdict": "not an identifier", "identifier": "ABC123", "size": "5"}
    assert [api.post(home + path, data=form, headers=editor).status_code for path in ("audit", "decisions")] == [
        303
    ] * 2

    site = next(iter(collection.result().site_positions))
    for path in ("review", "audit", "compare?page=p1&other=p2", "products/p1", "changes", f"site?name={site}"):
        answer = api.get(home + path, headers=viewer)
        assert answer.status_code == 200 and "guest (read only)" in answer.text, path
        assert "Same product" not in answer.text and "Apply now" not in answer.text, path
    for path in ("decisions", "decisions/1/undo", "decisions/import", "audit", "apply"):
        assert api.post(home + path, data=form, headers=viewer).status_code == 403, path
    assert [entry.is_waiting for entry in DecisionLog(collection).entries()] == [True]


def test_the_button_applies_a_join_by_a_run_and_shows_what_changed(up, page, collection):
    one, other = (collection.result().product(product) for product in ("p1", "p2"))
    up.log_in(page)
    page.get_by_role("button", name="Trigger").first.wait_for()
    page.goto(f"{up.url}/raf/explore/{collection.id}/products/p1")
    page.get_by_label("The missing page").fill("p2")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Apply now").click()
    run = page.get_by_role("link", name="See its run").evaluate("link => link.href")
    assert run.startswith(f"{up.url}/dags/raf_link/runs/decisions__")
    expect(page.locator("#changes")).to_contain_text("joined", timeout=PATIENCE_MS)
    assert len({collection.result().page(link.ref).product for link in (*one, *other)}) == 1
    assert [entry.decision.who for entry in DecisionLog(collection).entries()] == ["admin"]
