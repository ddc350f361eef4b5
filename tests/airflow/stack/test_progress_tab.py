"""The plugin, in Chromium and over plain HTTP."""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from raf import link
from raf.pipeline.folder import find_collection
from raf.pipeline.review import has_waiting_decisions
from raf.review.decisions import Verdict
from tests.airflow.support import PATIENCE_MS, iterations_held, links
from tests.master.market import Market, expected_matches, record

pytestmark = pytest.mark.slow


def test_trigger_from_the_form_watch_the_tab_fill_and_download_the_result(up, page):
    requested, violations = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: "Content Security Policy" in message.text and violations.append(message.text))
    up.log_in(page)
    page.get_by_role("button", name="Trigger").first.click()
    form = page.get_by_role("dialog")
    form.get_by_text("Leave the whole form empty to link the example.").wait_for()
    tab = page.frame_locator("iframe")
    with iterations_held(up.database):
        form.get_by_role("button", name="Trigger").click()
        page.wait_for_url(re.compile("/runs/manual"))
        page.get_by_role("link", name="Progress").click()
        tab.get_by_text("loop: iteration 1, iterate").wait_for()
        tab.locator("body").evaluate("() => { window.neverReloaded = true }")
        expect(tab.locator("#iterations")).to_have_count(0)
    tab.locator("#iterations tbody tr").first.wait_for()
    expect(tab.locator("#state")).to_have_text("finished", timeout=PATIENCE_MS)
    assert tab.locator("body").evaluate("() => window.neverReloaded")
    expect(tab.locator("svg.chart")).to_have_count(4)
    expect(tab.locator("#reading")).to_contain_text("Skipped: ")

    with page.expect_download() as download:
        tab.get_by_role("link", name="links.csv").click()
    assert download.value.path().read_bytes() == (up.home.results("example") / "links.csv").read_bytes()
    assert len(links(up.home.results("example"))) > 500
    assert [url for url in requested if not url.startswith((up.url, "data:", "blob:"))] == []
    assert violations == []

    for theme, system in (("light", "dark"), ("dark", "light")):
        page.emulate_media(color_scheme=system)
        page.evaluate("theme => localStorage.setItem('theme', theme)", theme)
        page.reload()
        tab.locator("#files a").first.wait_for()
        red = int(re.search(r"\d+", tab.locator("body").evaluate("body => getComputedStyle(body).backgroundColor"))[0])
        assert (red > 128) == (theme == "light")

    tab.get_by_role("link", name="Explore the collection").click()
    tab.get_by_role("searchbox").first.wait_for()


@pytest.mark.parametrize(
    "path", ["", "explore/", "jobs/1", "jobs/1/files/links.csv", "runs/raf_link/any", "static/raf.css", "unknown"]
)
def test_anonymous_requests_are_refused(up, path):
    with httpx.Client(base_url=f"{up.url}/raf/", trust_env=False, timeout=120) as anonymous:
        assert anonymous.get(path).status_code == 401
        assert anonymous.post(path, headers={"Sec-Fetch-Site": "same-origin"}).status_code == 401
        assert anonymous.get(path, headers={"Cookie": "_token=made-up"}).status_code in (401, 403)


def test_the_script_that_airflows_own_pages_load_needs_no_right(up):
    assert "RafBackfillForm" in httpx.get(f"{up.url}/raf/static/backfill-form.js", trust_env=False, timeout=120).text


def test_a_run_with_a_master_matches_offers_and_a_token_looks_one_up(up, tmp_path):
    market = Market(tmp_path)
    up.succeeded(up.runs.trigger(crawls=[str(market.crawl)], out=str(market.out), master=str(market.write_master())))
    assert market.matches() == expected_matches()
    asked = {"json": {"offers": [record(5)]}, "params": {"collection": find_collection(market.out).name}}
    assert up.runs.api.post(f"{up.url}/raf/api/match", **asked).json()["matches"][0]["master_id"] == "OWN-5"
    assert up.runs.api.get(f"{up.url}/raf/api/openapi.json").json()["servers"] == [{"url": "/raf"}]
    assert httpx.post(f"{up.url}/raf/api/match", **asked, trust_env=False, timeout=120).status_code == 401


def test_a_viewer_may_read_but_only_an_editor_of_the_dag_may_decide(up, chain, tmp_path):
    link([chain.crawl], tmp_path, db=up.database.url.render_as_string(), workers=1)
    pages = f"{up.url}/raf/explore/{find_collection(tmp_path).id}"
    password = json.loads((up.home.path / "airflow" / "passwords.json").read_text())["guest"]
    login = up.runs.api.post(f"{up.url}/auth/token", json={"username": "guest", "password": password})
    viewer = {"Authorization": f"Bearer {login.json()['access_token']}"}

    def decide(**headers):
        form = {"verdict": Verdict.NOT_IDENTIFIER.value, "identifier": "ABC123"}
        return up.runs.api.post(f"{pages}/decisions", data=form, headers={"Origin": up.url, **headers}).status_code

    assert "guest (read only)" in up.runs.api.get(f"{pages}/decisions", headers=viewer).text
    assert decide(**viewer) == 403
    assert decide(Origin="http://elsewhere.example") == 403
    assert not has_waiting_decisions(find_collection(tmp_path))
    assert decide() == 303
    assert has_waiting_decisions(find_collection(tmp_path))
